package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.goose.GooseAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.StreamSupport;

/** A real goose in a throw-away home, on the mock model. */
public final class RealGoose implements SafetyFixture {
  static final String VERSION = "1.52.0";

  public final Lab lab;
  final Path program = Lab.installed("goose-" + VERSION + "/bin/goose");
  final MockModel model = new MockModel();
  public final Path database;

  public RealGoose(Path folder) throws IOException {
    lab = new Lab(folder);
    lab.putFirstOnPath(program.getParent());
    lab.environment.putAll(
        Map.of(
            "GOOSE_PROVIDER", "openai",
            "GOOSE_MODEL", "mock",
            "OPENAI_HOST", model.url(),
            "OPENAI_API_KEY", "made-up",
            "GOOSE_DISABLE_KEYRING", "1",
            "GOOSE_TELEMETRY_ENABLED", "false"));
    database = lab.home.resolve(".local/share/goose/sessions/sessions.db");
  }

  /** Has goose run one turn, with the prompt "hello", in a new session. */
  @Override
  public SessionRef create(String title) throws Exception {
    lab.run(program, "run", "--name=" + title, "--text", "hello").succeeded();
    return SessionRef.of(HarnessId.GOOSE, ownRow("name", title).orElseThrow().path("id").asText());
  }

  /** Returns the row of goose's own listing that has this value in a field. */
  Optional<JsonNode> ownRow(String field, String value) throws Exception {
    JsonNode rows = lab.run(program, "session", "list", "--format", "json").succeeded().json();
    return StreamSupport.stream(rows.spliterator(), false)
        .filter(row -> row.path(field).asText().equals(value))
        .findAny();
  }

  @Override
  public HarnessAdapter adapter() {
    return new GooseAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(adapter).build();
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.GOOSE, "20200101_1");
  }

  @Override
  public Stored stored(SessionRef ref) throws Exception {
    return ownRow("id", ref.id())
        .map(row -> row.hasNonNull("archived_at") ? Stored.ARCHIVED : Stored.ACTIVE)
        .orElse(Stored.ABSENT);
  }

  @Override
  public String fingerprint(SessionRef ref) throws SQLException {
    return Lab.sql(
            database,
            "SELECT * FROM sessions s JOIN messages m ON m.session_id = s.id WHERE s.id = ?",
            ref.id())
        .toString();
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    model.chatAnswer = answer;
    lab.run(program, "run", "--resume", "--session-id=" + ref.id(), "--text", prompt).succeeded();
  }

  /** goose leaves no sign. */
  @Override
  public void startUsing(SessionRef ref) {}

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(database.getParent(), lab.home.resolve("aside"));
    return true;
  }

  @Override
  public boolean upgradeStore() throws SQLException {
    Lab.sql(database, "CREATE TABLE sessions_v2 (id TEXT)");
    return true;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("XDG_DATA_HOME", lab.home.resolve(".local/share").toString()));
  }

  @Override
  public void breakStore() throws IOException {
    Lab.corrupt(database);
  }

  @Override
  public void close() {
    model.close();
  }
}
