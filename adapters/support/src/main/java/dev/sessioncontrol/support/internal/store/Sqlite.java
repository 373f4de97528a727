package dev.sessioncontrol.support.internal.store;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.sqlite.SQLiteConfig;

/**
 * A short, read-only look at a harness's database, as it is at one moment.
 *
 * <p>Open one for each look. A kept connection goes on showing a file that has been replaced, and
 * an unfinished read keeps the harness from trimming its write-ahead log.
 */
public final class Sqlite implements AutoCloseable {
  private static final long LONGEST_BUSY_WAIT_MILLIS = 3000;

  private final Path file;
  private final Connection connection;
  private final Deadline deadline;

  private Sqlite(Path file, Connection connection, Deadline deadline) {
    this.file = file;
    this.connection = connection;
    this.deadline = deadline;
  }

  /** Opens a database, or returns nothing if there is no such file. It is never created. */
  public static Optional<Sqlite> open(Path file, Deadline deadline) {
    Optional<BasicFileAttributes> found = StoreFiles.stat(file);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    // Opening a named pipe would block for ever.
    if (!found.get().isRegularFile()) {
      throw StoreErrors.unreadable(file, "it is not a regular file", null);
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setBusyTimeout(
        (int) Math.min(LONGEST_BUSY_WAIT_MILLIS, deadline.remaining().toMillis()));
    Sqlite database;
    try {
      database = new Sqlite(file, SqliteDriver.connect(file, config), deadline);
    } catch (SQLException e) {
      throw unreadable(file, e);
    }
    try {
      database.connection.setAutoCommit(false);
      return Optional.of(database);
    } catch (SQLException e) {
      database.close();
      throw unreadable(file, e);
    }
  }

  /** Returns the columns of a table; none if there is no such table. */
  public Set<String> columns(String table) {
    return query("SELECT name FROM pragma_table_info(?)", table).stream()
        .map(row -> row.requireText("name"))
        .collect(toSet());
  }

  public boolean hasTable(String table) {
    return !columns(table).isEmpty();
  }

  /**
   * Returns the columns of the table of sessions; none if the database has no table at all yet. One
   * that has only others is of a layout that is not known, and must not be taken for empty.
   */
  public Set<String> sessionColumns(String table) {
    Set<String> columns = columns(table);
    if (columns.isEmpty() && exists("SELECT 1 FROM sqlite_master")) {
      throw StoreErrors.unreadable(file, "it has no table of sessions", null);
    }
    return columns;
  }

  /** Returns the epoch milliseconds of the newest row that a page can want, for a WHERE. */
  public static long newestWanted(PageCollector page) {
    return page.newestWanted().map(Instant::toEpochMilli).orElse(Long.MAX_VALUE);
  }

  /** Returns those of the wanted columns that the table has, for a SELECT. */
  public static String select(Set<String> columns, List<String> wanted) {
    return wanted.stream().filter(columns::contains).collect(joining(", "));
  }

  public List<SqlRow> query(String sql, Object... arguments) {
    List<SqlRow> rows = new ArrayList<>();
    scan(sql, List.of(arguments), rows::add);
    return rows;
  }

  /** Returns whether a query has any row. */
  public boolean exists(String sql, Object... arguments) {
    return !query(sql + " LIMIT 1", arguments).isEmpty();
  }

  /** Hands rows to a visitor for as long as it returns true. */
  public void scan(String sql, List<?> arguments, Predicate<SqlRow> visitor) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arguments.size(); i++) {
        statement.setObject(i + 1, arguments.get(i));
      }
      try (ResultSet results = statement.executeQuery()) {
        String doing = "reading " + file;
        List<String> labels = labels(results.getMetaData());
        while (results.next() && visitor.test(row(results, labels))) {
          deadline.check(doing);
        }
      }
    } catch (SQLException e) {
      throw unreadable(file, e);
    }
  }

  private static List<String> labels(ResultSetMetaData columns) throws SQLException {
    List<String> labels = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      labels.add(columns.getColumnLabel(i));
    }
    return labels;
  }

  private SqlRow row(ResultSet results, List<String> labels) throws SQLException {
    Map<String, Object> values = new HashMap<>();
    for (int i = 1; i <= labels.size(); i++) {
      Object value = results.getObject(i);
      if (value != null) {
        values.put(labels.get(i - 1), value);
      }
    }
    return new SqlRow(file, values);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw unreadable(file, e);
    }
  }

  private static SessionControlException unreadable(Path file, SQLException cause) {
    return StoreErrors.unreadable(file, SqliteErrors.why(file, cause), cause);
  }
}
