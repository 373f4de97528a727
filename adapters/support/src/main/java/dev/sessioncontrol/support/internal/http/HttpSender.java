package dev.sessioncontrol.support.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.Call;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** Does the sending for {@link Http}, with OkHttp. Thread-safe. */
final class HttpSender implements AutoCloseable {
  private static final long LONGEST_BODY = 64L * 1024 * 1024;

  // A thread that is blocked on a socket ignores interrupts, so the caller's only waits.
  private final ExecutorService threads = DaemonThreads.pool("http");
  private final HttpClients clients = new HttpClients();
  private final Set<Call> inFlight = ConcurrentHashMap.newKeySet();
  private final Map<Boolean, OkHttpClient> clientsByLoopback = new ConcurrentHashMap<>();

  HttpReply send(Endpoint endpoint, HttpCall request, Deadline deadline) throws HttpFailure {
    String doing = "waiting for " + endpoint;
    AtomicBoolean sent = new AtomicBoolean();
    Call call;
    try {
      call =
          clientsByLoopback
              .computeIfAbsent(endpoint.isLoopback(), this::newClient)
              .newCall(toRequest(endpoint, request, sent));
    } catch (SessionControlException e) {
      throw new HttpFailure(e, false);
    }
    inFlight.add(call);
    SessionControlException why;
    try {
      deadline.check(doing);
      return deadline.await(threads.submit(() -> execute(call, request.parser())), doing);
    } catch (SessionControlException e) {
      why = e;
    } catch (ExecutionException | RejectedExecutionException e) {
      why = describe(endpoint, requireNonNullElse(e.getCause(), e), sent.get());
    } finally {
      call.cancel();
      inFlight.remove(call);
    }
    // Read after the cancel: a call that is not marked by now cannot leave any more.
    throw new HttpFailure(why, sent.get());
  }

  @Override
  public void close() {
    threads.shutdown();
    inFlight.forEach(Call::cancel);
    DaemonThreads.stop(threads);
    clientsByLoopback.values().forEach(client -> client.connectionPool().evictAll());
    clients.close();
  }

  private OkHttpClient newClient(boolean loopback) {
    return clients
        .newClient(loopback)
        .protocols(List.of(Protocol.HTTP_1_1))
        .addNetworkInterceptor(HttpSender::sendOnce)
        .build();
  }

  private static Response sendOnce(Interceptor.Chain chain) throws IOException {
    requireNonNull(chain.request().tag(AtomicBoolean.class)).set(true);
    // OkHttp repeats a request after a 503 with this header, even with its retries turned off.
    return chain.proceed(chain.request()).newBuilder().removeHeader("Retry-After").build();
  }

  private static Request toRequest(Endpoint endpoint, HttpCall call, AtomicBoolean sent) {
    Request.Builder request =
        new Request.Builder()
            .url(endpoint.url(call.path(), call.query()))
            .method(call.method(), bodyOf(call))
            .header("Accept", "application/json")
            // On a kept connection that the server has just closed, a request would count as lost.
            .header("Connection", "close")
            .tag(AtomicBoolean.class, sent);
    endpoint.authorization().ifPresent(value -> request.header("Authorization", value));
    call.headers().forEach(request::header);
    return request.build();
  }

  private static @Nullable RequestBody bodyOf(HttpCall call) {
    MediaType type = MediaType.get("application/json");
    StateFiles.Content content = call.content();
    if (content == null) {
      JsonNode json = call.body();
      return json == null ? null : RequestBody.create(Json.write(json).getBytes(UTF_8), type);
    }
    return new RequestBody() {
      @Override
      public MediaType contentType() {
        return type;
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        content.writeTo(sink.outputStream());
      }
    };
  }

  private static HttpReply execute(Call call, HttpCall.@Nullable AnswerParser parser)
      throws IOException {
    try (Response response = call.execute()) {
      BufferedSource body = response.body().source();
      if (parser != null && response.isSuccessful()) {
        return new HttpReply(
            response.code(), response.headers(), () -> parser.parse(body.inputStream()));
      }
      if (body.request(LONGEST_BODY + 1)) {
        call.cancel();
        throw new TooLong();
      }
      return new HttpReply(response.code(), response.headers(), () -> Json.parse(body.readUtf8()));
    }
  }

  private SessionControlException describe(Endpoint endpoint, Throwable cause, boolean sent) {
    if (threads.isShutdown()) {
      return Checks.closedMeanwhile();
    }
    if (cause instanceof TooLong) {
      return SessionControlException.of(
          Reason.DOOR_FAILED,
          "The answer of " + endpoint + " is over " + (LONGEST_BODY >> 20) + " MiB.");
    }
    return SessionControlException.of(
        Reason.UNREACHABLE,
        (sent ? "The link to " + endpoint + " broke" : "Cannot reach " + endpoint)
            + " ("
            + endpoint.excerpt(requireNonNullElse(cause.getMessage(), cause.toString()))
            + "). Check that the server is running there.");
  }

  private static final class TooLong extends IOException {
    private static final long serialVersionUID = 1L;
  }
}
