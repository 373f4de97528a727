package dev.sessioncontrol.opencode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.SafetyFixture;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server on loopback that stands in for {@code opencode serve}, with its store in memory. */
final class FakeOpenCode implements SafetyFixture {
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

  /** The messages of each session, oldest first. */
  final Map<String, List<JsonNode>> messages = new ConcurrentHashMap<>();

  private final Set<String> busy = ConcurrentHashMap.newKeySet();
  private final Path home;
  private volatile DoorFault fault;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private final FakeProgram program;

  private final HarnessAdapter adapter;

  /** What the server states. */
  volatile String version;

  FakeOpenCode(Path home) throws IOException {
    this(home, new OpenCodeAdapter());
  }

  FakeOpenCode(Path home, HarnessAdapter adapter) throws IOException {
    this.home = home;
    this.adapter = adapter;
    version = adapter.testedVersions().get(0);
    program = new FakeProgram(home.resolve(adapter.id().value()), version, run -> run.exit(1));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  /** Returns what a control, which also has Kilo, says of OpenCode. */
  static HarnessInfo infoOn(SessionControl control) {
    return control.harnesses().stream()
        .filter(info -> info.id().equals(HarnessId.OPENCODE))
        .findFirst()
        .orElseThrow();
  }

  LocalSessionControl.Builder builder() {
    return LocalSessionControl.builder()
        .environment(Map.of("HOME", home.toString(), "PATH", home.toString()))
        .endpoint(adapter.id(), url("127.0.0.1"));
  }

  URI url(String host) {
    return URI.create("http://" + host + ":" + server.getAddress().getPort());
  }

  @Override
  public HarnessAdapter adapter() {
    return adapter;
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return builder().adapters(adapter).build();
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) {
    addMessage(ref, "user", prompt);
    addMessage(ref, "assistant", answer).withObject("/info/time").put("completed", 4);
    ObjectNode time = sessions.get(ref.id()).withObject("/time");
    time.put("updated", time.path("updated").asLong() + 1);
  }

  ObjectNode addMessage(SessionRef ref, String role, String text) {
    List<JsonNode> all = messages.computeIfAbsent(ref.id(), id -> new CopyOnWriteArrayList<>());
    ObjectNode message = Json.object();
    message
        .putObject("info")
        .put("id", "msg_" + all.size())
        .put("role", role)
        .putObject("time")
        .put("created", 3);
    message.putArray("parts").addObject().put("type", "text").put("text", text);
    all.add(message);
    return message;
  }

  @Override
  public void pin(SessionRef ref) throws IOException {
    Files.writeString(
        Files.createDirectories(home.resolve(".local/state/" + adapter.id()))
            .resolve("session.json"),
        "{\"pinned\":[\"" + ref.id() + "\"]}");
  }

  @Override
  public void startUsing(SessionRef ref) {
    busy.add(ref.id());
  }

  @Override
  public boolean moveStoreAside() {
    return false;
  }

  @Override
  public boolean upgradeStore() {
    override =
        request ->
            request.equals("GET /api/info")
                ? Answer.json(200, "{\"version\":\"3.0.0\"}")
                : Answer.WEB_APP;
    return true;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of();
  }

  @Override
  public List<SessionMutation> throughOtherDoors(SessionVerb verb, SessionMutation mutation) {
    return List.of(mutation.toBuilder().baseUrl(url("localhost")).build());
  }

  @Override
  public SessionRef create(String title) {
    String id = "ses_" + (100 + sessions.size());
    add(id).put("title", title);
    add(id + "child").put("parentID", id);
    return SessionRef.of(adapter.id(), id);
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(adapter.id(), "ses_unknown");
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
    program.close();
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
        answer = request.startsWith("GET") ? read(exchange) : change(exchange);
      }
      exchange.getResponseHeaders().set("Content-Type", answer.type());
      exchange.sendResponseHeaders(answer.status(), answer.status() == 204 ? -1 : 0);
      exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Answer read(HttpExchange exchange) {
    String path = exchange.getRequestURI().getPath();
    if (path.equals("/global/health")) {
      return Answer.json(200, "{\"healthy\":true,\"version\":\"" + version + "\"}");
    }
    if (path.startsWith("/api/session/")) {
      return Answer.json(200, path.endsWith("/active") ? "{\"data\":{}}" : "{\"data\":[]}");
    }
    List<String> parts = List.of(path.split("/", -1));
    if (path.equals("/experimental/session")) {
      return Answer.json(200, List.copyOf(sessions.values()));
    }
    if (path.equals("/session/status")) {
      ObjectNode statuses = Json.object();
      busy.forEach(id -> statuses.putObject(id).put("type", "busy"));
      return Answer.json(200, statuses);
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
    if (path.endsWith("/message")) {
      return window(messages.getOrDefault(parts.get(2), List.of()), exchange);
    }
    return Answer.json(200, sessions.get(parts.get(2)));
  }

  private static Answer window(List<JsonNode> all, HttpExchange exchange) {
    int end = number(exchange, "before", all.size());
    int start = Math.max(0, end - number(exchange, "limit", end));
    if (start > 0) {
      exchange.getResponseHeaders().set("X-Next-Cursor", Integer.toString(start));
    }
    return Answer.json(200, all.subList(start, end));
  }

  private static int number(HttpExchange exchange, String name, int otherwise) {
    Matcher given = Pattern.compile(name + "=(\\d+)").matcher(exchange.getRequestURI().getQuery());
    return given.find() ? Integer.parseInt(given.group(1)) : otherwise;
  }

  private Answer change(HttpExchange exchange) throws IOException, InterruptedException {
    if (exchange.getRequestMethod().equals("POST")) {
      return Answer.json(200, add("ses_new").setAll((ObjectNode) body(exchange)));
    }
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
      work(exchange.getRequestMethod(), id, body(exchange));
    }
    if (now == DoorFault.HANGS || now == DoorFault.LOSES_REPLY) {
      Thread.sleep(600_000);
    }
    return Answer.json(200, "true");
  }

  private static JsonNode body(HttpExchange exchange) throws IOException {
    return Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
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
