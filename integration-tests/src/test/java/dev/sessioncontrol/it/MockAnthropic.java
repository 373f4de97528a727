package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** A model on loopback, for the Messages API. */
final class MockAnthropic implements AutoCloseable {
  static final String ANSWER = "mock answer";

  /** The body of every request, oldest first. */
  final List<JsonNode> requests = new CopyOnWriteArrayList<>();

  /** What the model says to every prompt. */
  volatile String answer = ANSWER;

  /** A file that the model writes in its next reply, in place of an answer. */
  final AtomicReference<Path> fileToWrite = new AtomicReference<>();

  /** Replies that win over {@link #answer}. */
  final Script script = new Script();

  /** Makes the next reply stop short of its end, until the model is closed. */
  final AtomicBoolean stallsNext = new AtomicBoolean();

  /** Tokens that the next reply counts beside its usual input, to fill the context window. */
  final AtomicInteger extraInput = new AtomicInteger();

  /** Whether every request is answered with an error. */
  volatile boolean refusing;

  private final Ledger ledger = new Ledger();
  private volatile boolean keepsLedger;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  MockAnthropic() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/messages", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** From now on every answer has counts of its own, which the ledger records. */
  Ledger keepLedger() {
    keepsLedger = true;
    return ledger;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = Lab.JSON.readTree(exchange.getRequestBody());
      requests.add(request);
      if (refusing) {
        exchange.sendResponseHeaders(400, 0);
        Lab.JSON.writeValue(
            exchange.getResponseBody(),
            Map.of("error", Map.of("type", "invalid_request_error", "message", "refused")));
        return;
      }
      exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
      exchange.sendResponseHeaders(200, 0);
      Ledger.Usage usage = keepsLedger ? ledger.handOutWithWrites(request) : Script.USAGE;
      // In one piece, so that no tool can finish before the next is called.
      stream(replyTo(request), usage, new BufferedOutputStream(exchange.getResponseBody()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Script.Reply replyTo(JsonNode request) throws IOException {
    Path file = fileToWrite.getAndSet(null);
    if (file != null) {
      return Script.Reply.text("")
          .calling(
              "Write",
              Lab.JSON.writeValueAsString(Map.of("file_path", file.toString(), "content", answer)));
    }
    // Claude Code may send context as further messages after the prompt.
    ArrayNode unanswered = Lab.JSON.createArrayNode();
    for (JsonNode message : request.path("messages")) {
      if (message.path("role").asText().equals("assistant")) {
        unanswered.removeAll();
      } else {
        unanswered.add(message);
      }
    }
    return script.replyTo(unanswered, request.path("tools")).orElse(Script.Reply.text(answer));
  }

  private void stream(Script.Reply reply, Ledger.Usage counts, OutputStream out)
      throws IOException, InterruptedException {
    long input = counts.uncached() + extraInput.getAndSet(0);
    Object usage =
        Map.of(
            "input_tokens",
            input,
            "cache_read_input_tokens",
            counts.cached(),
            "cache_creation_input_tokens",
            counts.written(),
            "output_tokens",
            1);
    Object message =
        Map.of(
            "id",
            "msg_" + UUID.randomUUID(),
            "type",
            "message",
            "role",
            "assistant",
            "model",
            "mock",
            "content",
            List.of(),
            "usage",
            usage);
    event(out, Map.of("type", "message_start", "message", message));
    int index = 0;
    if (!reply.reasoning().isEmpty()) {
      block(
          out,
          index++,
          Map.of("type", "thinking", "thinking", ""),
          Map.of("type", "thinking_delta", "thinking", reply.reasoning()));
    }
    if (!reply.text().isEmpty()) {
      block(
          out,
          index++,
          Map.of("type", "text", "text", ""),
          Map.of("type", "text_delta", "text", reply.text()));
    }
    for (Script.Call call : reply.calls()) {
      String id = "tool_" + UUID.randomUUID();
      block(
          out,
          index++,
          Map.of("type", "tool_use", "id", id, "name", call.tool(), "input", Map.of()),
          Map.of("type", "input_json_delta", "partial_json", call.arguments()));
    }
    if (stallsNext.getAndSet(false)) {
      out.flush();
      Thread.sleep(Duration.ofMinutes(3).toMillis());
    }
    Object end = Map.of("stop_reason", reply.calls().isEmpty() ? "end_turn" : "tool_use");
    event(
        out,
        Map.of(
            "type",
            "message_delta",
            "delta",
            end,
            "usage",
            Map.of("output_tokens", counts.output())));
    event(out, Map.of("type", "message_stop"));
    out.flush();
  }

  private static void block(OutputStream out, int index, Object start, Object delta)
      throws IOException {
    event(out, Map.of("type", "content_block_start", "index", index, "content_block", start));
    event(out, Map.of("type", "content_block_delta", "index", index, "delta", delta));
    event(out, Map.of("type", "content_block_stop", "index", index));
  }

  private static void event(OutputStream out, Map<String, Object> event) throws IOException {
    String data = Lab.JSON.writeValueAsString(event);
    out.write(("event: " + event.get("type") + "\ndata: " + data + "\n\n").getBytes(UTF_8));
  }
}
