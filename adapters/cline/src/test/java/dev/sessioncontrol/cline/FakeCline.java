package dev.sessioncontrol.cline;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeProgramFixture;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store in Cline's format, and a {@code cline} that deletes and renames in it. */
final class FakeCline implements FakeProgramFixture {

  private static final String STARTED = "2026-03-01T10:00:00.000Z";

  final Path data;
  final Path sessions;
  final Path database;
  final Map<String, String> environment = new HashMap<>();
  private final FakeProgram program;
  private int made;

  FakeCline(Path folder) throws IOException {
    data = folder.resolve(".cline/data");
    sessions = data.resolve("sessions");
    database = data.resolve("db/sessions.db");
    program = new FakeProgram(folder.resolve("bin/cline"), "3.0.76", FakeCline::act);
    environment.put("HOME", folder.toString());
    environment.put("PATH", folder.resolve("bin").toString());
  }

  static ObjectNode message(String role, String text) {
    ObjectNode message = Json.object().put("id", UUID.randomUUID().toString());
    message.put("role", role).put("ts", 1_772_359_200_000L);
    message.putArray("content").addObject().put("type", "text").put("text", text);
    return message;
  }

  static ObjectNode prompt(String text) {
    return message("user", "<user_input mode=\"act\">" + text + "</user_input>");
  }

  static ObjectNode answer(String text) {
    ObjectNode answer = message("assistant", text);
    answer.putObject("modelInfo").put("id", "mock");
    answer
        .putObject("metrics")
        .put("inputTokens", 100)
        .put("outputTokens", 7)
        .put("cacheReadTokens", 30)
        .put("cacheWriteTokens", 10)
        .put("cost", 0.25);
    return answer;
  }

  static String document(Object... messages) {
    return Stream.of(messages)
        .map(message -> message instanceof JsonNode node ? Json.write(node) : message.toString())
        .collect(joining(",\n    ", "{\n  \"version\": 1,\n  \"messages\": [\n    ", "\n  ]\n}\n"));
  }

  Path file(SessionRef ref, String ending) {
    return sessions.resolve(ref.id()).resolve(ref.id() + ending);
  }

  Path messages(SessionRef ref) {
    return file(ref, ".messages.json");
  }

  @Override
  public SessionRef create(String title) throws IOException {
    return create("1772359200000_a-B" + ++made + "x", title);
  }

  SessionRef create(String id, String title) throws IOException {
    SessionRef ref = SessionRef.of(HarnessId.CLINE, id);
    ObjectNode manifest = Json.object().put("version", 1).put("session_id", id);
    manifest.put("started_at", STARTED).put("cwd", "/my work/日本").put("model", "mock");
    manifest
        .put("messages_path", messages(ref).toString())
        .putObject("metadata")
        .put("title", title);
    Files.createDirectories(sessions.resolve(id));
    Files.writeString(file(ref, ".json"), Json.write(manifest));
    Files.writeString(messages(ref), document(prompt("hello"), answer("ok")));
    insert(id, null, Json.write(manifest.path("metadata")), messages(ref));
    return ref;
  }

