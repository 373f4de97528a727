package dev.sessioncontrol.support.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class AcpAgentTest {
  private static final String HANDSHAKE = "read hello; echo '{\"id\":1,\"result\":{}}'\n";
  private static final SessionRef REF = SessionRef.of(HarnessId.HERMES, "stored");

  @AutoClose private final ChildProcesses children = new ChildProcesses();
  @TempDir Path folder;

  private AcpConnection connect(String script) {
    return new AcpConnection(
        REF,
        AcpAgent.start(children, Shell.script(folder, HANDSHAKE + script), Shell.patient()),
        "live");
  }

  @Test
  void aPermissionIsDeniedOnceWhileStandardErrorIsDrained() throws Exception {
    try (AcpConnection connection =
        connect(
            """
            read -r prompt; printf %s "$prompt" > prompt
            head -c 1000000 /dev/zero >&2
            echo '{"id":"p","method":"session/request_permission","params":{"options":[\
            {"optionId":"yes","kind":"allow_once"},{"optionId":"no","kind":"reject_once"},{"optionId":"never","kind":"reject_always"}]}}'
            read -r answer; printf %s "$answer" > answer
            for word in Cle ared; do
              echo '{"method":"session/update","params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"'$word'"}}}}'
            done
            echo '{"id":2,"result":{"stopReason":"end_turn"}}'
            """)) {
      assertThat(connection.send("/reset", Duration.ofSeconds(60))).isEqualTo("Cleared");
    }

    assertThat(Json.parse(Files.readString(folder.resolve("prompt"))).path("params"))
        .hasToString(
            "{\"sessionId\":\"live\",\"prompt\":[{\"type\":\"text\",\"text\":\"/reset\"}]}");
    assertThat(Json.parse(Files.readString(folder.resolve("answer"))).at("/result/outcome"))
        .hasToString("{\"outcome\":\"selected\",\"optionId\":\"no\"}");
  }

  @Test
  void anAgentThatDoesNotAnswerIsEndedAndItsCommandIsLost() {
    Receipt receipt =
        new LiveDoor(connect("exec sleep 600"), "/reset")
            .open(() -> false, Deadline.after(Duration.ofMillis(200)));

    assertThat(receipt)
        .returns(Receipt.Status.LOST, Receipt::status)
        .returns(Reason.TIMED_OUT, Receipt::reason);
    assertThat(children.pids()).isEmpty();
  }

  @Test
  void anAgentThatCannotStartSaysWhy() {
    assertThatThrownBy(
            () ->
                AcpAgent.start(
                    children, Shell.script(folder, "echo ECONNREFUSED >&2"), Shell.patient()))
        .hasMessageEndingWith("It said: ECONNREFUSED");
  }
}
