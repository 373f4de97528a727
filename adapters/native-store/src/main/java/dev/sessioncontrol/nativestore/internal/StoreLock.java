package dev.sessioncontrol.nativestore.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;

/**
 * The right to change a store, against other threads and other processes. The system gives it up
 * when its holder dies.
 *
 * <p>POSIX drops a process's lock when any of its handles on the file is closed. So only the holder
 * of a second file, the gate, opens the real one. The JVM lets one thread at a time lock the gate,
 * across class loaders, and that needs no static state.
 */
final class StoreLock implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(2);

  private final Layout layout;
  private final FileChannel gate;
  private final FileChannel exclusive;

  private StoreLock(Layout layout, FileChannel gate, FileChannel exclusive) {
    this.layout = layout;
    this.gate = gate;
    this.exclusive = exclusive;
  }

  static StoreLock acquire(Layout layout, Deadline deadline) {
    try {
      Handover.createFolders(layout.workFolder());
      FileChannel gate = lock(layout.workFolder().resolve("gate"), true, deadline);
      try {
        return new StoreLock(
            layout, gate, lock(layout.workFolder().resolve("lock"), false, deadline));
      } catch (IOException | RuntimeException e) {
        gate.close();
        throw e;
      }
    } catch (IOException e) {
      throw WriteErrors.cannotWrite(layout, e, Effect.NONE);
    }
  }

  /** Replaces a file in one step, keeping whose it is and who may read it. */
  void replace(FileOperations files, Path file, List<String> lines) throws IOException {
    removeDraft(files);
    files.write(draft(), lines);
    if (Files.exists(file)) {
      Handover.inPlaceOf(file, draft());
    } else {
      Handover.toOwnerOf(layout.root(), draft());
    }
    files.move(draft(), file);
  }

  /** Removes what a writer that was killed may have left, which is a conversation's text. */
  void removeDraft(FileOperations files) throws IOException {
    if (Files.exists(draft())) {
      files.remove(draft());
    }
  }

  @Override
  public void close() {
    try (gate) {
      exclusive.close();
    } catch (IOException e) {
      throw WriteErrors.cannotWrite(layout, e, Effect.UNKNOWN);
    }
  }

  private Path draft() {
    return layout.workFolder().resolve("draft");
  }

  private static FileChannel lock(Path file, boolean shared, Deadline deadline) throws IOException {
    FileChannel channel = open(file);
    try {
      while (!tryLock(channel, shared)) {
        deadline.pause(POLL, "waiting for another writer of the native store");
      }
      return channel;
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Only a file that is made here is handed over: one that was there may be a link to anything. */
  private static FileChannel open(Path file) throws IOException {
    if (!Files.exists(file)) {
      try {
        Files.createFile(file);
        Handover.toOwnerOf(requireNonNull(file.getParent()), file);
      } catch (FileAlreadyExistsException e) {
        // Another writer made it just now.
      }
    }
    return FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }

  private static boolean tryLock(FileChannel channel, boolean shared) throws IOException {
    try {
      return channel.tryLock(0, Long.MAX_VALUE, shared) != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }
}
