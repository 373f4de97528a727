package dev.sessioncontrol.support.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class ChildRpcTest {
  @AutoClose private final ChildProcesses children = new ChildProcesses();
  @TempDir Path folder;

  private ChildRpc speakingTo(String script) {
    return new ChildRpc(children.start(Shell.script(folder, script), () -> false), RpcHandler.NONE);
  }

  @Test
  void repliesAreMatchedByIdAmidNoise() throws Exception {
    try (ChildRpc rpc =
        speakingTo(
            """
            read one; read two
            echo 'not JSON'; echo '{"method":"note"}'; echo '{"id":1,"method":"ask"}'; read refusal
            echo '{"id":2,"result":"second"}'; echo "{\\"id\\":1,\\"result\\":$refusal}"
            """)) {
      Future<JsonNode> first = rpc.request("one", Json.object());
      Future<JsonNode> second = rpc.request("two", Json.object());

      assertThat(second.get().path("result").asText()).isEqualTo("second");
      assertThat(first.get().at("/result/error/code").asInt()).isEqualTo(-32601);
    }
  }

  @Test
  void aChildThatEndsFailsThoseWhoWaitAndThoseWhoComeLater() {
    try (ChildRpc rpc = speakingTo("read request")) {
      assertThatThrownBy(rpc.request("one", Json.object())::get)
          .isInstanceOf(ExecutionException.class);
      assertThatThrownBy(rpc.request("two", Json.object())::get)
          .isInstanceOf(ExecutionException.class);
      assertThat(rpc.isUsable()).isFalse();
    }
  }

  @Test
  void aChildThatNeverReadsBlocksNoCallerAndIsEnded() {
    try (ChildRpc rpc = speakingTo("exec sleep 600")) {
      assertThat(rpc.request("large", Json.object().put("text", "x".repeat(1_000_000))))
          .isNotDone();
    }
    assertThat(children.pids()).isEmpty();
  }
}
