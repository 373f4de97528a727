package dev.sessioncontrol.goose;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeProgramFixture;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A database in goose's format, and a {@code goose} that changes it over ACP. */
final class FakeGoose implements FakeProgramFixture {

  final Path home;
  final Path database;
  final Map<String, String> environment = new HashMap<>();

  /** SQL to run during the handshake, as another process might. */
  volatile String meanwhile = "SELECT 1";

  volatile boolean knowsExtensions = true;

  private final FakeProgram program;
  private int created;

  FakeGoose(Path folder) throws IOException {
    home = folder;
    database = folder.resolve(".local/share/goose/sessions/sessions.db");
    Path bin = folder.resolve("bin");
    environment.put("HOME", folder.toString());
    environment.put("PATH", bin.toString());
    program =
        new FakeProgram(
            bin.resolve("goose"),
            " 1.52.0",
            run -> run.serve(line -> answer(run, Json.parse(line))));
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.GOOSE, id);
  }

  /** Runs a statement, and returns the values of its rows. */
  List<String> sql(String sql, Object... arguments) {
    return Sql.run(database, sql, arguments);
  }

  void message(String id, String role, long time, String content, String metadata) {
    sql("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?)", id, role, content, time, metadata);
  }

  static String text(String text) {
    return "[" + Json.write(Json.object().put("type", "text").put("text", text)) + "]";
  }

  LocalSessionControl.Builder control() {
    return LocalSessionControl.builder().environment(environment);
  }

  @Override
  public HarnessAdapter adapter() {
    return new GooseAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return control().adapters(adapter).build();
  }

  @Override
  public SessionRef create(String title) throws IOException {
    Files.createDirectories(database.getParent());
    sql(
        """
        CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, name TEXT, description TEXT,
          session_type TEXT DEFAULT 'user', working_dir TEXT DEFAULT '/work',
          created_at TIMESTAMP DEFAULT '2026-03-01 10:00:00',
          updated_at TIMESTAMP DEFAULT '2026-03-01 11:00:00',
          archived_at TIMESTAMP, parent_session_id TEXT, model_config_json TEXT)
        """);
    sql(
        """
        CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT,
          role TEXT, content_json TEXT, created_timestamp INTEGER, metadata_json TEXT)
        """);
    String id = "20260301_" + ++created;
    sql("INSERT INTO sessions (id, name) VALUES (?, ?)", id, title);
    message(id, "user", 1, text("prompt"), null);
    return ref(id);
  }

  @Override
  public SessionRef unknown() {
    return ref("20260301_99");
  }

  @Override
  public Stored stored(SessionRef ref) {
    List<String> archived = sql("SELECT archived_at FROM sessions WHERE id = ?", ref.id());
    if (archived.isEmpty()
        != sql("SELECT 1 FROM messages WHERE session_id = ?", ref.id()).isEmpty()) {
      return Stored.TORN;
    }
    return archived.isEmpty()
        ? Stored.ABSENT
        : archived.get(0) == null ? Stored.ACTIVE : Stored.ARCHIVED;
  }

  @Override
  public String fingerprint(SessionRef ref) {
    return sql("SELECT * FROM sessions WHERE id = ?", ref.id())
        + " "
        + sql("SELECT * FROM messages WHERE session_id = ?", ref.id());
  }

  /** The turn falls in the second of the last change, so the row stays as it is. */
  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) {
    message(ref.id(), "user", 2, text(prompt), null);
    message(ref.id(), "assistant", 2, text(answer), null);
  }

  /** goose leaves no sign. */
  @Override
  public void startUsing(SessionRef ref) {}

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(database, database.resolveSibling("aside.db"));
    return true;
  }

  @Override
  public boolean upgradeStore() {
    sql("CREATE TABLE sessions_v2 (id TEXT)");
    return true;
  }

  @Override
  public List<Map<String, String>> homeVariables() throws IOException {
    Path root = Files.createDirectories(home.resolve("root"));
    Map<String, String> xdg = Map.of("XDG_DATA_HOME", home.resolve(".local/share").toString());
    return Links.tryToCreate(root.resolve("data"), home.resolve(".local/share/goose"))
        ? List.of(xdg, Map.of("GOOSE_PATH_ROOT", root.toString()))
        : List.of(xdg);
  }

  @Override
  public void breakStore() throws IOException {
    Files.writeString(database, "not a database ".repeat(100));
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  private String answer(FakeRun run, JsonNode request) throws Exception {
    String method = request.path("method").asText();
    String id = request.at("/params/sessionId").asText();
    String ok = "{\"id\":" + request.path("id") + ",\"result\":{}}";
    if (method.equals("initialize")) {
      sql(meanwhile);
      return ok;
    }
    if (method.startsWith("_") && !knowsExtensions) {
      return "{\"id\":2,\"error\":{\"code\":-32601}}";
    }
    boolean done =
        run.change(
            () -> apply(method, id, request.at("/params/title").asText()),
            () -> sql("DELETE FROM messages WHERE session_id = ?", id),
            () -> run.exit(0));
    return done ? ok : "{\"id\":2,\"error\":{\"code\":-32603,\"data\":\"disk full\"}}";
  }

  private void apply(String method, String id, String title) {
    switch (method.replace("_goose/unstable/", "")) {
      case "session/rename" -> sql("UPDATE sessions SET name = ? WHERE id = ?", title, id);
      case "session/archive" ->
          sql("UPDATE sessions SET archived_at = datetime() WHERE id = ?", id);
      case "session/unarchive" -> sql("UPDATE sessions SET archived_at = NULL WHERE id = ?", id);
      case "session/delete" -> {
        sql("DELETE FROM messages WHERE session_id = ?", id);
        sql("DELETE FROM sessions WHERE id = ?", id);
      }
      default -> throw new IllegalArgumentException(method);
    }
  }
}
