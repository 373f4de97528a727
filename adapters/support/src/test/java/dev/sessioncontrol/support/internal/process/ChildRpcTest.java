package dev.sessioncontrol.support.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.fixtures.Steps;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildRpcTest {
  @AutoClose private final ChildProcesses children = new ChildProcesses();
  @TempDir Path folder;

  private ChildRpc speakingTo(Steps steps) {
    return new ChildRpc(children.start(steps.in(folder), () -> false), RpcHandler.NONE);
  }

  @Test
  void repliesAreMatchedByIdAmidNoise() throws Exception {
    try (ChildRpc rpc =
        speakingTo(
            Steps.NONE
                .read()
                .read()
                .print("not JSON")
                .print("{\"method\":\"note\"}")
                .print("{\"id\":1,\"method\":\"ask\"}")
                .readInto("refusal")
                .print("{\"id\":2,\"result\":\"second\"}")
                .print("{\"id\":1,\"result\":\"first\"}"))) {
      Future<JsonNode> first = rpc.request("one", Json.object());
      Future<JsonNode> second = rpc.request("two", Json.object());

      assertThat(second.get().path("result").asText()).isEqualTo("second");
      assertThat(first.get().path("result").asText()).isEqualTo("first");
      assertThat(Json.parse(Files.readString(folder.resolve("refusal"))).at("/error/code").asInt())
          .isEqualTo(-32601);
    }
  }

  @Test
  void aChildThatEndsFailsThoseWhoWaitAndThoseWhoComeLater() {
    try (ChildRpc rpc = speakingTo(Steps.NONE.read())) {
      assertThatThrownBy(rpc.request("one", Json.object())::get)
          .isInstanceOf(ExecutionException.class);
      assertThatThrownBy(rpc.request("two", Json.object())::get)
          .isInstanceOf(ExecutionException.class);
      assertThat(rpc.isUsable()).isFalse();
    }
  }

  @Test
  void aChildThatNeverReadsBlocksNoCallerAndIsEnded() {
    try (ChildRpc rpc = speakingTo(Steps.NONE.hang())) {
      assertThat(rpc.request("large", Json.object().put("text", "x".repeat(1_000_000))))
          .isNotDone();
    }
    assertThat(children.pids()).isEmpty();
  }
}
