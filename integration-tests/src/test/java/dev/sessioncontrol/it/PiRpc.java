package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Drives a real pi in its RPC mode. */
final class PiRpc implements AutoCloseable {
  private final Path output;
  private final Process process;

  PiRpc(RealPi pi, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(pi.program.toString(), "--mode", "rpc"));
    command.addAll(List.of(arguments));
    output = pi.lab.home.resolveSibling("rpc.log");
    process =
        pi.lab.process(command).redirectErrorStream(true).redirectOutput(output.toFile()).start();
  }

  /** Returns the data of a command that must succeed. */
  JsonNode call(String type, Map<String, ?> fields) throws Exception {
    String id = UUID.randomUUID().toString();
    Map<String, Object> command = new HashMap<>(fields);
    command.putAll(Map.of("type", type, "id", id));
    process.getOutputStream().write((Lab.JSON.writeValueAsString(command) + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    Lab.await("the answer to " + type, () -> !linesWith(id, "\"response\"").isEmpty());
    JsonNode answer = Lab.parse(linesWith(id, "\"response\"").get(0));
    assertThat(answer.path("success").asBoolean()).as("success in %s", answer).isTrue();
    return answer.path("data");
  }

  void say(String prompt) throws Exception {
    turn("prompt", Map.of("message", prompt));
  }

  /** Sends a command, and waits for the turn that it starts or ends to be over. */
  void turn(String type, Map<String, ?> fields) throws Exception {
    int earlier = linesWith("{\"type\":\"agent_end\"").size();
    call(type, fields);
    Lab.await(
        "the turn to end",
        () ->
            linesWith("{\"type\":\"agent_end\"").size() > earlier
                && !call("get_state", Map.of()).path("isStreaming").asBoolean());
  }

  /** Returns the whole lines of output that have all of some texts. */
  List<String> linesWith(String... texts) throws IOException {
    String said = new String(Files.readAllBytes(output), UTF_8);
    assertThat(process.isAlive()).as("pi runs, having said%n%s", said).isTrue();
    return said.substring(0, said.lastIndexOf('\n') + 1)
        .lines()
        .filter(line -> List.of(texts).stream().allMatch(line::contains))
        .toList();
  }

  @Override
  public void close() {
    Lab.stop(process);
  }
}
