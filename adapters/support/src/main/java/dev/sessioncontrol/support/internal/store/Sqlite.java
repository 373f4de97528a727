package dev.sessioncontrol.support.internal.store;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.Scan;
import java.io.Closeable;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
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

/**
 * A short, read-only look at a harness's database, as it is at one moment. A database that is
 * absent has no tables, and every query of it has no rows.
 *
 * <p>Open one for each look, since an unfinished read keeps the harness from trimming its
 * write-ahead log. {@link KeptDatabases} makes that cheap.
 */
public final class Sqlite implements AutoCloseable {
  /** A connection for one look, and what becomes of it after a look in which nothing failed. */
  record Loan(SqlConnection connection, Closeable giveBack) {
    static Loan once(Path file, Deadline deadline) throws SQLException {
      SqlConnection connection = SqlConnection.open(file, deadline);
      return new Loan(connection, connection);
    }
  }

  /** Where a look gets its connection from. */
  interface Lender {
    Loan lend(Path file, Deadline deadline) throws SQLException;
  }

  private final Path file;
  private final @Nullable Loan loan;
  private final Deadline deadline;
  private boolean hasFailed;
  private boolean isClosed;

  private Sqlite(Path file, @Nullable Loan loan, Deadline deadline) {
    this.file = file;
    this.loan = loan;
    this.deadline = deadline;
  }

  /** Opens a database. It is never created. */
  public static Sqlite open(Path file, Deadline deadline) {
    return open(file, deadline, database -> true);
  }

  /** Does the same, and takes a database that is not set up yet for absent. The test may throw. */
  public static Sqlite open(Path file, Deadline deadline, Predicate<Sqlite> isSetUp) {
    return open(file, deadline, isSetUp, Loan::once);
  }

  static Sqlite open(Path file, Deadline deadline, Predicate<Sqlite> isSetUp, Lender lender) {
    Sqlite absent = new Sqlite(file, null, deadline);
    Optional<BasicFileAttributes> found = StoreFiles.stat(file);
    if (found.isEmpty()) {
      return absent;
    }
    // Opening a named pipe would block for ever.
    if (!found.get().isRegularFile()) {
      throw StoreErrors.unreadable(file, "it is not a regular file", null);
    }

    Sqlite database = absent;
    boolean handedOver = false;
    try {
      Loan loan = lender.lend(file, deadline);
      database = new Sqlite(file, loan, deadline);
      loan.connection.beginLook(deadline);
      handedOver = isSetUp.test(database);
      return handedOver ? database : absent;
    } catch (SQLException e) {
      database.hasFailed = true;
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
    return loan == null;
  }

  /** Returns the columns of a table; none if there is no such table. */
  public Set<String> columns(String table) {
    String sql = "SELECT name FROM pragma_table_info(?)";
    return loan == null
        ? Set.of()
        : connection(loan)
            .columnsByTable()
            .computeIfAbsent(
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
    if (loan == null) {
      return true;
    }
    try {
      SqlConnection.Query query = connection(loan).take(sql);
      for (int i = 0; i < arguments.size(); i++) {
        query.statement().setObject(i + 1, arguments.get(i));
      }
      boolean tookAll;
      try (ResultSet results = query.statement().executeQuery()) {
        tookAll = visit(results, query.labels(), visitor);
      }
      loan.connection.giveBack(query);
      return tookAll;
    } catch (SQLException e) {
      hasFailed = true;
      throw unreadable(file, e);
    } catch (RuntimeException e) {
      hasFailed = true;
      throw e;
    }
  }

  private boolean visit(ResultSet results, List<String> labels, Predicate<SqlRow> visitor)
      throws SQLException {
    if (labels.isEmpty()) {
      ResultSetMetaData columns = results.getMetaData();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        labels.add(columns.getColumnLabel(i));
      }
    }
    String doing = "reading " + file;
    while (results.next()) {
      if (!visitor.test(row(results, labels))) {
        return false;
      }
      deadline.check(doing);
    }
    return true;
  }

  /** Once this look is closed, its connection may be another thread's. */
  private SqlConnection connection(Loan lent) {
    if (isClosed) {
      throw StoreErrors.unreadable(file, "the look at it has ended", null);
    }
    return lent.connection;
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
    if (loan != null && !isClosed) {
      isClosed = true;
      Log.closing(hasFailed || !endsCleanly(loan.connection) ? loan.connection : loan.giveBack);
    }
  }

  private static boolean endsCleanly(SqlConnection connection) {
    try {
      connection.endLook();
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private static SessionControlException unreadable(Path file, SQLException cause) {
    return StoreErrors.unreadable(file, SqliteErrors.why(file, cause), cause);
  }
}
