package dev.sessioncontrol.opencode;

import static dev.sessioncontrol.opencode.StoredMessages.SESSION;
import static dev.sessioncontrol.opencode.StoredMessages.text;
import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.InMemoryHarness;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Restores, forks and hand-overs that are refused before the program is run. */
class CopyRefusalsTest {
  private final InMemoryHarness other = InMemoryHarness.of(HarnessId.of("other"));
  private final Path home;
  @AutoClose private final StoredMessages store;
  @AutoClose private final FakeProgram program;
  @AutoClose private final SessionControl control;

  CopyRefusalsTest(@TempDir Path home) throws Exception {
    this.home = home;
    store = new StoredMessages(home, "session");
    store.sql("UPDATE session SET directory = ?", home.toRealPath().toString());
    store.classic("msg_1", "'role':'user'", text("one"));
    store.classic("msg_2", "'role':'assistant'", text("two"), text("three"));
    program = new FakeProgram(home.resolve("opencode"), "1.19.5", run -> run.exit(1));
    control = builder().build();
  }

  private LocalSessionControl.Builder builder() {
    String database = home.resolve("opencode.db").toString();
    return LocalSessionControl.builder()
        .environment(
            Map.of("HOME", home.toString(), "PATH", home.toString(), "OPENCODE_DB", database))
        .adapters(new OpenCodeAdapter(), other);
  }

  private void assertRefused(Reason reason, String words, Executable call) {
    assertThat(failure(reason, Effect.NONE, call)).hasMessageContaining(words);
    assertThat(program.runs()).isEmpty();
  }

  private void becomeVersion2() throws Exception {
    store.sql("ALTER TABLE session RENAME TO session_v2");
    program.setVersion("opencode v2.2.5");
  }

  @Test
  void aBackupOfVersion2IsNotRestoredByVersion1() throws Exception {
    store.sql("ALTER TABLE session RENAME TO session_v2");
    SessionBackup backup = control.backup(SESSION);
    store.sql("ALTER TABLE session_v2 RENAME TO session");

    assertRefused(
        Reason.NO_DOOR,
        "made under OpenCode 2, and OpenCode 1 does not",
        () -> control.restore(backup));
  }

  @Test
  void version2IsNotStartedToRestoreIntoAStoreOfVersion1() throws Exception {
    SessionBackup backup = control.backup(SESSION);
    store.sql("DELETE FROM session");
    program.setVersion("opencode v2.2.5");

    assertRefused(Reason.NO_DOOR, "could upgrade the store", () -> control.restore(backup));
  }

  @Test
  void aMessageThatAnotherSessionHasIsNotAddedTo() throws Exception {
    SessionBackup backup = control.backup(SESSION);
    store.sql("UPDATE session SET id = 'ses_2'");
    store.sql("UPDATE message SET session_id = 'ses_2'");

    assertRefused(Reason.BLOCKED, "in use by another session", () -> control.restore(backup));
  }

  @Test
  void aSessionThatLacksAnEarlierRowIsNotTakenForHalfRestored() throws Exception {
    SessionBackup backup = control.backup(SESSION);
    store.sql("DELETE FROM part WHERE id = 'prt_001'");

    assertRefused(Reason.BLOCKED, "never overwrites", () -> control.restore(backup));
  }

  @Test
  void aServerOfVersion1WithAnotherDatabaseTakesNoImport(@TempDir Path elsewhere) throws Exception {
    SessionBackup backup = control.backup(SESSION);
    try (FakeOpenCode server = new FakeOpenCode(elsewhere);
        SessionControl served =
            builder().endpoint(HarnessId.OPENCODE, server.url("127.0.0.1")).build()) {
      server.create("its own");

      assertRefused(Reason.NO_DOOR, "only through its program", () -> served.restore(backup));
    }
  }

  @Test
  void anUndoInTheMiddleOfAMessageIsNotForked() throws Exception {
    store.undo("{'messageID':'msg_2','partID':'prt_002'}");

    assertRefused(Reason.BAD_ARGUMENT, "middle of a message", () -> control.fork(SESSION));
  }

  @Test
  void aPromptThatVersion2WouldTakeForASubagentsTaskIsNotHandedOver() throws Exception {
    becomeVersion2();
    SessionRef source = other.add("title");
    String prompt = "You are a subagent spawned by another session.\nDo it";
    other.addEntry(source, SessionEntry.builder(SessionEntry.Kind.USER, prompt).build());
    SessionMutation handOver =
        SessionMutation.builder(source).to(HarnessId.OPENCODE).cwd(home).build();

    assertRefused(
        Reason.BAD_ARGUMENT, "subagent", () -> control.mutate(SessionVerb.FORK, handOver));
  }

  @Test
  void withNoConfiguredModelAHandOverNamesThatOfTheLatestPrompt() throws Exception {
    store.time++;
    store.classic("msg_3", "'role':'user','model':{'providerID':'p','modelID':'m'}", text("four"));
    SessionRef source = other.add("title");
    other.addEntry(source, SessionEntry.builder(SessionEntry.Kind.USER, "hello").build());
    List<JsonNode> imported = new CopyOnWriteArrayList<>();
    program.onRun(
        run -> {
          if (run.arguments().contains("import")) {
            imported.add(Json.parse(Files.readString(Path.of(run.lastArgument()))));
          }
        });
    SessionMutation handOver =
        SessionMutation.builder(source).to(HarnessId.OPENCODE).cwd(home).build();

    failure(Reason.NOT_VERIFIED, () -> control.mutate(SessionVerb.FORK, handOver));

    assertThat(imported.get(0).at("/messages/0/info/model/modelID").asText()).isEqualTo("m");
  }
}
