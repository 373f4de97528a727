package dev.sessioncontrol.it;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.cline.ClineAdapter;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import dev.sessioncontrol.support.internal.process.RpcProgram;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/**
 * A real Cline in a throw-away home, on the mock model. Starting it is slow, so {@link #create} and
 * {@link #addTurn} copy a session that it made once.
 */
final class RealCline implements SafetyFixture {

  private record Sample(
      String id, String home, String schema, JsonNode row, String manifest, String messages) {}

  private static Sample sample;

  final Lab lab;
  final Path program = Lab.installed("cline-3.0.76/bin/cline");
  final MockModel model = new MockModel();
  final Path data;
  final Path database;

  /** What the editor has been told, oldest first. */
  final List<JsonNode> updates = new CopyOnWriteArrayList<>();

  private final ChildProcesses children = new ChildProcesses();
  private RpcProgram editor;
  private RealTmux terminal;
  private int made;

  RealCline(Path folder) throws IOException {
    lab = new Lab(folder);
    lab.putFirstOnPath(program.getParent());
    data = lab.home.resolve(".cline/data");
    database = data.resolve("db/sessions.db");
    lab.environment.putAll(
        Map.of("CLINE_NO_AUTO_UPDATE", "1", "CLINE_TELEMETRY_DISABLED", "1", "E2E_TEST", "true"));
    // The usual port may be that of another home's hub.
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      lab.environment.put("CLINE_HUB_PORT", Integer.toString(free.getLocalPort()));
    }
    Files.writeString(
        Files.createDirectories(data.resolve("settings")).resolve("providers.json"),
        """
        {"version": 1, "lastUsedProvider": "openai-compatible", "providers": {"openai-compatible": {
          "settings": {"provider": "openai-compatible", "apiKey": "made-up", "model": "mock", "baseUrl": "%s/v1"},
          "updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual"}}}
        """
            .formatted(model.url()));
  }

  /** Sends a request as an editor would, to one agent that runs without a hub. */
  JsonNode call(String method, Map<String, Object> params) {
    Deadline deadline = Deadline.after(Duration.ofMinutes(2));
    if (editor == null) {
      Map<String, String> variables = new HashMap<>(lab.environment);
      variables.putAll(
          Map.of(
              "CLINE_SESSION_BACKEND_MODE",
              "local",
              "CLINE_PROVIDER",
              "openai-compatible",
              "CLINE_API_KEY",
              "made-up"));
      Command command =
          new Command(new Program(program, "cline"), List.of("--acp"), variables, lab.project);
      editor = RpcProgram.start(children, command, AcpAgent.DIALECT, new Editor(), deadline);
    }
    return editor.call(method, Lab.JSON.valueToTree(params), deadline);
  }

  SessionRef start() {
    JsonNode started =
        call("session/new", Map.of("cwd", lab.project.toString(), "mcpServers", List.of()));
    return SessionRef.of(HarnessId.CLINE, started.path("sessionId").asText());
  }

  void load(SessionRef ref) {
    call(
        "session/load",
        Map.of("sessionId", ref.id(), "cwd", lab.project.toString(), "mcpServers", List.of()));
  }

  void prompt(SessionRef ref, String text) {
    call(
        "session/prompt",
        Map.of("sessionId", ref.id(), "prompt", List.of(Map.of("type", "text", "text", text))));
  }

  void closeEditor() {
    editor.close();
    editor = null;
  }

  /** Runs a command in a terminal, after these assignments of variables. */
  void openTerminal(ResumeCommand command, String... variables) throws Exception {
    terminal = new RealTmux(lab);
    List<String> words =
        new ArrayList<>(List.of("new-session", "-d", "-x", "140", "-y", "50", "env"));
    words.addAll(List.of(variables));
    words.add(command.program());
    words.addAll(command.arguments());
    terminal.run(words.toArray(String[]::new)).succeeded();
  }

  void awaitShown(String text) throws Exception {
    try {
      Lab.await("Cline to show " + text, () -> screen().contains(text));
    } catch (AssertionError e) {
      throw new AssertionError(screen(), e);
    }
  }

  void enter(String text) throws Exception {
    terminal.run("send-keys", "-l", text).succeeded();
    awaitShown(text);
    press("Enter");
  }

  void press(String key) throws Exception {
    terminal.run("send-keys", key).succeeded();
  }

  private String screen() throws Exception {
    return terminal.run("capture-pane", "-p").out();
  }

  /** Returns each Cline that works in this home. A hub is no descendant of what started it. */
  List<ProcessHandle> processes() throws IOException {
    Optional<String> real = Optional.of(program.toRealPath().toString());
    return RunningProcess.all()
        .filter(process -> process.info().command().equals(real))
        .filter(
            process ->
                process.folder().filter(cwd -> Path.of(cwd).startsWith(lab.home)).isPresent())
        .map(RunningProcess::handle)
        .toList();
  }

  /** Cline rewrites its files in place after an answer, and last of all says that it is idle. */
  void awaitEndOfTurn(String answer) throws Exception {
    Lab.await(
        "the turn to be stored",
        () -> {
          for (Path messages : LiveFolder.filesHolding(data.resolve("sessions"), answer)) {
            Path manifest = messages.resolveSibling(messages.getParent().getFileName() + ".json");
            if (LiveFolder.contentOf(manifest).orElse("").contains("\"status\": \"idle\"")) {
              return true;
            }
          }
          return false;
        });
  }

  /** Ends the terminal, and the hub that it started. */
  void closeTerminal() throws Exception {
    terminal.close();
    terminal = null;
    Lab.await(
        "the hub to end",
        () -> processes().stream().filter(ProcessHandle::destroyForcibly).count() == 0);
  }

  Path file(SessionRef ref, String ending) {
    return data.resolve("sessions").resolve(ref.id()).resolve(ref.id() + ending);
  }

  private Sample sample() throws Exception {
    if (sample == null) {
      try (RealCline maker = new RealCline(lab.home.resolveSibling("sample"))) {
        SessionRef ref = maker.start();
        maker.prompt(ref, "hello");
        maker.closeEditor();
        String pairs =
            Lab.sql(
                    maker.database,
                    "SELECT group_concat(quote(name) || ',' || name) FROM"
                        + " pragma_table_info('sessions')")
                .get(0);
        sample =
            new Sample(
                ref.id(),
                maker.lab.home.toString(),
                Lab.sql(maker.database, "SELECT sql FROM sqlite_master WHERE name = 'sessions'")
                    .get(0),
                Lab.parse(
                    Lab.sql(maker.database, "SELECT json_object(" + pairs + ") FROM sessions")
                        .get(0)),
                Files.readString(maker.file(ref, ".json")),
                Files.readString(maker.file(ref, ".messages.json")));
      }
    }
    return sample;
  }

  @Override
  public SessionRef create(String title) throws Exception {
    return create("1772359200000_a-B" + ++made + "x", title);
  }

  SessionRef create(String id, String title) throws Exception {
    Sample from = sample();
    SessionRef ref = SessionRef.of(HarnessId.CLINE, id);
    Function<String, ObjectNode> copy =
        text ->
            (ObjectNode)
                Lab.parse(text.replace(from.id(), id).replace(from.home(), lab.home.toString()));
    ObjectNode manifest = copy.apply(from.manifest()).put("status", "completed");
    manifest.withObjectProperty("metadata").put("title", title);
    ObjectNode messages = copy.apply(from.messages());
    messages.putArray("messages");
    Files.createDirectories(file(ref, "").getParent());
    Files.writeString(file(ref, ".json"), manifest.toString());
    Files.writeString(file(ref, ".messages.json"), messages.toString());
    addTurn(ref, "hello", "ok");
    if (!Files.exists(database)) {
      Files.createFile(Files.createDirectories(database.getParent()).resolve("sessions.db"));
      Lab.sql(database, from.schema());
    }
    ObjectNode row = copy.apply(from.row().toString()).put("status", "completed");
    row.put("metadata_json", manifest.path("metadata").toString());
    String values =
        row.properties().stream()
            .map(column -> "?1 ->> '" + column.getKey() + "'")
            .collect(joining(","));
    Lab.sql(database, "INSERT INTO sessions SELECT " + values, row.toString());
    return ref;
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    JsonNode document = Lab.parse(Files.readString(file(ref, ".messages.json")));
    for (JsonNode message : Lab.parse(sample().messages()).path("messages")) {
      ObjectNode block = (ObjectNode) message.at("/content/0");
      String text = block.path("text").asText();
      block.put("text", text.equals("ok") ? answer : text.replace("hello", prompt));
      ((ArrayNode) document.path("messages"))
          .add(((ObjectNode) message).put("id", UUID.randomUUID().toString()));
    }
    Files.writeString(file(ref, ".messages.json"), document.toString());
  }

  @Override
  public HarnessAdapter adapter() {
    return new ClineAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(List.of(adapter)).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("CLINE_DATA_DIR", data.toString()));
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(data, data.resolveSibling("moved"));
    return true;
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.CLINE, "1000000000000_zzzzz");
  }

  private List<String> row(SessionRef ref) throws SQLException {
    return Files.exists(database)
        ? Lab.sql(database, "SELECT * FROM sessions WHERE session_id = ?", ref.id())
        : List.of();
  }

  @Override
  public Stored stored(SessionRef ref) throws SQLException {
    if (row(ref).isEmpty() && !Files.exists(file(ref, "").getParent())) {
      return Stored.ABSENT;
    }
    return Files.exists(file(ref, ".messages.json")) ? Stored.ACTIVE : Stored.TORN;
  }

  @Override
  public String fingerprint(SessionRef ref) throws Exception {
    StringBuilder all = new StringBuilder(row(ref).toString());
    for (Path file : List.of(file(ref, ".json"), file(ref, ".messages.json"))) {
      all.append(Files.exists(file) ? Files.readString(file) : "");
    }
    return all.toString();
  }

  @Override
  public void breakStore() throws IOException {
    Lab.corrupt(database);
  }

  @Override
  public boolean upgradeStore() throws SQLException {
    Lab.sql(database, "CREATE TABLE sessions_v2 (session_id TEXT)");
    return true;
  }

  @Override
  public void pin(SessionRef ref) throws SQLException {
    Lab.sql(
        database,
        "UPDATE sessions SET metadata_json = json_set(metadata_json, '$.pinned', json('true'))"
            + " WHERE session_id = ?",
        ref.id());
  }

  @Override
  public void startUsing(SessionRef ref) throws SQLException {
    Lab.sql(
        database,
        "UPDATE sessions SET status = 'running', pid = ?, updated_at = ? WHERE session_id = ?",
        ProcessHandle.current().pid(),
        Instant.now().toString(),
        ref.id());
  }

  @Override
  public void close() throws IOException {
    try (model;
        children) {
      if (terminal != null) {
        closeTerminal();
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  /** Keeps the updates, and allows each tool once. */
  private final class Editor implements RpcHandler {
    @Override
    public void onNotification(String method, JsonNode params) {
      updates.add(params.path("update"));
    }

    @Override
    public Optional<JsonNode> onRequest(String method, JsonNode params) {
      Object choice = Map.of("outcome", "selected", "optionId", params.at("/options/0/optionId"));
      return Optional.of(Lab.JSON.valueToTree(Map.of("outcome", choice)));
    }
  }
}
