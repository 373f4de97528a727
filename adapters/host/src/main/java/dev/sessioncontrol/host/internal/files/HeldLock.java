package dev.sessioncontrol.host.internal.files;

import dev.sessioncontrol.spi.Deadline;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A lock on a file, held against other threads and other processes. The system gives it up when its
 * holder dies, so it is never stale.
 *
 * <p>POSIX drops a process's lock when any of its handles on the file is closed, so a thread that
 * only waits must not open the file. Threads queue on a byte of a second file, the gate. That lock
 * is shared, and so holds up no other process, but the JVM lets only one channel have it, across
 * class loaders and with no static state.
 */
public record HeldLock(FileChannel gate, FileChannel exclusive) implements Closeable {
  /** Makes a file if it is absent, with the owner and permissions that it should have. */
  public interface FileMaker {
    void make(Path file) throws IOException;
  }

  private static final Duration POLL = Duration.ofMillis(2);

  /**
   * Waits for a lock. One gate can serve many lock files, since each name has a byte of its own.
   *
   * @param doing completes "Timed out while"
   */
  public static HeldLock acquire(
      Path gateFile, Path lockFile, FileMaker maker, String doing, Deadline deadline)
      throws IOException {
    long place = Integer.toUnsignedLong(String.valueOf(lockFile.getFileName()).hashCode());
    maker.make(gateFile);
    FileChannel gate = lock(gateFile, channel -> channel.tryLock(place, 1, true), doing, deadline);
    try {
      maker.make(lockFile);
      return new HeldLock(gate, lock(lockFile, FileChannel::tryLock, doing, deadline));
    } catch (IOException | RuntimeException e) {
      gate.close();
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    try (gate) {
      exclusive.close();
    }
  }

  private interface Try {
    @Nullable FileLock on(FileChannel channel) throws IOException;
  }

  private static FileChannel lock(Path file, Try attempt, String doing, Deadline deadline)
      throws IOException {
    FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
    try {
      while (!succeeds(attempt, channel)) {
        deadline.pause(POLL, doing);
      }
      return channel;
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  private static boolean succeeds(Try attempt, FileChannel channel) throws IOException {
    try {
      return attempt.on(channel) != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }
}
