package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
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

  @Override
  void close() throws IOException;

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
