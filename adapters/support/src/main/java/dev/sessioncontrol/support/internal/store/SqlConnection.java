package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.spi.Deadline;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;

/**
 * A read-only connection, with what it has learnt that makes a later look cheaper. Between two
 * looks it holds no transaction. Not thread-safe.
 */
final class SqlConnection implements Closeable {
  private static final long LONGEST_BUSY_WAIT_MILLIS = 3000;
  private static final int MOST_STATEMENTS = 32;

  /** A query that SQLite has compiled, and the names of its columns. */
  record Query(String sql, PreparedStatement statement, List<String> labels) {}

  private final SQLiteConnection connection;
  private final Map<String, Query> idleQueries = new HashMap<>();
  private final Map<String, Set<String>> columnsByTable = new HashMap<>();
  private long schemaVersion = -1;

  private SqlConnection(SQLiteConnection connection) {
    this.connection = connection;
  }

  static SqlConnection open(Path file, Deadline deadline) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setBusyTimeout(busyWait(deadline));
    return new SqlConnection(SqliteDriver.connect(file, config).unwrap(SQLiteConnection.class));
  }

  /** Begins a transaction, and forgets what was learnt of a schema that has changed since. */
  void beginLook(Deadline deadline) throws SQLException {
    connection.setBusyTimeout(busyWait(deadline));
    connection.setAutoCommit(false);
    Query query = take("PRAGMA schema_version");
    long version;
    try (ResultSet result = query.statement.executeQuery()) {
      version = result.getLong(1);
    }
    if (version != schemaVersion) {
      forgetSchema();
      schemaVersion = version;
    }
    giveBack(query);
  }

  void endLook() throws SQLException {
    connection.setAutoCommit(true);
  }

  /** Returns the columns of each table that has been asked for, for the look to add to. */
  Map<String, Set<String>> columnsByTable() {
    return columnsByTable;
  }

  /** Returns a query for the caller alone, since the reader of a row may run the same again. */
  Query take(String sql) throws SQLException {
    Query idle = idleQueries.remove(sql);
    return idle != null
        ? idle
        : new Query(sql, connection.prepareStatement(sql), new ArrayList<>());
  }

  /** Takes back a query whose results have been closed. */
  void giveBack(Query query) throws SQLException {
    query.statement.clearParameters();
    if (idleQueries.size() >= MOST_STATEMENTS
        || idleQueries.putIfAbsent(query.sql, query) != null) {
      query.statement.close();
    }
  }

  /** The driver closes the statements too, also those that were never given back. */
  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private void forgetSchema() throws SQLException {
    columnsByTable.clear();
    for (Query query : idleQueries.values()) {
      query.statement.close();
    }
    idleQueries.clear();
  }

  private static int busyWait(Deadline deadline) {
    return (int) Math.min(LONGEST_BUSY_WAIT_MILLIS, deadline.remaining().toMillis());
  }
}
