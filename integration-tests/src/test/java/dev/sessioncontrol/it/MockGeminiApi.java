package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loopback stand-in for the Gemini API, which thinks and answers, or follows its script. */
final class MockGeminiApi implements AutoCloseable {
  static final String ANSWER = "The mock has answered.";
  static final String USE_A_TOOL = "Look around é 日本";
  static final String NEVER_ANSWERED = "Take your time";

  /** The reply to these words counts so many tokens that the next turn starts by compressing. */
  static final String FILLS_THE_WINDOW = "Fill the window";

  private static final int FULL_WINDOW = 900_000;
  private static final String THOUGHT = "**Musing** in private";
  private static final Script.Reply USUAL = Script.Reply.text(ANSWER).thinking(THOUGHT);

  final Script script =
      new Script()
          .when(
              USE_A_TOOL,
              Script.Reply.text("")
                  .thinking(THOUGHT)
                  .calling("list_directory", "{\"dir_path\":\".\"}"));
  final List<String> requests = new CopyOnWriteArrayList<>();
  private final Ledger ledger = new Ledger();
  private final HttpServer server;
  private volatile boolean keepsLedger;

  MockGeminiApi() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  /** From now on every answer has counts of its own, which the ledger records. */
  Ledger keepLedger() {
    keepsLedger = true;
    return ledger;
  }

  /** Answers some words by giving "child task" to a subagent, which finishes at once. */
  void delegateOn(String words) {
    script
        .when(
            words,
            Script.Reply.text("Asking.")
                .calling(
                    "invoke_agent", "{\"agent_name\":\"generalist\",\"prompt\":\"child task\"}"))
        .when(
            "child task",
            Script.Reply.text("").calling("complete_task", "{\"result\":{\"response\":\"done\"}}"));
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    requests.add(request);
    JsonNode json = Lab.parse(request);
    JsonNode turns = json.path("contents");
    String last = turns.path(turns.size() - 1).toString();
    if (last.contains(NEVER_ANSWERED)) {
      return;
    }
    Script.Reply scripted =
        script.replyTo(turns.path(turns.size() - 1), json.path("tools")).orElse(USUAL);
    ObjectNode whole = Lab.JSON.createObjectNode();
    ObjectNode candidate = whole.putArray("candidates").addObject().put("finishReason", "STOP");
    ArrayNode parts = candidate.putObject("content").put("role", "model").putArray("parts");
    if (!scripted.reasoning().isEmpty()) {
      parts.addObject().put("text", scripted.reasoning()).put("thought", true);
    }
    if (!scripted.text().isEmpty()) {
      parts.addObject().put("text", scripted.text());
    }
    for (Script.Call call : scripted.calls()) {
      ObjectNode function = parts.addObject().putObject("functionCall").put("name", call.tool());
      function.set("args", Lab.parse(call.arguments()));
    }
    Ledger.Usage usage = keepsLedger ? ledger.handOut(json) : Script.USAGE;
    whole
        .putObject("usageMetadata")
        .put("promptTokenCount", last.contains(FILLS_THE_WINDOW) ? FULL_WINDOW : usage.input())
        .put("cachedContentTokenCount", usage.cached())
        .put("candidatesTokenCount", usage.output() - usage.reasoning())
        .put("thoughtsTokenCount", usage.reasoning());
    String reply = whole.toString();
    boolean streamed = exchange.getRequestURI().getPath().endsWith(":streamGenerateContent");
    byte[] body = (streamed ? "data: " + reply + "\n\n" : reply).getBytes(UTF_8);
    exchange
        .getResponseHeaders()
        .set("Content-Type", streamed ? "text/event-stream" : "application/json");
    exchange.sendResponseHeaders(200, body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }
}
