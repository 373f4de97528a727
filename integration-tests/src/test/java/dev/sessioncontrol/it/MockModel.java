package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A model on loopback, for the Responses and the chat-completions API. Words in the newest message
 * steer it: SPAWN asks Codex or Grok for a child, ESCALATE for an approval, and SLOW streams until
 * it is cut off.
 */
final class MockModel implements AutoCloseable {
  private static final JsonNode SPAWN_SUBAGENT =
      Lab.parse(
          """
          {"role": "assistant", "tool_calls": [{"index": 0, "id": "call_1", "type": "function",
            "function": {"name": "spawn_subagent", "arguments":
              "{\\"prompt\\": \\"child task\\", \\"description\\": \\"child\\", \\"background\\": false}"}}]}
          """);

  private static final Map<String, Object> SMALL_USAGE =
      Map.of("prompt_tokens", 5, "completion_tokens", 1, "total_tokens", 6);

  /** The body of every request for a completion, oldest first. */
  final List<JsonNode> requests = new CopyOnWriteArrayList<>();

  /** Replies for streamed requests, which win over the usual answers. */
  final Script script = new Script();

  /** Error codes, with each of which one request is refused. */
  final Queue<String> refusals = new ConcurrentLinkedQueue<>();

  final AtomicInteger slowStreamsStarted = new AtomicInteger();
  final AtomicInteger slowStreamsCut = new AtomicInteger();

  /** What the model says over the chat-completions API. */
  volatile String chatAnswer = "ok";

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  /** What the model says over the Responses API. */
  volatile String responsesAnswer = "ok";

  private final Ledger ledger = new Ledger();
  private volatile boolean keepsLedger;

