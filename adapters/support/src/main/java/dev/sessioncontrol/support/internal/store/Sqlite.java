package dev.sessioncontrol.support.internal.store;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.Scan;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/**
 * A short, read-only look at a harness's database, as it is at one moment. A database that is
 * absent has no tables, and every query of it has no rows.
 *
 * <p>Open one for each look. A kept connection goes on showing a file that has been replaced, and
 * an unfinished read keeps the harness from trimming its write-ahead log.
 */
public final class Sqlite implements AutoCloseable {
  private static final long LONGEST_BUSY_WAIT_MILLIS = 3000;

  private final Path file;
  private final @Nullable Connection connection;
  private final Deadline deadline;
  private final Map<String, Set<String>> columnsByTable = new HashMap<>();

  private Sqlite(Path file, @Nullable Connection connection, Deadline deadline) {
    this.file = file;
    this.connection = connection;
    this.deadline = deadline;
  }

  /** Opens a database. It is never created. */
  public static Sqlite open(Path file, Deadline deadline) {
    return open(file, deadline, database -> true);
  }

  /** Does the same, and takes a database that is not set up yet for absent. The test may throw. */
  public static Sqlite open(Path file, Deadline deadline, Predicate<Sqlite> isSetUp) {
    Sqlite absent = new Sqlite(file, null, deadline);
    Optional<BasicFileAttributes> found = StoreFiles.stat(file);
    if (found.isEmpty()) {
      return absent;
    }
    // Opening a named pipe would block for ever.
    if (!found.get().isRegularFile()) {
      throw StoreErrors.unreadable(file, "it is not a regular file", null);
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setBusyTimeout(
        (int) Math.min(LONGEST_BUSY_WAIT_MILLIS, deadline.remaining().toMillis()));
    Sqlite database = absent;
    boolean handedOver = false;
    try {
      Connection connection = SqliteDriver.connect(file, config);
      database = new Sqlite(file, connection, deadline);
      connection.setAutoCommit(false);
      handedOver = isSetUp.test(database);
      return handedOver ? database : absent;
    } catch (SQLException e) {
      throw unreadable(file, e);
    } finally {
      if (!handedOver) {
        database.close();
      }
    }
  }

  /**
   * Returns the look that a scan keeps of a database, which the scan closes. The supplier opens it
   * with the scan's deadline.
   */
  public static Sqlite keptBy(Scan scan, Path file, Supplier<Sqlite> opener) {
    return scan.kept(Sqlite.class, file, opener);
  }

  public Path file() {
    return file;
  }

  /** A reading back must ask this, since having no rows does not prove a delete then. */
  public boolean isAbsent() {
    return connection == null;
  }

  /** Returns the columns of a table; none if there is no such table. */
  public Set<String> columns(String table) {
    String sql = "SELECT name FROM pragma_table_info(?)";
    return columnsByTable.computeIfAbsent(
        table, key -> Set.copyOf(list(row -> row.requireText("name"), sql, table)));
  }

  public boolean hasTable(String table) {
    return !columns(table).isEmpty();
  }

  public boolean hasAnyTable() {
    return exists("SELECT 1 FROM sqlite_master");
  }

  /** Returns the name of a column, or NULL if the table lacks it, for an expression. */
  public String columnOrNull(String table, String column) {
    return columns(table).contains(column) ? column : "NULL";
  }

  /** Returns the epoch milliseconds of the newest row that a page can want, for a WHERE. */
  public static long newestWanted(PageCollector page) {
    return page.newestWanted().map(Instant::toEpochMilli).orElse(Long.MAX_VALUE);
  }

  /** Returns those of the wanted columns that the table has, for a SELECT. */
  public String select(String table, List<String> wanted) {
    return wanted.stream().filter(columns(table)::contains).collect(joining(", "));
  }

  public List<SqlRow> query(String sql, Object... arguments) {
    return list(row -> row, sql, arguments);
  }

  /** Returns what a reader makes of each row of a query. */
  public <T> List<T> list(Function<SqlRow, T> reader, String sql, Object... arguments) {
    List<T> values = new ArrayList<>();
    scan(sql, List.of(arguments), row -> values.add(reader.apply(row)));
    return values;
  }

  public Optional<SqlRow> first(String sql, Object... arguments) {
    return query(sql + " LIMIT 1", arguments).stream().findFirst();
  }

  /** Returns whether a query has any row. */
  public boolean exists(String sql, Object... arguments) {
    return first(sql, arguments).isPresent();
  }

  /** Hands rows to a visitor for as long as it returns true, and returns whether it always did. */
  public boolean scan(String sql, List<?> arguments, Predicate<SqlRow> visitor) {
    if (connection == null) {
      return true;
    }
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arguments.size(); i++) {
        statement.setObject(i + 1, arguments.get(i));
      }
      try (ResultSet results = statement.executeQuery()) {
        String doing = "reading " + file;
        List<String> labels = labels(results.getMetaData());
        while (results.next()) {
          if (!visitor.test(row(results, labels))) {
            return false;
          }
          deadline.check(doing);
        }
        return true;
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
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      throw unreadable(file, e);
    }
  }

  private static SessionControlException unreadable(Path file, SQLException cause) {
    return StoreErrors.unreadable(file, SqliteErrors.why(file, cause), cause);
  }
}
