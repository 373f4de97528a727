package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** Holds a new conversation with a running Claude Code, as an editor does. */
final class ClaudeClient {
  final SessionRef ref = RealClaude.ref(UUID.randomUUID().toString());

  private final Path output;
  private final Process process;

  ClaudeClient(RealClaude claude) throws IOException {
    output = claude.lab.home.resolve(ref.id() + ".out");
    process =
        claude.stream(
            ProcessBuilder.Redirect.to(output.toFile()),
            "--session-id",
            ref.id(),
            "--allowedTools=Bash,Read,Agent");
  }

  /** What starts or ends a turn. */
  interface Step {
    void run() throws Exception;
  }

  /** Runs a whole turn, and returns the id of its prompt. */
  String turn(Object content) throws Exception {
    String id = UUID.randomUUID().toString();
    finishTurn(() -> say(id, content));
    return id;
  }

  void finishTurn(Step step) throws Exception {
    awaitOneMore("result", step);
  }

  void say(Object content) throws IOException {
    say(UUID.randomUUID().toString(), content);
  }

  void interrupt() throws Exception {
    request(Map.of("subtype", "interrupt"));
  }

  /** Goes back to before a prompt. */
  void rewind(String prompt) throws Exception {
    request(Map.of("subtype", "rewind_conversation", "target_message_uuid", prompt));
  }

  /** Lets the program end by itself, so that it has written everything. */
  void quit() throws Exception {
    process.getOutputStream().close();
    Lab.await("Claude Code to end", () -> !process.isAlive());
  }

  private void say(String id, Object content) throws IOException {
    send(Map.of("type", "user", "uuid", id, "message", Map.of("role", "user", "content", content)));
  }

  private void request(Map<String, String> request) throws Exception {
    awaitOneMore(
        "control_response",
        () ->
            send(
                Map.of(
                    "type",
                    "control_request",
                    "request_id",
                    UUID.randomUUID(),
                    "request",
                    request)));
  }

  private void awaitOneMore(String type, Step step) throws Exception {
    long before = count(type);
    step.run();
    Lab.await("Claude Code's " + type, () -> count(type) > before);
  }

  private long count(String type) throws IOException {
    return new String(Files.readAllBytes(output), UTF_8)
        .lines()
        .filter(line -> line.contains("\"type\":\"" + type + "\""))
        .count();
  }

  private void send(Object message) throws IOException {
    process.getOutputStream().write((Lab.JSON.writeValueAsString(message) + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }
}
