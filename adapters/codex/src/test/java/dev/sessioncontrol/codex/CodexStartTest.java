package dev.sessioncontrol.codex;

import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodexStartTest {
  private static final String THREAD = "019b0000-0000-7000-8000-000000000001";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;
  @AutoClose private CodexFixture codex;
  @AutoClose private SessionControl control;

  /** What the server says in a turn, before it accepts the turn. */
  private volatile String turn = "";

  @BeforeEach
  void open() throws IOException {
    codex = new CodexFixture(folder);
    Files.createDirectories(codex.home);
    codex.program().onRun(run -> run.serve(line -> answer(Json.parse(line))));
    control = codex.open();
  }

  private String answer(JsonNode request) {
    String before = request.path("method").asText().equals("turn/start") ? turn : "";
    String reply =
        "{'id':%s,'result':{'thread':{'id':'%s'}}}".formatted(request.path("id"), THREAD);
    return request.has("id") ? (before + reply).replace('\'', '"') : null;
  }

  private static String says(String thread, String text) {
    return note("item/completed", thread, "'item':{'type':'agentMessage','text':'" + text + "'}");
  }

  private static String ends(String thread, String how) {
    return note("turn/completed", thread, "'turn':{" + how + "}");
  }

  private static String note(String method, String thread, String more) {
    return "{'method':'%s','params':{'threadId':'%s',%s}}\n".formatted(method, thread, more);
  }

  @Test
  void aTurnIsThatOfTheThreadItselfAndOneThatFailsLeavesItOpen() throws Exception {
    try (LiveConnection connection = control.start(HarnessId.CODEX, folder)) {
      turn =
          says(THREAD, "lost") + ends(THREAD, "'status':'failed','error':{'message':'No quota'}");
      assertThatThrownBy(() -> connection.send("one", PATIENCE))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("No quota");

      turn =
          says(THREAD, "First.")
              + says("child", "Aside.")
              + ends("child", "'status':'failed'")
              + says(THREAD, "Second.")
              + ends(THREAD, "'status':'completed'");
      assertThat(connection.send("two", PATIENCE)).isEqualTo("First.\n\nSecond.");
    }
  }

  @Test
  void aTurnThatIsNotWaitedOutEndsTheServer() throws Exception {
    try (LiveConnection connection = control.start(HarnessId.CODEX, folder)) {
      assertThatThrownBy(() -> connection.send("one", Duration.ofMillis(50)))
          .isInstanceOf(TimeoutException.class);
      assertThatThrownBy(() -> connection.send("two", PATIENCE)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void itNeedsAServerOfOurOwn() {
    try (SessionControl without = codex.builder().privateServers(false).build()) {
      failure(Reason.NO_DOOR, Effect.NONE, () -> without.start(HarnessId.CODEX, folder));
    }
  }
}
