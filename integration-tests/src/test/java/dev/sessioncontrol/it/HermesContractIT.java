package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.SessionControlContract;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

class HermesContractIT extends SessionControlContract {
  @Override
  protected HarnessFixture newFixture(Path emptyFolder) throws IOException {
    return new InProfile(new RealHermes(emptyFolder));
  }

  /** Uses a profile, because the dashboard creates the root's store as soon as it is read. */
  private static final class InProfile implements HarnessFixture {
    private static final String NAME = "work";

    private final RealHermes hermes;
    private final Path home;
    private final Path database;
    private int created;

    InProfile(RealHermes hermes) {
      this.hermes = hermes;
      this.home = hermes.root.resolve("profiles").resolve(NAME);
      this.database = home.resolve("state.db");
    }

    @Override
    public SessionControl open() {
      try {
        // The first request makes the dashboard write its own files.
        hermes.ownListing("default");
        return hermes.withDashboard().home(HarnessId.HERMES, home).build();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public SessionRef create(String title) throws Exception {
      String id = "20260315_092437_c9a6f" + created++;
      hermes.write(home, "add(sys.argv[2]); db.set_session_title(*sys.argv[2:])", id, title);
      return RealHermes.ref(id);
    }

    @Override
    public SessionRef unknown() {
      return RealHermes.ref("20260101_000000_000000");
    }

    @Override
    public Stored stored(SessionRef ref) throws Exception {
      if (hermes.ownListing(NAME).contains(ref.id())) {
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
    public void breakStore() throws IOException {
      Lab.corrupt(database);
    }

    @Override
    public void close() {
      hermes.close();
    }
  }
}