  MockModel() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext("/v1/responses", exchange -> answer(exchange, this::responses));
    server.createContext("/v1/chat/completions", exchange -> answer(exchange, this::chat));
    server.start();
  }

  /** Returns the origin. Every route but the two above answers 404. */
  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /**
   * From now on every answer has an id and counts of its own, which the ledger records. A request
   * that is refused, or a stream that is cut off, gets none.
   */
  Ledger keepLedger() {
    keepsLedger = true;
    return ledger;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private interface Dialect {
    void answer(JsonNode request, HttpExchange exchange) throws IOException, InterruptedException;
  }

  private void answer(HttpExchange exchange, Dialect dialect) throws IOException {
    try (exchange) {
      JsonNode request = Lab.JSON.readTree(exchange.getRequestBody());
      requests.add(request);
      String code = refusals.poll();
      if (code != null) {
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(400, 0);
        Lab.JSON.writeValue(
            exchange.getResponseBody(), Map.of("error", Map.of("code", code, "message", code)));
        return;
      }
      dialect.answer(request, exchange);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Optional<Ledger.Usage> counted(JsonNode request) {
    return keepsLedger ? Optional.of(ledger.handOut(request)) : Optional.empty();
  }

  private void responses(JsonNode request, HttpExchange exchange)
      throws IOException, InterruptedException {
    OutputStream stream = startStream(exchange);
    if (ResponsesOutput.newest(request).at("/content/0/text").asText().equals("SLOW")) {
      streamUntilCut("c1", stream);
    }
    for (Object event :
        ResponsesOutput.events(request, script, responsesAnswer, counted(request))) {
      event(stream, event);
    }
  }

  private void chat(JsonNode request, HttpExchange exchange)
      throws IOException, InterruptedException {
    Map<String, String> message = Map.of("role", "assistant", "content", chatAnswer);
    String id = keepsLedger ? "chat_" + UUID.randomUUID() : "c1";
    if (!request.path("stream").asBoolean()) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      Map<String, Object> whole =
          completion(
              id,
              "chat.completion",
              Map.of("index", 0, "message", message, "finish_reason", "stop"));
      whole.put("usage", usualUsage(request));
      Lab.JSON.writeValue(exchange.getResponseBody(), whole);
      return;
    }
    OutputStream stream = startStream(exchange);
    JsonNode newest = newestMessage(request.path("messages"));
    Optional<Script.Reply> scripted = script.replyTo(newest, request.path("tools"));
    if (scripted.isPresent()) {
      chatAsScripted(scripted.get(), counted(request).orElse(Script.USAGE), stream);
      return;
    }
    event(stream, usualChunk(id, asksGrokForAChild(request) ? SPAWN_SUBAGENT : message));
    if (newest.toString().contains("SLOW")) {
      streamUntilCut(id, stream);
    }
    finishChat(id, "stop", usualUsage(request), stream);
  }

  private Map<String, Object> usualUsage(JsonNode request) {
    return counted(request).map(Ledger.Usage::forChat).orElse(SMALL_USAGE);
  }

  /** Passes over the notes that OpenClaw sends after the newest message. */
  private static JsonNode newestMessage(JsonNode messages) {
    int last = messages.size() - 1;
    String text = messages.path(last).path("content").toString();
    boolean notes = text.matches("[^<]{0,40}<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*");
    return messages.path(notes ? last - 1 : last);
  }

  private static void chatAsScripted(Script.Reply reply, Ledger.Usage usage, OutputStream stream)
      throws IOException {
    List<Object> deltas = new ArrayList<>();
    if (!reply.reasoning().isEmpty()) {
      deltas.add(Map.of("role", "assistant", "reasoning_content", reply.reasoning()));
    }
    deltas.add(Map.of("role", "assistant", "content", reply.text()));
    for (int i = 0; i < reply.calls().size(); i++) {
      Script.Call call = reply.calls().get(i);
      Object function = Map.of("name", call.tool(), "arguments", call.arguments());
      String id = "call_" + UUID.randomUUID().toString().substring(0, 8);
      deltas.add(
          Map.of(
              "tool_calls",
              List.of(Map.of("index", i, "id", id, "type", "function", "function", function))));
    }
    String id = "chat_" + UUID.randomUUID();
    for (Object delta : deltas) {
      event(stream, chunk(id, delta));
    }
    finishChat(id, reply.calls().isEmpty() ? "stop" : "tool_calls", usage.forChat(), stream);
  }

  private static void finishChat(
      String id, String reason, Map<String, Object> usage, OutputStream stream) throws IOException {
    Map<String, Object> last =
        completion(
            id,
            "chat.completion.chunk",
            Map.of("index", 0, "delta", Map.of(), "finish_reason", reason));
    last.put("usage", usage);
    event(stream, last);
    stream.write("data: [DONE]\n\n".getBytes(UTF_8));
  }

  private static boolean asksGrokForAChild(JsonNode request) {
    JsonNode last = request.path("messages").path(request.path("messages").size() - 1);
    return last.path("role").asText().equals("user")
        && last.toString().contains("SPAWN")
        && request.path("tools").findValuesAsText("name").contains("spawn_subagent");
  }

  private void streamUntilCut(String id, OutputStream stream)
      throws IOException, InterruptedException {
    slowStreamsStarted.incrementAndGet();
    try {
      for (int tenths = 0; tenths < 1800; tenths++) {
        Thread.sleep(100);
        event(stream, usualChunk(id, Map.of("content", ".")));
      }
    } catch (IOException e) {
      slowStreamsCut.incrementAndGet();
      throw e;
    }
  }

  private Map<String, Object> usualChunk(String id, Object delta) {
    Map<String, Object> chunk = chunk(id, delta);
    if (!keepsLedger) {
      chunk.put("usage", SMALL_USAGE);
    }
    return chunk;
  }

  private static Map<String, Object> chunk(String id, Object delta) {
    return completion(id, "chat.completion.chunk", Map.of("index", 0, "delta", delta));
  }

  private static Map<String, Object> completion(
      String id, String object, Map<String, Object> choice) {
    return new HashMap<>(
        Map.of(
            "id", id, "object", object, "created", 1, "model", "mock", "choices", List.of(choice)));
  }

  private static OutputStream startStream(HttpExchange exchange) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    return exchange.getResponseBody();
  }

  private static void event(OutputStream stream, Object data) throws IOException {
    stream.write(("data: " + Lab.JSON.writeValueAsString(data) + "\n\n").getBytes(UTF_8));
    stream.flush();
  }
}
