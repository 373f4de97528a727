package dev.sessioncontrol.openclaw.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.jspecify.annotations.Nullable;

/** One WebSocket to a gateway: its handshake, and answers matched to requests. Thread-safe. */
final class GatewaySocket implements WarmPool.Helper {
  private static final String CONNECT = "connect";
  private static final int OLDEST_PROTOCOL = 3;
  private static final int NEWEST_PROTOCOL = 4;

  private final GatewayAddress address;
  private final CompletableFuture<WebSocket> link = new CompletableFuture<>();
  private final CompletableFuture<Hello> hello = new CompletableFuture<>();
  private final Map<String, CompletableFuture<JsonNode>> unanswered = new HashMap<>();
  private long lastId;
  private @Nullable SessionControlException endedBy;

  private GatewaySocket(GatewayAddress address) {
    this.address = address;
  }

  /** Starts to connect, and returns at once. */
  static GatewaySocket open(OkHttpClient client, GatewayAddress address) {
    GatewaySocket socket = new GatewaySocket(address);
    Request upgrade = new Request.Builder().url(address.url()).build();
    socket.link.complete(client.newWebSocket(upgrade, socket.new Listener()));
    return socket;
  }

  /** Waits until the gateway has let us in. */
  Hello hello(Deadline deadline) {
    return await(hello, CONNECT, deadline);
  }

  /**
   * Queues a request, and returns its answer to come.
   *
   * @throws SessionControlException if the request certainly did not leave
   */
  synchronized Future<JsonNode> send(GatewayCall call) {
    if (endedBy != null) {
      throw anew(endedBy);
    }
    String id = Long.toString(++lastId);
    if (!link.join().send(frame(id, call))) {
      throw broken("it takes no more requests");
    }
    CompletableFuture<JsonNode> answer = new CompletableFuture<>();
    unanswered.put(id, answer);
    return answer;
  }

  <T> T await(Future<T> answer, String method, Deadline deadline) {
    try {
      return deadline.await(
          answer, "waiting for the gateway at " + address + " to answer " + method);
    } catch (ExecutionException e) {
      throw anew((SessionControlException) requireNonNull(e.getCause()));
    }
  }

  @Override
  public synchronized boolean isUsable() {
    return endedBy == null;
  }

  @Override
  public void close() {
    end(
        SessionControlException.of(
            Reason.CANCELLED,
            "The link to the gateway at "
                + address
                + " was ended, by a close or by another call's timeout."));
  }

  private synchronized void end(SessionControlException why) {
    if (endedBy == null) {
      endedBy = why;
      link.join().cancel();
      hello.completeExceptionally(why);
      unanswered.values().forEach(answer -> answer.completeExceptionally(why));
      unanswered.clear();
    }
  }

  private synchronized void answered(JsonNode answer) {
    String id = answer.path("id").asText();
    if (!id.equals(CONNECT)) {
      Optional.ofNullable(unanswered.remove(id)).ifPresent(waiting -> waiting.complete(answer));
    } else if (answer.path("ok").asBoolean()) {
      hello.complete(Hello.of(answer.path("payload")));
    } else {
      end(Refusals.describe(address, CONNECT, answer.path("error"), Reason.DOOR_FAILED));
    }
  }

  private GatewayCall connectCall() {
    ObjectNode params =
        Json.object()
            .put("minProtocol", OLDEST_PROTOCOL)
            .put("maxProtocol", NEWEST_PROTOCOL)
            .put("role", "operator");
    // The gateway knows a closed list of ids and modes, so only the display name can be ours.
    params
        .putObject("client")
        .put("id", "cli")
        .put("mode", "cli")
        .put("displayName", "session-control")
        .put("version", "1")
        .put("platform", "java");
    params.putArray("scopes").add("operator.admin");
    address
        .secretAs("token", "password")
        .forEach((kind, secret) -> params.putObject("auth").put(kind, secret));
    return new GatewayCall(CONNECT, params);
  }

  private static String frame(String id, GatewayCall call) {
    return Json.write(
        Json.object()
            .put("type", "req")
            .put("id", id)
            .put("method", call.method())
            .set("params", call.params()));
  }

  private SessionControlException broken(String cause) {
    return SessionControlException.of(
        Reason.UNREACHABLE,
        (hello.isDone()
                ? "The link to the gateway at " + address + " broke"
                : "Cannot reach a gateway at " + address)
            + " ("
            + address.endpoint().excerpt(cause)
            + "). Check that `openclaw gateway` is running there.");
  }

  /** One end is told to many callers, each of which gets a stack trace of its own. */
  private static SessionControlException anew(SessionControlException shared) {
    return SessionControlException.of(shared.reason(), shared.getMessage());
  }

  private final class Listener extends WebSocketListener {
    @Override
    public void onMessage(WebSocket webSocket, String text) {
      JsonNode frame = Json.parse(text);
      if (frame.path("type").asText().equals("res")) {
        answered(frame);
      } else if (frame.path("event").asText().equals("connect.challenge") && !hello.isDone()) {
        webSocket.send(frame(CONNECT, connectCall()));
      }
    }

    @Override
    public void onClosing(WebSocket webSocket, int code, String reason) {
      end(broken(("closed with code " + code + " " + reason).strip()));
    }

    @Override
    public void onFailure(WebSocket webSocket, Throwable cause, @Nullable Response response) {
      if (response != null && (response.code() == 401 || response.code() == 403)) {
        end(
            SessionControlException.of(
                Reason.UNAUTHORIZED,
                address
                    + " answered HTTP "
                    + response.code()
                    + " before any token was sent. Check what stands in front of the gateway."));
      } else {
        end(broken(requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())));
      }
    }
  }
}
