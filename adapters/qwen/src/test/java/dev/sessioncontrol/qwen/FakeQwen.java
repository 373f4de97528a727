package dev.sessioncontrol.qwen;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A store in Qwen Code's format, and a {@code qwen} that changes it over ACP and over HTTP. */
final class FakeQwen implements FakeProgramFixture {
  final Path home;
  final Path work;
  final Path chats;
  final Map<String, String> environment = new HashMap<>();
  private final FakeProgram program;

  /** What happens while a door starts. */
  volatile FakeRun.Step onStart = () -> {};

  FakeQwen(Path folder) throws IOException {
    home = folder.resolve(".qwen");
    work = Files.createDirectories(folder.resolve("my work")).toRealPath();
    chats = chatsOf(home, work.toString());
    program = new FakeProgram(folder.resolve("bin/qwen"), "0.24.4", this::act);
    environment.put("HOME", folder.toString());
    environment.put("PATH", folder.resolve("bin").toString());
  }

  /** Returns JSON that is written with single quotes. */
  static ObjectNode json(String text) {
    return (ObjectNode) Json.parse(text.replace('\'', '"'));
  }

  static ObjectNode message(String type, String... texts) {
    ObjectNode record = Json.object().put("type", type);
    Stream.of(texts)
        .forEach(
            text -> record.withObject("/message").withArray("parts").addObject().put("text", text));
    return record;
  }

  static ObjectNode title(String title) {
    ObjectNode record = json("{'type':'system','subtype':'custom_title'}");
    record.putObject("systemPayload").put("customTitle", title);
    return record;
  }

  static ObjectNode call(int input, int output, int thoughts, int total) {
    return json(
        """
        {'type':'system','subtype':'ui_telemetry','systemPayload':{'uiEvent':{
          'event.name':'qwen-code.api_response','model':'m','cached_content_token_count':10,
          'input_token_count':%d,'output_token_count':%d,'thoughts_token_count':%d,
          'total_token_count':%d}}}
        """
            .formatted(input, output, thoughts, total));
  }

  Path file(SessionRef ref) {
    return chats.resolve(ref.id() + ".jsonl");
  }

  SessionRef create(ObjectNode... records) throws IOException {
    SessionRef ref = SessionRef.of(HarnessId.QWEN, UUID.randomUUID().toString());
    Files.createDirectories(chats);
    append(file(ref), records);
    return ref;
  }

