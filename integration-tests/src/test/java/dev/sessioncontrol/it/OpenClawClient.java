package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The tests' own way into an OpenClaw gateway, which shares no code with the adapter. */
final class OpenClawClient implements WebSocket.Listener {
  private final Map<String, CompletableFuture<JsonNode>> frames = new ConcurrentHashMap<>();
  private final StringBuilder partial = new StringBuilder();
  private WebSocket socket;

  private OpenClawClient() {}

  static OpenClawClient connect(URI url, String token) throws Exception {
    OpenClawClient client = new OpenClawClient();
    client.socket = HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(url, client).get();
    client.frame("connect.challenge").get(90, TimeUnit.SECONDS);
    client.call(
        "connect",
        Map.of(
            "minProtocol",
            4,
            "maxProtocol",
            4,
            "client",
            Map.of("id", "cli", "mode", "cli", "version", "1", "platform", "linux"),
            "role",
            "operator",
            "scopes",
            List.of("operator.admin"),
            "auth",
            Map.of("token", token)));
    return client;
  }

  /** Returns the payload of a request that must succeed. */
  JsonNode call(String method, Map<String, ?> params) throws Exception {
    JsonNode answer = ask(method, params);
    assertThat(answer.path("ok").asBoolean()).as("success of %s: %s", method, answer).isTrue();
    return answer.path("payload");
  }

  /** Returns the whole answer to a request. */
  JsonNode ask(String method, Map<String, ?> params) throws Exception {
    String id = UUID.randomUUID().toString();
    Map<String, ?> request = Map.of("type", "req", "id", id, "method", method, "params", params);
    socket.sendText(Lab.JSON.writeValueAsString(request), true).get();
    return frame(id).get(90, TimeUnit.SECONDS);
  }

  void close() {
    socket.abort();
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      JsonNode frame = Lab.parse(partial.toString());
      partial.setLength(0);
      frame(frame.path("id").asText(frame.path("event").asText())).complete(frame);
    }
    return WebSocket.Listener.super.onText(from, text, last);
  }

  private CompletableFuture<JsonNode> frame(String idOrEvent) {
    return frames.computeIfAbsent(idOrEvent, unused -> new CompletableFuture<>());
  }
}
