package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.hermes.HermesAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A profile of the one dashboard, linked into the folder that the contract watches. */
final class HermesProfile implements SafetyFixture {
  private final RealHermes hermes;
  private final String name = UUID.randomUUID().toString();
  private final Path folder;
  private final Path home;
  private final Path database;
  private final Path backups;
  private final SessionControl editor;
  private int created;

  HermesProfile(RealHermes hermes, Path watched) throws IOException {
    this.hermes = hermes;
    this.folder = watched.resolve("profile");
    this.backups = watched.resolve("backups");
    this.editor = hermes.lab.control().adapters(new HermesAdapter()).build();
    this.home = Files.createDirectories(hermes.root.resolve("profiles")).resolve(name);
    this.database = home.resolve("state.db");
    Files.createSymbolicLink(home, folder);
  }

  @Override
  public HarnessAdapter adapter() {
    return new HermesAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    try {
      return hermes
          .withDashboard()
          .adapters(adapter)
          .home(HarnessId.HERMES, home)
          .backupFolder(backups)
          .build();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public SessionRef create(String title) throws Exception {
    String id = "20260315_092437_c9a6f" + created++;
    hermes.write(
        hermes.configure(folder),
        "add(sys.argv[2], 'acp'); db.set_session_title(*sys.argv[2:])",
        id,
        title);
    return RealHermes.ref(id);
  }

  @Override
  public SessionRef unknown() {
    return RealHermes.ref("20260101_000000_000000");
  }

  @Override
  public Stored stored(SessionRef ref) throws Exception {
    if (hermes.ownListing(name).contains(ref.id())) {
      return Stored.ACTIVE;
    }
    return Lab.sql(database, "SELECT 1 FROM sessions WHERE id = ?", ref.id()).isEmpty()
        ? Stored.ABSENT
        : Stored.ARCHIVED;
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
    hermes.write(
        folder,
        "db.append_message(sys.argv[2], 'user', sys.argv[3]); db.append_message(sys.argv[2],"
            + " 'assistant', sys.argv[4])",
        ref.id(),
        prompt,
        answer);
  }

  @Override
  public void startUsing(SessionRef ref) throws Exception {
    var unused =
        hermes.startEndlessTurn(editor.connect(SessionRef.of(HarnessId.HERMES, ref.id(), name)));
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(database, folder.resolve("aside.db"));
    return true;
  }

  @Override
  public boolean upgradeStore() throws SQLException {
    Lab.sql(database, "CREATE TABLE sessions_v2 (id TEXT)");
    return true;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("HERMES_HOME", home.toString()));
  }

  @Override
  public boolean remembers(SessionRef ref, String prompt) throws SQLException {
    return !Lab.sql(
            database,
            "SELECT 1 FROM messages WHERE session_id = ? AND content = ? AND active",
            ref.id(),
            prompt)
        .isEmpty();
  }

  @Override
  public void breakStore() throws IOException {
    Lab.corrupt(database);
  }

  @Override
  public void close() throws IOException {
    editor.close();
    Files.delete(home);
  }
}
