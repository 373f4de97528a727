package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/** A model on loopback, for the Messages API. */
final class MockAnthropic implements AutoCloseable {
  static final String ANSWER = "mock answer";

  private static final String EVENTS =
      """
      {"type":"message_start","message":{"id":"msg_ID","type":"message","role":"assistant","model":"mock","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}
      {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}
      {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":TEXT}}
      {"type":"content_block_stop","index":0}
      {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":1}}
      {"type":"message_stop"}
      """;

  private static final String WRITE =
      """
      {"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"tool_ID","name":"Write","input":{}}}
      {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":TEXT}}
      """;

  /** The body of every request, oldest first. */
  final List<JsonNode> requests = new CopyOnWriteArrayList<>();

  /** What the model says to every prompt. */
  volatile String answer = ANSWER;

  /** A file that the model writes in its next reply, in place of an answer. */
  final AtomicReference<Path> fileToWrite = new AtomicReference<>();

  private final HttpServer server;

  MockAnthropic() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/messages", this::answer);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(Lab.JSON.readTree(exchange.getRequestBody()));
      Path file = fileToWrite.getAndSet(null);
      String events =
          file == null
              ? EVENTS
              : EVENTS
                  .replaceFirst("(.*content_block_(start|delta).*\n)+", WRITE)
                  .replace("end_turn", "tool_use");
      String text =
          file == null
              ? answer
              : Lab.JSON.writeValueAsString(
                  Map.of("file_path", file.toString(), "content", answer));
      byte[] body =
          events
              .replace("ID", Integer.toString(requests.size()))
              .replace("TEXT", Lab.JSON.writeValueAsString(text))
              .lines()
              .map(event -> "event: " + Lab.parse(event).path("type").asText() + "\ndata: " + event)
              .collect(Collectors.joining("\n\n", "", "\n\n"))
              .getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
