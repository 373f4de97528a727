package dev.sessioncontrol.openclaw;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;

/** A gateway on loopback: the handshake, the frames, and the ways in which a door can go wrong. */
final class FakeGateway implements AutoCloseable {
  static final String SECRET = "made-up-s3cret";

  final FakeSessions sessions;
  final Set<String> methods = ConcurrentHashMap.newKeySet();

  /** Each request that could change something, as its method and its parameters. */
  final List<String> changes = new CopyOnWriteArrayList<>();

  /** The credentials of each handshake. */
  final List<JsonNode> logins = new CopyOnWriteArrayList<>();

  final CountDownLatch socketEnded = new CountDownLatch(1);
  volatile String version = "2026.9.6";
  volatile Path servedFolder;
  volatile DoorFault fault;
  volatile Callable<?> beforeChange = () -> null;

  private final StateFolder state;
  private final MockWebServer server = new MockWebServer();
  private final List<WebSocket> sockets = new CopyOnWriteArrayList<>();

  FakeGateway(StateFolder state) throws IOException {
    this.state = state;
    sessions = new FakeSessions(state);
    servedFolder = state.path;
    methods.addAll(FakeSessions.READS);
    methods.addAll(FakeSessions.CHANGES);
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            return new MockResponse.Builder().webSocketUpgrade(new Listener()).build();
          }
        });
    server.start(InetAddress.getLoopbackAddress(), 0);
  }

  int port() {
    return server.getPort();
  }

  URI url() {
    return URI.create("ws://127.0.0.1:" + port());
  }

  void hangUp() {
    sockets.forEach(socket -> socket.close(1012, "restarting"));
  }

  @Override
  public void close() {
    hangUp();
    server.close();
  }

  private JsonNode hello(JsonNode auth) throws FakeSessions.Refused {
    logins.add(auth);
    String offered = auth.path("token").asText(auth.path("password").asText());
    if (!offered.equals(SECRET)) {
      throw new FakeSessions.Refused(
          "unauthorized: " + offered + " does not match", "{\"code\":\"AUTH_TOKEN_MISMATCH\"}");
    }
    ObjectNode hello = Json.object();
    hello.putObject("server").put("version", version);
    hello.putObject("snapshot").put("stateDir", servedFolder.toString());
    methods.forEach(hello.putObject("features").putArray("methods")::add);
    return hello;
  }

  /** Returns nothing where the request is to go unanswered. */
  private Optional<JsonNode> payload(WebSocket socket, String method, JsonNode params)
      throws Exception {
    if (method.equals("connect")) {
      return Optional.of(hello(params.path("auth")));
    }
    if (FakeSessions.CHANGES.contains(method)) {
      changes.add(method + " " + Json.write(params));
      beforeChange.call();
      if (fault != null) {
        return misbehave(socket, method, params);
      }
    }
    return Optional.of(sessions.call(method, params));
  }

  private Optional<JsonNode> misbehave(WebSocket socket, String method, JsonNode params)
      throws FakeSessions.Refused {
    return switch (fault) {
      case CLAIMS_SUCCESS ->
          Optional.of(Json.object().put("deleted", true).put("key", "agent:main:never-made"));
      case FAILS_HALFWAY -> {
        state.removeTranscript(params.path("key").asText());
        throw new FakeSessions.Refused("disk full", "{}");
      }
      case HANGS -> Optional.empty();
      case FLOODS -> {
        DaemonThreads.start("flood", () -> flood(socket));
        yield Optional.empty();
      }
      case LOSES_REPLY -> {
        sessions.call(method, params);
        hangUp();
        yield Optional.empty();
      }
    };
  }

  private static void flood(WebSocket socket) {
    String event =
        Json.write(Json.object().put("type", "event").put("payload", "x".repeat(20_000)));
    Deadline patience = Deadline.after(Duration.ofMinutes(1));
    while (socket.send(event)) {
      patience.pause(Duration.ofMillis(2), "flooding");
    }
  }

  private final class Listener extends WebSocketListener {
    @Override
    public void onOpen(WebSocket socket, Response response) {
      sockets.add(socket);
      socket.send("{\"type\":\"event\",\"event\":\"connect.challenge\"}");
    }

    @Override
    public void onMessage(WebSocket socket, String text) {
      JsonNode request = Json.parse(text);
      ObjectNode answer = Json.object().put("type", "res").set("id", request.path("id"));
      try {
        payload(socket, request.path("method").asText(), request.path("params"))
            .ifPresent(
                payload -> socket.send(Json.write(answer.put("ok", true).set("payload", payload))));
      } catch (Exception e) {
        String details = e instanceof FakeSessions.Refused refused ? refused.details : "{}";
        answer
            .put("ok", false)
            .putObject("error")
            .put("message", e.getMessage())
            .set("details", Json.parse(details));
        socket.send(Json.write(answer));
      }
    }

    @Override
    public void onFailure(WebSocket socket, Throwable cause, Response response) {
      socketEnded.countDown();
    }
  }
}