  /** Adds a subagent whose messages are in this file. */
  void addSubagent(SessionRef parent, Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, document(message("user", "task"), answer("done")));
    insert(parent.id() + "__agent_1", parent.id(), "{}", file);
  }

  private void insert(String id, @Nullable String parent, String metadata, Path messages)
      throws IOException {
    Files.createDirectories(database.getParent());
    Sql.run(
        database,
        """
        CREATE TABLE IF NOT EXISTS sessions (session_id TEXT PRIMARY KEY, pid INTEGER, status TEXT,
          started_at TEXT, updated_at TEXT, cwd TEXT, model TEXT, prompt TEXT, metadata_json TEXT,
          messages_path TEXT, parent_session_id TEXT, is_subagent INTEGER)
        """);
    Sql.run(
        database,
        "INSERT INTO sessions VALUES (?, 0, 'completed', ?, ?, '/my work/日本', 'mock', ?, ?, ?, ?,"
            + " ?)",
        id,
        STARTED,
        STARTED,
        "<user_input mode=\"act\">hello</user_input>",
        metadata,
        messages.toString(),
        parent,
        parent == null ? 0 : 1);
  }

  void set(SessionRef ref, String column, Object value) {
    Sql.run(
        database, "UPDATE sessions SET " + column + " = ? WHERE session_id = ?", value, ref.id());
  }

  private List<String> row(SessionRef ref) {
    return Files.exists(database)
        ? Sql.run(database, "SELECT * FROM sessions WHERE session_id = ?", ref.id())
        : List.of();
  }

  @Override
  public HarnessAdapter adapter() {
    return new ClineAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return LocalSessionControl.builder().environment(environment).adapters(adapter).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(
        Map.of("CLINE_DATA_DIR", data.toString()),
        Map.of("CLINE_DIR", data.getParent().toString()),
        Map.of(
            "CLINE_SESSION_DATA_DIR",
            sessions.toString(),
            "CLINE_DB_DATA_DIR",
            database.getParent().toString()));
  }

  @Override
  public boolean upgradeStore() {
    Sql.run(database, "CREATE TABLE sessions_v2 (session_id TEXT)");
    return true;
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

  @Override
  public Stored stored(SessionRef ref) {
    if (row(ref).isEmpty() && !Files.exists(sessions.resolve(ref.id()))) {
      return Stored.ABSENT;
    }
    return Files.exists(messages(ref)) ? Stored.ACTIVE : Stored.TORN;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    StringBuilder all = new StringBuilder(row(ref).toString());
    for (Path file : List.of(file(ref, ".json"), messages(ref))) {
      all.append(Files.exists(file) ? Files.readString(file) : "");
    }
    return all.toString();
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    JsonNode document = Json.parse(Files.readString(messages(ref)));
    ((ArrayNode) document.path("messages")).add(prompt(prompt)).add(answer(answer));
    Files.writeString(messages(ref), Json.write(document));
  }

  @Override
  public void pin(SessionRef ref) {
    Sql.run(
        database,
        "UPDATE sessions SET metadata_json = json_set(metadata_json, '$.pinned', json('true'))"
            + " WHERE session_id = ?",
        ref.id());
  }

  @Override
  public void startUsing(SessionRef ref) {
    set(ref, "status", "running");
    set(ref, "pid", ProcessHandle.current().pid());
    set(ref, "updated_at", Instant.now().toString());
  }

  @Override
  public void breakStore() throws IOException {
    Files.writeString(database, "not a database ".repeat(100));
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  private static void act(FakeRun run) throws Exception {
    String id = run.arguments().get(2).substring("--session-id=".length());
    Path database = Path.of(run.environment().get("CLINE_DB_DATA_DIR"), "sessions.db");
    Path folder = Path.of(run.environment().get("CLINE_SESSION_DATA_DIR"), id);
    FakeRun.Step half =
        () -> {
          Sql.run(database, "DELETE FROM sessions WHERE ? IN (session_id, parent_session_id)", id);
          Files.deleteIfExists(folder.resolve(id + ".messages.json"));
        };
    FakeRun.Step delete =
        () -> {
          half.take();
          FileTrees.delete(folder);
        };
    boolean done =
        run.arguments().get(1).equals("delete")
            ? run.change(delete, half)
            : run.change(() -> rename(folder.resolve(id + ".json"), run.lastArgument()), () -> {});
    if (!done) {
      run.fail(1, "disk on fire");
    }
  }

  private static void rename(Path file, String option) throws IOException {
    JsonNode manifest = Json.parse(Files.readString(file));
    ((ObjectNode) manifest.path("metadata")).put("title", option.substring("--title=".length()));
    Files.writeString(file, Json.write(manifest));
  }
}
