package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.acp.AcpAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.sqlite.SQLiteConfig;

/** The real goose behind the generic adapter. Its own commands and database tell what it holds. */
final class GooseOverAcp implements SafetyFixture {
  static final HarnessId ID = HarnessId.of("goose-acp");

  final RealGoose goose;

  /** Keeps the files beside the empty database from coming and going, until it is filled. */
  private final Connection reader;

  GooseOverAcp(Path folder) throws IOException, SQLException {
    goose = new RealGoose(folder);
    // goose writes a log at each start, which the suite would take for a store that we created.
    goose.lab.environment.put("XDG_STATE_HOME", folder.resolveSibling("logs").toString());
    // It also makes its empty database as it starts, which no client can keep it from.
    try (SessionControl first = open()) {
      assertThat(first.list(SessionQuery.builder().build()).problems()).isEmpty();
    }
    reader = new SQLiteConfig().createConnection("jdbc:sqlite:" + goose.database);
    try (Statement query = reader.createStatement()) {
      query.execute("SELECT count(*) FROM sessions");
    }
  }

  @Override
  public AcpAdapter adapter() {
    return AcpAdapter.of(ID, List.of("goose", "acp"));
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return goose.open(adapter);
  }

  @Override
  public SessionRef create(String title) throws Exception {
    reader.close();
    return SessionRef.of(ID, goose.create(title).id());
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(ID, goose.unknown().id());
  }

  @Override
  public Stored stored(SessionRef ref) throws Exception {
    return goose.stored(ref);
  }

  @Override
  public String fingerprint(SessionRef ref) throws SQLException {
    return goose.fingerprint(ref);
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    goose.addTurn(ref, prompt, answer);
  }

  /** The protocol shows no sign of use. */
  @Override
  public void startUsing(SessionRef ref) {}

  @Override
  public boolean moveStoreAside() throws IOException {
    return goose.moveStoreAside();
  }

  /** The agent reads its own store, whatever the generation. */
  @Override
  public boolean upgradeStore() {
    return false;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return goose.homeVariables();
  }

  @Override
  public void breakStore() throws IOException {
    goose.breakStore();
  }

  @Override
  public void close() throws IOException {
    goose.close();
    try {
      reader.close();
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }
}
