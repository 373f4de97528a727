package dev.sessioncontrol.kimi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeProgramFixture;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A store in Kimi Code's format, and a {@code kimi} that is an agent and a server for it. */
final class FakeKimi implements FakeProgramFixture {
  static final String TOKEN = "made-up-token";

  final Path home;
  final Map<String, String> environment = new HashMap<>();

  /** The route and body of each request to a server. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  /** Answers by the end of a route, which are given in place of doing anything. */
  final Map<String, String> answers = new ConcurrentHashMap<>();

  private final FakeProgram program;

  FakeKimi(Path folder) throws IOException {
    home = folder.resolve(".kimi-code");
    program = new FakeProgram(folder.resolve("bin/kimi"), "2.1.0", this::act);
    environment.put("HOME", folder.toString());
    environment.put("PATH", folder.resolve("bin").toString());
  }

  /** Returns a line of a log, from JSON with single quotes. */
  static String line(String json) {
    return json.replace('\'', '"') + "\n";
  }

  static String message(String origin, String text) {
    return line("{'type':'context.append_message','message':{'role':'user','id':'m','origin':%s,'content':[%s]}}")
        .formatted(origin.replace('\'', '"'), textPart(text));
  }

  static String prompt(String text) {
    return message("{'kind':'user'}", text);
  }

  static String event(String fields) {
    return line("{'type':'context.append_loop_event','event':{" + fields + "}}");
  }

  static String answer(String text) {
    return event("'type':'content.part','part':%s").formatted(textPart(text));
  }

  static String undo(int turns) {
    return line("{'type':'context.undo','count':" + turns + "}");
  }

  private static String textPart(String text) {
    return Json.write(Json.object().put("type", "text").put("text", text));
  }

  Path folder(SessionRef ref) {
    return home.resolve("sessions/wd_work_0123456789ab").resolve(ref.id());
  }

  Path log(SessionRef ref) {
    return folder(ref).resolve("agents/main/wire.jsonl");
  }

  void append(SessionRef ref, String... lines) throws IOException {
    Files.writeString(log(ref), String.join("", lines), StandardOpenOption.APPEND);
  }

  void edit(SessionRef ref, Consumer<ObjectNode> change) throws IOException {
    Path file = folder(ref).resolve("state.json");
    ObjectNode state = (ObjectNode) Json.parse(Files.readString(file));
    change.accept(state);
    Files.writeString(file, Json.write(state));
  }

  SessionRef createWith(String... lines) throws IOException {
    SessionRef ref = SessionRef.of(HarnessId.KIMI, "session_" + UUID.randomUUID());
    Files.createDirectories(log(ref).getParent());
    Files.writeString(log(ref), line("{'type':'metadata','protocol_version':'1.5'}"));
    append(ref, lines);
    Files.writeString(
        folder(ref).resolve("state.json"),
        line("{'id':'%s','version':2,'cwd':'/my work/日本','createdAt':%d,'updatedAt':1798624541017}")
            .formatted(ref.id(), Instant.now().toEpochMilli()));
    return ref;
  }

  @Override
  public SessionRef create(String title) throws IOException {
    SessionRef ref = createWith(prompt("prompt"), answer("ok"));
    edit(ref, state -> state.put("title", title));
    return ref;
  }

