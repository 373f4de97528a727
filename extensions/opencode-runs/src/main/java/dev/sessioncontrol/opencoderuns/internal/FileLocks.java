package dev.sessioncontrol.opencoderuns.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;

/** Locks of the operating system, which end with their holder and so are never stale. */
final class FileLocks {
  private static final Duration POLL = Duration.ofMillis(25);

  private FileLocks() {}

  /**
   * Does the work while no other thread or process holds the lock file.
   *
   * <p>Closing any channel to a file drops all of the process's locks on it, so a thread that only
   * waits must not open the lock file. Threads queue on a byte of the gate file instead. That lock
   * is shared, and so holds up no other process, but the JVM lets only one channel have it.
   */
  static <T> T holding(Path gateFile, Path lockFile, Deadline deadline, Supplier<T> work)
      throws IOException {
    String doing = "waiting for another caller to release " + lockFile;
    try (FileChannel gate = FileChannel.open(gateFile, CREATE, READ, WRITE)) {
      while (!enter(gate, Integer.toUnsignedLong(StoreFiles.name(lockFile).hashCode()))) {
        deadline.pause(POLL, doing);
      }
      try (FileChannel lock = FileChannel.open(lockFile, CREATE, WRITE)) {
        while (lock.tryLock() == null) {
          deadline.pause(POLL, doing);
        }
        return work.get();
      }
    }
  }

  private static boolean enter(FileChannel gate, long position) throws IOException {
    try {
      return gate.tryLock(position, 1, true) != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }
}
