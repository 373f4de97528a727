package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.SqliteDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.sqlite.SQLiteConfig;

/**
 * Runs transactions on the registry's SQLite file. Each has its own connection and takes the write
 * lock, so processes can share the file, and one that is killed leaves all of its change or none.
 */
final class Database {
  private static final int FORMAT = 1;
  private static final List<String> SCHEMA =
      List.of(
          """
          CREATE TABLE sessions (
            id TEXT PRIMARY KEY, name TEXT NOT NULL, created_at TEXT NOT NULL, last_seen TEXT NOT NULL,
            status TEXT NOT NULL, origin TEXT NOT NULL, delegations INTEGER NOT NULL, harness TEXT,
            project TEXT, project_path TEXT, workdir TEXT, pid INTEGER, paused_at TEXT,
            pause_summary TEXT, tmux_socket TEXT, pane_id TEXT, pane_pid INTEGER)\
          """,
          """
          CREATE TABLE events (
            sequence INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, type TEXT NOT NULL,
            at TEXT NOT NULL, payload TEXT NOT NULL)\
          """,
          """
          CREATE TABLE launches (
            session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
            token_hash TEXT NOT NULL UNIQUE, attested INTEGER NOT NULL DEFAULT 0,
            reader_pid INTEGER, reader_start INTEGER)\
          """,
          """
          CREATE TABLE pane_keys (
            pane_key TEXT PRIMARY KEY, session TEXT NOT NULL REFERENCES launches ON DELETE CASCADE)\
          """,
          "PRAGMA user_version = " + FORMAT);

  private final SupervisorFolder folder;
  private final Duration timeout;
  // SQLite makes a waiter sleep and retry, which is slow and unfair among one process's threads.
  private final Lock turn = new ReentrantLock(true);
  private volatile boolean closed;

  Database(SupervisorFolder folder, Duration timeout) {
    this.folder = folder;
    this.timeout = timeout;
  }

  <T> T get(Function<Transaction, T> work) {
    Deadline.after(timeout).acquire(turn, "waiting for the registry");
    try {
      if (closed) {
        throw SupervisorErrors.closed();
      }
      return transact(folder.database(), work);
    } finally {
      turn.unlock();
    }
  }

  void run(Consumer<Transaction> work) {
    get(
        transaction -> {
          work.accept(transaction);
          return true;
        });
  }

  /** Returns every session, oldest first. */
  List<Registered> sessions() {
    return get(store -> store.sessions().all());
  }

  void close() {
    closed = true;
  }

  private <T> T transact(Path file, Function<Transaction, T> work) {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout((int) Math.min(Integer.MAX_VALUE, timeout.toMillis()));
    config.enforceForeignKeys(true);
    config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    // Closing the connection rolls back whatever was not committed.
    try (Connection connection = SqliteDriver.connect(file, config)) {
      Transaction transaction = new Transaction(file, connection);
      transaction.execute("BEGIN IMMEDIATE");
      checkFormat(file, transaction);
      T result = work.apply(transaction);
      transaction.execute("COMMIT");
      return result;
    } catch (SQLException e) {
      throw Transaction.failure(file, e);
    }
  }

  private static void checkFormat(Path file, Transaction transaction) {
    long format = transaction.number("PRAGMA user_version");
    if (format > FORMAT) {
      throw SupervisorErrors.unusable(
          file,
          "it has format "
              + format
              + ", and this release reads only format "
              + FORMAT
              + ". Upgrade session-control, or use another state folder",
          null);
    }
    if (format < FORMAT) {
      if (transaction.number("SELECT count(*) FROM sqlite_master") > 0) {
        throw SupervisorErrors.unusable(file, "it is another program's database", null);
      }
      SCHEMA.forEach(transaction::execute);
    }
  }
}
