package dev.sessioncontrol.opencodeclient.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * The turns of the two engines, and a server that is not ready. The rest is tested through the
 * adapter and the runs.
 */
class AbstractOpenCodeClientTest {
  private static final String INFO = "{\"version\":\"2.2.5\",\"pid\":7}";
  private static final String BUSY =
      "{\"ses_1\":{\"type\":\"busy\"},\"ses_2\":{\"type\":\"idle\"}}";

  /** Keyed by the path, and then the folder's header if there is one. Others are answered 204. */
  private final Map<String, String> answers = new ConcurrentHashMap<>();

  /** Given first, whatever is asked for. */
  private final Queue<Map.Entry<Integer, String>> notReady = new ConcurrentLinkedQueue<>();

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Deadline deadline = Deadline.after(Duration.ofSeconds(60));
  @AutoClose private final Http http = new Http();
  private final HttpServer server;
  private final Client client;

  private static final class Client extends AbstractOpenCodeClient {
    Client(Http http, int port) {
      super(
          Product.OPENCODE,
          http,
          new Endpoint(URI.create("http://127.0.0.1:" + port), null),
          "test",
          Reason.DOOR_FAILED);
    }

    @Override
    protected String credentialsHint() {
      return "Log in.";
    }

    @Override
    protected String addressHint() {
      return "Look elsewhere.";
    }

    @Override
    protected SessionControlException laterServer(Version version) {
      return SessionControlException.of(Reason.NO_DOOR, version.toString());
    }
  }

  AbstractOpenCodeClientTest() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    client = new Client(http, server.getAddress().getPort());
    answers.put("/global/health", "{\"version\":\"1.19.5\"}");
    answers.put("/session/status work", "{}");
    answers.put("/session/ses_1/abort work", "true");
    answers.put("/api/session/active", "{\"data\":{}}");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String folder = exchange.getRequestHeaders().getFirst("x-opencode-directory");
      String request = exchange.getRequestURI().getPath() + (folder == null ? "" : " " + folder);
      requests.add(request);
      Map.Entry<Integer, String> early = notReady.poll();
      String body = early == null ? answers.get(request) : early.getValue();
      if (body == null) {
        exchange.sendResponseHeaders(204, -1);
      } else {
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(early == null ? 200 : early.getKey(), 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
      }
    }
  }

  private Stream<String> stops() {
    return requests.stream().filter(request -> request.contains("ses_1"));
  }

  @Test
  void onlyTheEngineThatRunsATurnIsToldToStopIt() {
    assertThat(client.abort("ses_1", "work", deadline)).isFalse();
    assertThat(stops()).isEmpty();

    answers.put("/session/status work", BUSY);
    assertThat(client.abort("ses_1", "work", deadline)).isTrue();
    assertThat(stops()).containsExactly("/session/ses_1/abort work");

    requests.clear();
    answers.put("/session/status work", "{}");
    answers.put("/api/session/active", "{\"data\":{\"ses_1\":{}}}");
    assertThat(client.abort("ses_1", "work", deadline)).isTrue();
    assertThat(stops()).containsExactly("/api/session/ses_1/interrupt");
  }

  @Test
  void aFolderWithAnEscapeIsAskedAboutInBothSpellings() {
    answers.put("/session/status a%2520b", "{}");
    answers.put("/session/status a%20b", BUSY);

    assertThat(client.busy("a%20b", deadline)).containsExactly("ses_1");
  }

  @Test
  void anOlderServerIsAskedOnceForItsVersionAndNeverAboutTheSecondEngine() {
    answers.put("/global/health", "{\"version\":\"1.19.4\"}");

    client.busy("work", deadline);
    client.abort("ses_1", "work", deadline);

    assertThat(requests)
        .containsOnlyOnce("/global/health")
        .noneMatch(path -> path.startsWith("/api/"));
  }

  @Test
  void aStatusOfAnotherShapeIsNotTakenForIdle() {
    answers.put("/session/status work", "[]");

    assertThatThrownBy(() -> client.busy("work", deadline))
        .hasMessageEndingWith("does not answer as OpenCode does. Look elsewhere.");
  }

  @Test
  void aServerThatIsStartingIsWaitedFor() {
    notReady.add(Map.entry(503, INFO));
    notReady.add(Map.entry(503, "{\"code\":\"service_starting\"}"));

    assertThat(client.read(OpenCodeRoutes.API_STATUS, deadline).has("data")).isTrue();
    assertThat(requests).hasSize(3);
  }

  @Test
  void aServerThatFailedToStartOrIsStoppingIsNotTakenForAnotherProgram() {
    notReady.add(Map.entry(500, INFO));
    notReady.add(Map.entry(503, "{\"code\":\"service_stopping\"}"));

    assertThatThrownBy(() -> client.read(OpenCodeRoutes.INFO_OF_VERSION_2, deadline))
        .hasMessage("OpenCode answered 500 service_failed.");
    assertThatThrownBy(() -> client.read(OpenCodeRoutes.API_STATUS, deadline))
        .hasMessage("OpenCode answered 503 service_stopping.");
  }

  @Test
  void anotherProgramThatIsUnavailableIsNotWaitedFor() {
    notReady.add(Map.entry(503, "{}"));

    assertThatThrownBy(() -> client.read(OpenCodeRoutes.API_STATUS, deadline))
        .hasMessageContaining("does not answer as OpenCode does");
  }
}
