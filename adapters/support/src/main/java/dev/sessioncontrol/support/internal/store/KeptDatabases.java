package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.WarmPool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps read-only connections for a moment between looks, since opening one costs more than most
 * looks do. Such a look can serve a proof: it is a new transaction, and the connection is used
 * again only if the database's files are still the ones that it opened. Thread-safe.
 */
public final class KeptDatabases implements AutoCloseable {
  /**
   * Short, since a harness that exits cannot fold its write-ahead log into the database while a
   * connection is open.
   */
  private static final Duration IDLE_TIME = Duration.ofMillis(500);

  /**
   * What a database's files are. An open file's key is never given to another. The size and the
   * time tell a file that was overwritten in place, which SQLite itself may not notice.
   */
  private record Identity(
      Object key, long size, FileTime modified, Optional<Object> log, Optional<Object> logIndex) {
    /** Gives nothing on Windows, where files have no keys and an open one cannot be replaced. */
    static Optional<Identity> of(Path file) {
      return StoreFiles.stat(file)
          .filter(found -> found.fileKey() != null)
          .map(
              found ->
                  new Identity(
                      found.fileKey(),
                      found.size(),
                      found.lastModifiedTime(),
                      keyBeside(file, "-wal"),
                      keyBeside(file, "-shm")));
    }

    /** SQLite keeps its other files beside the one that a link leads to. */
    private static Optional<Object> keyBeside(Path file, String suffix) {
      Path real = Files.isSymbolicLink(file) ? Folders.real(file) : file;
      return StoreFiles.stat(real.resolveSibling(StoreFiles.name(real) + suffix))
          .map(BasicFileAttributes::fileKey);
    }
  }

  private record Spare(SqlConnection connection, Identity identity) {}

  /** The connections to one file that no look is using. */
  private static final class Spares implements WarmPool.Helper {
    private final Deque<Spare> idle = new ArrayDeque<>();
    private boolean closed;

    /** Stale ones are closed first, since a new connection would share their view of the log. */
    synchronized @Nullable Spare take(Identity now) {
      idle.removeIf(spare -> !spare.identity.equals(now) && discard(spare));
      return idle.poll();
    }

    synchronized void giveBack(Spare spare) {
      if (closed) {
        discard(spare);
      } else {
        idle.push(spare);
      }
    }

    @Override
    public boolean isUsable() {
      return true;
    }

    @Override
    public synchronized void close() {
      closed = true;
      idle.removeIf(Spares::discard);
    }

    private static boolean discard(Spare spare) {
      Log.closing(spare.connection);
      return true;
    }
  }

  private final WarmPool<Path, Spares> pool = new WarmPool<>(IDLE_TIME);

  /** Does as {@link Sqlite#open(Path, Deadline, Predicate)}. It works after {@link #close} too. */
  public Sqlite open(Path file, Deadline deadline, Predicate<Sqlite> isSetUp) {
    return Sqlite.open(file, deadline, isSetUp, this::borrow);
  }

  private Sqlite.Loan borrow(Path file, Deadline deadline) throws SQLException {
    Identity now = Identity.of(file).orElse(null);
    WarmPool<Path, Spares>.Lease lease = now == null ? null : leaseUnlessClosed(file);
    if (now == null || lease == null) {
      return Sqlite.Loan.once(file, deadline);
    }
    // A look that outlasts the idle time finds its spares closed, and so its connection is closed
    // too.
    try (lease) {
      Spares spares = lease.helper();
      Spare kept = spares.take(now);
      if (kept != null) {
        return new Sqlite.Loan(kept.connection, () -> spares.giveBack(kept));
      }
      Spare fresh = new Spare(SqlConnection.open(file, deadline), now);
      return new Sqlite.Loan(fresh.connection, () -> keepIfKnown(fresh, file, spares));
    }
  }

  /** Which files a connection has opened is known only if they were the same before and after. */
  private static void keepIfKnown(Spare fresh, Path file, Spares spares) {
    List<Identity> after = new ArrayList<>();
    StoreErrors.orReport(() -> Identity.of(file).ifPresent(after::add), unreadable -> {});
    if (after.contains(fresh.identity)) {
      spares.giveBack(fresh);
    } else {
      Log.closing(fresh.connection);
    }
  }

  /** A change that is cut short by closing is still read back. */
  private WarmPool<Path, Spares>.@Nullable Lease leaseUnlessClosed(Path file) {
    try {
      return pool.lease(file, Spares::new);
    } catch (SessionControlException closed) {
      return null;
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
