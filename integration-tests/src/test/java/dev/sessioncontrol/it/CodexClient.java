package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** The tests' own client of {@code codex app-server}, which shares no code with the library's. */
public final class CodexClient implements AutoCloseable {
  private final Process process;
  private final BufferedReader replies;
  private final List<JsonNode> notifications = new ArrayList<>();
  private int lastId;

  CodexClient(Lab lab, Path program) throws IOException {
    process =
        lab.process(List.of(program.toString(), "app-server"))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    replies = process.inputReader(UTF_8);
    call(
        "initialize",
        Map.of(
            "clientInfo",
            Map.of("name", "tests", "version", "1"),
            "capabilities",
            Map.of("experimentalApi", true)));
  }

  public JsonNode call(String method, Map<String, ?> params) throws IOException {
    Writer requests = process.outputWriter(UTF_8);
    requests.write(
        Lab.JSON.writeValueAsString(Map.of("id", ++lastId, "method", method, "params", params))
            + "\n");
    requests.flush();
    JsonNode message = next();
    while (message.has("method") || message.path("id").asInt() != lastId) {
      message = next();
    }
    assertThat(message.has("result")).as("%s answered %s", method, message).isTrue();
    return message.get("result");
  }

  /** Starts a thread and runs one turn. It stays loaded, and so locked, until this is closed. */
  String start(Path cwd, String prompt) throws IOException {
    String thread = call("thread/start", Map.of("cwd", cwd.toString())).at("/thread/id").asText();
    turn(thread, prompt);
    return thread;
  }

  /** Runs a turn to its end, and returns its id. */
  String turn(String thread, String prompt) throws IOException {
    return turn(thread, prompt, Map.of());
  }

  String turn(String thread, String prompt, Map<String, ?> settings) throws IOException {
    return awaitEnd(startTurn(thread, prompt, settings));
  }

  /** Starts a turn, and interrupts it once it is under way. */
  void interrupt(String thread, String prompt, Callable<Boolean> isUnderWay) throws Exception {
    String turn = startTurn(thread, prompt, Map.of());
    Lab.await("the turn", isUnderWay);
    call("turn/interrupt", Map.of("threadId", thread, "turnId", turn));
    awaitEnd(turn);
  }

  private String startTurn(String thread, String prompt, Map<String, ?> settings)
      throws IOException {
    Map<String, Object> params = new HashMap<>(settings);
    params.put("threadId", thread);
    params.put("input", List.of(Map.of("type", "text", "text", prompt)));
    return call("turn/start", params).at("/turn/id").asText();
  }

  private String awaitEnd(String turn) throws IOException {
    awaitNotification(
        note ->
            note.path("method").asText().equals("turn/completed")
                && note.at("/params/turn/id").asText().equals(turn));
    return turn;
  }

  /** Returns the threads on one side of the archive, of every source and provider. */
  List<JsonNode> list(boolean archived) throws IOException {
    List<String> sources =
        List.of("cli", "vscode", "exec", "appServer", "subAgent", "subAgentThreadSpawn", "unknown");
    Map<String, ?> params =
        Map.of(
            "archived",
            archived,
            "limit",
            100,
            "modelProviders",
            List.of(),
            "sourceKinds",
            sources);
    return call("thread/list", params).path("data").valueStream().toList();
  }

  /** Returns a thread's tokens, as they were last reported. */
  JsonNode totalTokens(String thread) {
    return notifications.stream()
        .filter(note -> note.path("method").asText().equals("thread/tokenUsage/updated"))
        .filter(note -> note.at("/params/threadId").asText().equals(thread))
        .reduce((earlier, later) -> later)
        .orElseThrow()
        .at("/params/tokenUsage/total");
  }

  /** Starts a thread whose one turn asks for an approval, which Codex's own reviewer judges. */
  String startWithApprovalReview(Path cwd) throws IOException {
    Map<String, String> settings =
        Map.of(
            "cwd", cwd.toString(),
            "approvalPolicy", "on-request",
            "approvalsReviewer", "guardian_subagent",
            "sandbox", "read-only");
    String thread = call("thread/start", settings).at("/thread/id").asText();
    turn(thread, "ESCALATE");
    return thread;
  }

  void review(String thread) throws IOException {
    runTurn(
        "review/start",
        Map.of("threadId", thread, "target", Map.of("type", "custom", "instructions", "look")));
  }

  /** Calls a method that starts a turn of its own, and waits for that to end. */
  void runTurn(String method, Map<String, ?> params) throws IOException {
    notifications.clear();
    call(method, params);
    awaitNotification(note -> note.path("method").asText().equals("turn/completed"));
  }

  /** Waits for the turn of a thread that another one spawned, and returns the child's id. */
  String awaitChildOf(String parent) throws IOException {
    return awaitNotification(
            note ->
                note.path("method").asText().equals("turn/completed")
                    && !note.at("/params/threadId").asText().equals(parent))
        .at("/params/threadId")
        .asText();
  }

  private JsonNode awaitNotification(Predicate<JsonNode> wanted) throws IOException {
    while (notifications.stream().noneMatch(wanted)) {
      next();
    }
    return notifications.stream().filter(wanted).findFirst().orElseThrow();
  }

  private JsonNode next() throws IOException {
    JsonNode message = Lab.parse(requireNonNull(replies.readLine(), "the app-server ended"));
    if (message.has("method")) {
      notifications.add(message);
    }
    return message;
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    replies.transferTo(Writer.nullWriter());
    process.onExit().join();
  }
}