  @Override
  public HarnessAdapter adapter() {
    return new KimiAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return LocalSessionControl.builder().environment(environment).adapters(adapter).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("KIMI_CODE_HOME", home.toString()));
  }

  @Override
  public boolean upgradeStore() throws IOException {
    for (Path folder : StoreFiles.entries(folder(unknown()).getParent())) {
      edit(
          SessionRef.of(HarnessId.KIMI, StoreFiles.name(folder)), state -> state.put("version", 3));
    }
    return true;
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(home.resolve("sessions"), home.resolve("moved"));
    return true;
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(home.resolve("sessions"), "not a folder");
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.KIMI, "session_" + new UUID(0, 0));
  }

  @Override
  public Stored stored(SessionRef ref) {
    if (!Files.exists(log(ref))) {
      return Files.exists(folder(ref)) ? Stored.TORN : Stored.ABSENT;
    }
    return fingerprint(ref).contains("\"archived\":true") ? Stored.ARCHIVED : Stored.ACTIVE;
  }

  @Override
  public String fingerprint(SessionRef ref) {
    return StoreFiles.readSettings(folder(ref).resolve("state.json"))
        + StoreFiles.readSettings(log(ref));
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    append(ref, prompt(prompt), answer(answer));
    edit(ref, state -> state.put("updatedAt", state.path("updatedAt").asLong() + 1));
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    append(ref, line("{'type':'turn.prompt','time':" + Instant.now().toEpochMilli() + "}"));
    Files.writeString(
        Files.createDirectories(home.resolve("server/instances")).resolve("1.json"),
        line("{'pid':" + ProcessHandle.current().pid() + "}"));
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  private void act(FakeRun run) throws Exception {
    if (run.lastArgument().equals("acp")) {
      run.serve(line -> answerAsAgent(run, Json.parse(line)));
      return;
    }
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/api", exchange -> serve(run, exchange));
    BlockingQueue<Runnable> exchanges = new LinkedBlockingQueue<>();
    server.setExecutor(exchanges::add);
    server.start();
    try {
      run.print(
          "Kimi server: http://127.0.0.1:" + server.getAddress().getPort() + "/#token=" + TOKEN);
      // A step throws once the process has ended.
      while (true) {
        run.step(() -> {});
        Optional.ofNullable(exchanges.poll(20, TimeUnit.MILLISECONDS)).ifPresent(Runnable::run);
      }
    } finally {
      server.stop(0);
    }
  }

  private String answerAsAgent(FakeRun run, JsonNode request) throws Exception {
    SessionRef ref = SessionRef.of(HarnessId.KIMI, request.at("/params/sessionId").asText("none"));
    boolean done =
        request.path("method").asText().equals("initialize")
            || run.change(
                () -> FileTrees.delete(folder(ref)), () -> Files.deleteIfExists(log(ref)));
    return "{\"id\":"
        + request.path("id")
        + (done ? ",\"result\":{}}" : ",\"error\":{\"code\":-32603}}");
  }

  private void serve(FakeRun run, HttpExchange exchange) throws IOException {
    try (exchange) {
      String route = exchange.getRequestURI().getPath();
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      requests.add(route + " " + body);
      boolean isLetIn =
          ("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"));
      String answer =
          isLetIn
              ? answerAsServer(run, route.split("[/:]", -1), Json.parse(body))
              : "{'code':40101}";
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(line(answer).getBytes(UTF_8));
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private String answerAsServer(FakeRun run, String[] route, JsonNode body) throws Exception {
    String action = route[route.length - 1];
    if (answers.containsKey(action)) {
      return answers.get(action);
    }
    SessionRef ref = SessionRef.of(HarnessId.KIMI, body.at("/ids/0").asText(route[4]));
    if (action.equals("fork")) {
      SessionRef fork = createWith(Files.readString(log(ref)));
      edit(
          fork,
          state ->
              state
                  .put("title", body.path("title").asText("Fork"))
                  .put("isCustomTitle", body.has("title")));
      return "{'code':0,'data':{'id':'" + fork.id() + "'}}";
    }
    FakeRun.Step step =
        switch (action) {
          case "undo" -> () -> append(ref, undo(body.path("count").asInt()));
          case "profile" ->
              () ->
                  edit(
                      ref,
                      state -> state.put("titleKind", "custom").set("title", body.path("title")));
          default -> () -> edit(ref, state -> state.put("archived", action.equals("archive")));
        };
    return run.change(step, () -> {}) ? "{'code':0}" : "{'code':50001,'msg':'disk on fire'}";
  }
}
