package dev.sessioncontrol.it;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.gemini.GeminiAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.UUID;

class GeminiCopyContractIT extends CopyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new Fixture(new RealGemini(emptyFolder));
  }

  /** Gemini CLI starts each conversation. Later turns are appended, as each start takes seconds. */
  private record Fixture(RealGemini gemini) implements SafetyFixture {
    @Override
    public SessionRef create(String title) throws Exception {
      gemini.lab.environment.put("GEMINI_CLI_NO_RELAUNCH", "true");
      return gemini.converse(UUID.randomUUID().toString(), title);
    }

    @Override
    public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
      append(ref, "user", prompt);
      append(ref, "gemini", answer);
    }

    @Override
    public void startUsing(SessionRef ref) throws IOException {
      append(ref, "user", "unanswered");
    }

    @Override
    public HarnessAdapter adapter() {
      return new GeminiAdapter();
    }

    @Override
    public SessionControl open(HarnessAdapter adapter) {
      return gemini.lab.control().adapters(List.of(adapter)).build();
    }

    @Override
    public SessionRef unknown() {
      return RealGemini.ref("00000000-0000-4000-8000-000000000000");
    }

    @Override
    public Stored stored(SessionRef ref) throws IOException {
      return LiveFolder.filesHolding(gemini.chats, ref.id()).isEmpty()
          ? Stored.ABSENT
          : Stored.ACTIVE;
    }

    @Override
    public String fingerprint(SessionRef ref) throws IOException {
      return stored(ref) == Stored.ABSENT ? "" : Files.readString(gemini.file(ref.id()));
    }

    @Override
    public boolean moveStoreAside() throws IOException {
      Files.move(store(), store().resolveSibling("moved"));
      return true;
    }

    @Override
    public void breakStore() throws IOException {
      moveStoreAside();
      Files.writeString(store(), "not a folder");
    }

    @Override
    public boolean upgradeStore() {
      return false;
    }

    @Override
    public List<Map<String, String>> homeVariables() {
      return List.of(Map.of("GEMINI_CLI_HOME", gemini.lab.home.toString()));
    }

    @Override
    public void close() {
      gemini.close();
    }

    private Path store() {
      return gemini.lab.home.resolve(".gemini/tmp");
    }

    private void append(SessionRef ref, String type, String text) throws IOException {
      Object message = Map.of("id", UUID.randomUUID(), "type", type, "content", text);
      Files.writeString(
          gemini.file(ref.id()),
          Lab.JSON.writeValueAsString(message) + "\n",
          StandardOpenOption.APPEND);
    }
  }
}
