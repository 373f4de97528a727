package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** An editor that drives a real agent over ACP, allows all that it asks, and can interrupt it. */
final class AcpEditor implements AutoCloseable {
  private final Lab lab;
  private final Process agent;
  private final BufferedReader replies;
  private final Writer requests;
  private final List<JsonNode> updates = new ArrayList<>();
  private int lastId;

  AcpEditor(Lab lab, String... command) throws IOException {
    this.lab = lab;
    agent = lab.process(List.of(command)).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    replies = agent.inputReader(UTF_8);
    requests = agent.outputWriter(UTF_8);
    call("initialize", Map.of("protocolVersion", 1, "clientCapabilities", Map.of()));
  }

  JsonNode call(String method, Map<String, Object> params) throws IOException {
    send(Map.of("id", ++lastId, "method", method, "params", params));
    return result();
  }

  String start() throws IOException {
    return call("session/new", Map.of("cwd", lab.project.toString(), "mcpServers", List.of()))
        .path("sessionId")
        .asText();
  }

  void prompt(String id, String text) throws IOException {
    call("session/prompt", turn(id, text));
  }

  /** Sends a prompt, and cancels its turn once a condition holds. */
  void interrupt(String id, String text, Callable<Boolean> when) throws Exception {
    send(Map.of("id", ++lastId, "method", "session/prompt", "params", turn(id, text)));
    Lab.await("the turn to be under way", when);
    send(Map.of("method", "session/cancel", "params", Map.of("sessionId", id)));
    assertThat(result().path("stopReason").asText()).isEqualTo("cancelled");
  }

  /** Loads a session, and returns the updates with which the agent replays it. */
  List<JsonNode> replay(String id) throws IOException {
    updates.clear();
    call(
        "session/load",
        Map.of("sessionId", id, "cwd", lab.project.toString(), "mcpServers", List.of()));
    return updates.stream()
        .filter(params -> params.path("sessionId").asText().equals(id))
        .map(params -> params.path("update"))
        .toList();
  }

  @Override
  public void close() {
    Lab.stop(agent);
  }

  private static Map<String, Object> turn(String id, String text) {
    return Map.of("sessionId", id, "prompt", List.of(Map.of("type", "text", "text", text)));
  }

  private void send(Map<String, Object> message) throws IOException {
    ObjectNode json = Lab.JSON.valueToTree(message);
    requests.write(json.put("jsonrpc", "2.0") + "\n");
    requests.flush();
  }

  private JsonNode result() throws IOException {
    for (String line = replies.readLine(); line != null; line = replies.readLine()) {
      JsonNode message = Lab.parse(line);
      if (message.path("method").asText().equals("session/request_permission")) {
        JsonNode option = message.at("/params/options/0/optionId");
        Object outcome = Map.of("outcome", "selected", "optionId", option);
        send(Map.of("id", message.path("id"), "result", Map.of("outcome", outcome)));
      } else if (message.has("method")) {
        updates.add(message.path("params"));
      } else if (message.path("id").asInt() == lastId) {
        assertThat(message.has("error")).as(line).isFalse();
        return message.path("result");
      }
    }
    throw new AssertionError("The agent ended without an answer.");
  }
}
