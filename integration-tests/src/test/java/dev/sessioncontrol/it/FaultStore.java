package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import org.sqlite.SQLiteConfig;

/** A real store, as the fault run fills it, looks at it and gets in the way of changes to it. */
interface FaultStore extends AutoCloseable {
  Lab lab();

  HarnessId harness();

  /** Makes a conversation with some text, followed by a child if one is asked for and possible. */
  List<SessionRef> create(String title, boolean withChild) throws Exception;

  /** Looks at the store itself, not through the library. */
  HarnessFixture.Stored stored(SessionRef ref) throws Exception;

  /** Returns text that holds the title, and changes with anything else of the conversation. */
  String fingerprint(SessionRef ref) throws Exception;

  /** Returns a test, quick enough to poll, of whether a change to the conversation has begun. */
  Callable<Boolean> changeOf(SessionRef ref) throws Exception;

  /** Has another program add a turn. */
  void addTurn(SessionRef ref, String prompt) throws Exception;

  /** Keeps every writer out until the result is closed. */
  AutoCloseable lock() throws Exception;

  /**
   * Puts a copy in the place of the store's database, if it has one, as a restored backup would.
   */
  default void replaceDatabase() throws Exception {}

  @Override
  void close() throws IOException;

  static void replaceByCopy(Path database) throws SQLException, IOException {
    Path copy = Path.of(database + ".copy");
    try (Connection connection = new SQLiteConfig().createConnection("jdbc:sqlite:" + database);
        PreparedStatement statement = connection.prepareStatement("VACUUM INTO ?")) {
      statement.setString(1, copy.toString());
      statement.execute();
    }
    Files.deleteIfExists(Path.of(database + "-wal"));
    Files.deleteIfExists(Path.of(database + "-shm"));
    Files.move(copy, database, StandardCopyOption.REPLACE_EXISTING);
  }

  static AutoCloseable lockDatabase(Path database) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(30_000);
    Connection connection = config.createConnection("jdbc:sqlite:" + database);
    try (Statement statement = connection.createStatement()) {
      statement.execute("BEGIN IMMEDIATE");
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }
}