  /** Adds records, each as the child of the one before unless it names its parent. */
  void append(Path file, ObjectNode... records) throws IOException {
    List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
    String parent =
        lines.isEmpty() ? null : Json.parse(lines.get(lines.size() - 1)).path("uuid").asText();
    for (ObjectNode fields : records) {
      ObjectNode record =
          Json.object()
              .put("uuid", UUID.randomUUID().toString())
              .put("parentUuid", parent)
              .put("sessionId", String.valueOf(file.getFileName()).replace(".jsonl", ""))
              .put("timestamp", "2026-03-01T10:00:00.000Z")
              .put("cwd", work.toString());
      parent = record.setAll(fields).path("uuid").asText();
      Files.writeString(
          file, Json.write(record) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  @Override
  public SessionRef create(String title) throws IOException {
    SessionRef ref =
        create(
            message("user", "prompt"),
            call(100, 20, 5, 120),
            message("assistant", "ok"),
            title(title));
    Files.writeString(chats.resolve(ref.id() + ".pr.json"), "{}");
    return ref;
  }

  @Override
  public HarnessAdapter adapter() {
    return new QwenAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return LocalSessionControl.builder().environment(environment).adapters(adapter).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(
        Map.of("QWEN_HOME", home.toString()), Map.of("QWEN_RUNTIME_DIR", home.toString()));
  }

  @Override
  public boolean upgradeStore() throws IOException {
    for (Path file : StoreFiles.filesBelow(chats).keySet()) {
      if (file.toString().endsWith(".jsonl")) {
        append(file, json("{'type':'system','subtype':'managed_session_header_v1'}"));
      }
    }
    return true;
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(home.resolve("projects"), home.resolve("moved"));
    return true;
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.QWEN, "00000000-0000-4000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) {
    List<Path> files = filesOf(chats, ref.id());
    if (files.isEmpty()) {
      return Stored.ABSENT;
    }
    if (files.contains(file(ref))) {
      return files.stream().allMatch(file -> chats.equals(file.getParent()))
          ? Stored.ACTIVE
          : Stored.TORN;
    }
    return files.stream().allMatch(file -> file.startsWith(chats.resolve("archive")))
        ? Stored.ARCHIVED
        : Stored.TORN;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    StringBuilder all = new StringBuilder();
    for (Path file : filesOf(chats, ref.id())) {
      all.append(file).append(Files.readString(file));
    }
    return all.toString();
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    append(file(ref), message("user", prompt), call(100, 20, 5, 120), message("assistant", answer));
  }

  @Override
  public void pin(SessionRef ref) throws IOException {
    Files.writeString(
        chats.resolveSibling("session-organization.v1.json"),
        Json.write(
            json("{'schemaVersion':1,'sessions':{'%s':{'pinnedAt':'now'}}}".formatted(ref.id()))));
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    register(ref, Instant.now());
  }

  void register(SessionRef ref, Instant started) throws IOException {
    long pid = ProcessHandle.current().pid();
    Files.writeString(
        Files.createDirectories(home.resolve("sessions")).resolve(pid + ".json"),
        Json.write(
            Json.object()
                .put("pid", pid)
                .put("sessionId", ref.id())
                .put("startedAt", started.toEpochMilli())
                .put("ipcToken", "made-up-token")));
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(home.resolve("projects"), "not a folder");
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  private static Path chatsOf(Path runtime, String cwd) {
    return runtime
        .resolve("projects")
        .resolve(cwd.replaceAll("[^a-zA-Z0-9]", "-"))
        .resolve("chats");
  }

  /** Returns a conversation's files, with its transcript last. */
  private static List<Path> filesOf(Path chats, String id) {
    return Stream.of(".pr.json", ".jsonl")
        .flatMap(
            ending ->
                Stream.of(chats, chats.resolve("archive"))
                    .map(folder -> folder.resolve(id + ending)))
        .filter(Files::exists)
        .toList();
  }

  private void act(FakeRun run) throws Exception {
    onStart.take();
    Path runtime = Path.of(run.environment().get("QWEN_RUNTIME_DIR"));
    if (run.arguments().contains("serve")) {
      serve(run, chatsOf(runtime, run.lastArgument()));
      return;
    }
    if (run.arguments().contains("--fork-session")) {
      fork(
          chatsOf(runtime, run.folder().toString()),
          run.arguments().get(run.arguments().indexOf("--resume") + 1));
    }
    run.serve(line -> answer(run, runtime, Json.parse(line)));
  }

  private static void fork(Path chats, String source) throws IOException {
    String id = UUID.randomUUID().toString();
    List<String> copies = new ArrayList<>();
    for (String line : Files.readAllLines(chats.resolve(source + ".jsonl"))) {
      ObjectNode record = ((ObjectNode) Json.parse(line)).put("sessionId", id);
      record.putObject("forkedFrom").put("sessionId", source);
      copies.add(Json.write(record));
    }
    Files.write(chats.resolve(id + ".jsonl"), copies);
  }

  private String answer(FakeRun run, Path runtime, JsonNode request) throws Exception {
    JsonNode params = request.path("params");
    List<Path> files =
        filesOf(chatsOf(runtime, params.path("cwd").asText()), params.path("sessionId").asText());
    boolean done =
        switch (request.path("method").asText()) {
          case "initialize" -> true;
          case "renameSession" ->
              run.change(
                  () -> append(files.get(files.size() - 1), title(params.path("title").asText())),
                  () -> {});
          default ->
              run.change(
                  () -> {
                    for (Path file : files) {
                      Files.delete(file);
                    }
                  },
                  () -> Files.delete(files.get(0)));
        };
    return "{\"id\":%s,\"result\":{\"success\":%s}}".formatted(request.path("id"), done);
  }

  private static void serve(FakeRun run, Path chats) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    // A run can be used by one thread only.
    BlockingQueue<HttpExchange> requests = new LinkedBlockingQueue<>();
    server.createContext("/sessions/", requests::add);
    server.start();
    try {
      run.print(
          "qwen serve listening on http://127.0.0.1:" + server.getAddress().getPort() + " ()");
      while (true) {
        HttpExchange request = requests.poll(100, TimeUnit.MILLISECONDS);
        run.step(() -> {});
        if (request != null) {
          move(run, request, chats);
        }
      }
    } finally {
      server.stop(0);
    }
  }

  private static void move(FakeRun run, HttpExchange exchange, Path chats) throws Exception {
    Path to =
        exchange.getRequestURI().getPath().endsWith("/archive") ? chats.resolve("archive") : chats;
    try (exchange) {
      String token = "Bearer " + run.environment().get("QWEN_SERVER_TOKEN");
      if (!token.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
        exchange.sendResponseHeaders(401, -1);
        return;
      }
      String id =
          Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
              .at("/sessionIds/0")
              .asText();
      List<Path> files = filesOf(chats, id);
      boolean done = run.change(() -> moveAll(files, to), () -> moveAll(files.subList(0, 1), to));
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange
          .getResponseBody()
          .write((done ? "{\"errors\":[]}" : "{\"errors\":[\"disk on fire\"]}").getBytes(UTF_8));
    }
  }

  private static void moveAll(List<Path> files, Path to) throws IOException {
    for (Path file : files) {
      Files.move(file, Files.createDirectories(to).resolve(file.getFileName()));
    }
  }
}
