package dev.sessioncontrol.support.internal.store;

import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Filter;
import java.util.logging.Logger;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteJDBCLoader;

/** Connects to SQLite files. {@link SqliteErrors} puts its failures into words. */
public final class SqliteDriver {
  private SqliteDriver() {}

  public static Connection connect(Path file, SQLiteConfig config) throws SQLException {
    loadLibrary();
    // Not through DriverManager, which cannot see a driver in a plug-in's class loader. As a URI,
    // so that a question mark in a folder's name is not taken for the start of options.
    return config.createConnection(url(file.toUri()));
  }

  /** Java makes the server of a UNC path the URI's host, and SQLite refuses a host. */
  static String url(URI file) {
    String server = file.getRawAuthority();
    return "jdbc:sqlite:" + (server == null ? file : "file:////" + server + file.getRawPath());
  }

  /**
   * Loads the native library, unless it is loaded. Left to itself the driver tries only once, and
   * tells why it failed only to its log, as stack traces on the console. So the log's failures are
   * caught for the time of the attempt, under the lock that the driver takes for it.
   */
  @SuppressWarnings("LockOnNonEnclosingClassLiteral")
  private static void loadLibrary() throws SQLException {
    synchronized (SQLiteJDBCLoader.class) {
      Logger log = Logger.getLogger(SQLiteJDBCLoader.class.getName());
      Filter hostsOwn = log.getFilter();
      List<Throwable> failures = new ArrayList<>();
      log.setFilter(entry -> entry.getThrown() == null || !failures.add(entry.getThrown()));
      try {
        SQLiteJDBCLoader.initialize();
      } catch (Exception | LinkageError e) {
        failures.add(e);
        throw new SQLException(
            NativeLibrary.whyNotLoaded("SQLite", "org.sqlite.tmpdir", failures.get(0)), e);
      } finally {
        log.setFilter(hostsOwn);
      }
    }
  }
}
