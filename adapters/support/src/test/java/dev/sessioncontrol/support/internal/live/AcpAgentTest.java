package dev.sessioncontrol.support.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.host.fixtures.Steps;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcpAgentTest {
  private static final Steps HANDSHAKE = Steps.NONE.read().print("{\"id\":1,\"result\":{}}");
  private static final SessionRef REF = SessionRef.of(HarnessId.HERMES, "stored");

  @AutoClose private final ChildProcesses children = new ChildProcesses();
  @TempDir Path folder;

  private AcpConnection connect(Steps steps) {
    return new AcpConnection(
        REF, AcpAgent.start(children, HANDSHAKE.then(steps).in(folder), Shell.patient()), "live");
  }

  @Test
  void aPermissionIsDeniedOnceWhileStandardErrorIsDrained() throws Exception {
    String question =
        """
        {"id":"p","method":"session/request_permission","params":{"options":[\
        {"optionId":"yes","kind":"allow_once"},{"optionId":"no","kind":"reject_once"},\
        {"optionId":"never","kind":"reject_always"}]}}\
        """;
    String chunk =
        """
        {"method":"session/update","params":{"update":\
        {"sessionUpdate":"agent_message_chunk","content":{"text":"%s"}}}}\
        """;
    try (AcpConnection connection =
        connect(
            Steps.NONE
                .readInto("prompt")
                .complainZeros(1_000_000)
                .print(question)
                .readInto("answer")
                .print(chunk.formatted("Cle"))
                .print(chunk.formatted("ared"))
                .print("{\"id\":2,\"result\":{\"stopReason\":\"end_turn\"}}"))) {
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
        new LiveDoor(connect(Steps.NONE.hang()), "/reset")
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
                    children, Steps.NONE.complain("ECONNREFUSED").in(folder), Shell.patient()))
        .hasMessageEndingWith("It said: ECONNREFUSED");
  }
}
