package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loopback stand-in for the Gemini API, which thinks, calls one tool if asked, and answers. */
final class MockGeminiApi implements AutoCloseable {
  static final String ANSWER = "The mock has answered.";
  static final String USE_A_TOOL = "Look around é 日本";
  static final String NEVER_ANSWERED = "Take your time";

  private static final String TOOL_CALL =
      "{\"functionCall\":{\"name\":\"list_directory\",\"args\":{\"dir_path\":\".\"}}}";

  final List<String> requests = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  MockGeminiApi() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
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
    String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    requests.add(request);
    JsonNode turns = Lab.parse(request).path("contents");
    String last = turns.path(turns.size() - 1).toString();
    if (last.contains(NEVER_ANSWERED)) {
      return;
    }
    String reply =
        """
        {"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":\
        [{"text":"**Musing** in private","thought":true},%s]}}],\
        "usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}\
        """
            .formatted(last.contains(USE_A_TOOL) ? TOOL_CALL : "{\"text\":\"" + ANSWER + "\"}");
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
