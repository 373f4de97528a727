package dev.sessioncontrol.opencode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** A server on loopback that stands in for {@code opencode serve}, with its store in memory. */
final class FakeOpenCode implements HarnessFixture {
  record Answer(int status, String type, String body) {
    static final Answer WEB_APP = new Answer(200, "text/html", "<!doctype html>");

    static Answer json(int status, Object body) {
      return new Answer(status, "application/json", body.toString());
    }
  }

  final Map<String, ObjectNode> sessions = new ConcurrentSkipListMap<>();
  final List<String> authorizations = new CopyOnWriteArrayList<>();

  /** Given the method and the path, may answer in the server's place. */
  volatile Function<String, Answer> override = request -> null;

  volatile String newestMessage = "[]";
  private volatile DoorFault fault;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  FakeOpenCode() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  LocalSessionControl.Builder builder() {
    return LocalSessionControl.builder()
        .environment(Map.of())
        .endpoint(
            HarnessId.OPENCODE, URI.create("http://127.0.0.1:" + server.getAddress().getPort()));
  }

  @Override
  public SessionControl open() {
    return builder().build();
  }

  @Override
  public SessionRef create(String title) {
    String id = "ses_" + (100 + sessions.size());
    add(id).put("title", title);
    add(id + "child").put("parentID", id);
    return SessionRef.of(HarnessId.OPENCODE, id);
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.OPENCODE, "ses_unknown");
  }

  @Override
  public Stored stored(SessionRef ref) {
    ObjectNode session = sessions.get(ref.id());
    if (sessions.containsKey(ref.id() + "child") != (session != null)) {
      return Stored.TORN;
    }
    return session == null
        ? Stored.ABSENT
        : session.at("/time/archived").asLong() == 0 ? Stored.ACTIVE : Stored.ARCHIVED;
  }

  @Override
  public String fingerprint(SessionRef ref) {
    return sessions.get(ref.id()) + " " + sessions.get(ref.id() + "child");
  }

  @Override
  public void breakStore() {
    override = request -> Answer.json(500, "{\"name\":\"UnknownError\"}");
  }

  @Override
  public Set<DoorFault> faults() {
    return EnumSet.allOf(DoorFault.class);
  }

  @Override
  public void misbehave(DoorFault fault) {
    this.fault = fault;
  }

  @Override
  public void behave() {
    fault = null;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private ObjectNode add(String id) {
    ObjectNode session = Json.object().put("id", id).put("directory", "/work");
    session.putObject("time").put("created", 1).put("updated", 2);
    sessions.put(id, session);
    return session;
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String request = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
      authorizations.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
      Answer answer = override.apply(request);
      if (answer == null) {
        answer =
            request.startsWith("GET") ? read(exchange.getRequestURI().getPath()) : change(exchange);
      }
      exchange.getResponseHeaders().set("Content-Type", answer.type());
      exchange.sendResponseHeaders(answer.status(), 0);
      exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Answer read(String path) {
    List<String> parts = List.of(path.split("/", -1));
    if (path.equals("/experimental/session")) {
      return Answer.json(200, List.copyOf(sessions.values()));
    }
    if (path.equals("/session/status")) {
      return Answer.json(200, "{}");
    }
    if (!sessions.containsKey(parts.get(2))) {
      return Answer.json(404, "{\"name\":\"NotFoundError\"}");
    }
    if (path.endsWith("/children")) {
      return Answer.json(
          200,
          sessions.values().stream()
              .filter(session -> session.path("parentID").asText().equals(parts.get(2)))
              .toList());
    }
    return Answer.json(200, path.endsWith("/message") ? newestMessage : sessions.get(parts.get(2)));
  }

  private Answer change(HttpExchange exchange) throws IOException, InterruptedException {
    DoorFault now = fault;
    String id = exchange.getRequestURI().getPath().substring("/session/".length());
    if (now == DoorFault.FLOODS) {
      exchange.sendResponseHeaders(200, 0);
      while (true) {
        exchange.getResponseBody().write(new byte[65536]);
      }
    }
    if (now == DoorFault.FAILS_HALFWAY) {
      sessions.remove(id + "child");
      return Answer.json(500, "{\"name\":\"UnknownError\"}");
    }
    if (now == null || now == DoorFault.LOSES_REPLY) {
      work(
          exchange.getRequestMethod(),
          id,
          Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
    }
    if (now == DoorFault.HANGS || now == DoorFault.LOSES_REPLY) {
      Thread.sleep(600_000);
    }
    return Answer.json(200, "true");
  }

  private void work(String method, String id, JsonNode body) {
    if (method.equals("DELETE")) {
      sessions.keySet().removeAll(Set.of(id, id + "child"));
    } else if (body.has("title")) {
      sessions.get(id).set("title", body.get("title"));
    } else {
      sessions.get(id).withObject("/time").set("archived", body.at("/time/archived"));
    }
  }
}
