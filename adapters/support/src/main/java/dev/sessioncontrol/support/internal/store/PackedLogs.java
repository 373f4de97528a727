package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.host.internal.files.FileStamp;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens logs that are packed with Zstandard, which can be read backwards only through a copy. It
 * keeps the copies of the last few for as long as their files stay the same, so that each page of a
 * transcript does not unpack its file again. Thread-safe: a copy has one reader at a time.
 */
public final class PackedLogs implements AutoCloseable {
  private record Stamp(Path file, FileStamp state) {}

  private final Map<Stamp, SeekableCopy> idle = new LinkedHashMap<>();
  private int room;

  private PackedLogs(int room) {
    this.room = room;
  }

  /** Returns one that must be closed. It has room for a fork and the logs that it goes back to. */
  public static PackedLogs keepingCopies() {
    return new PackedLogs(4);
  }

  /** Returns one for logs that are read once, which needs no closing. */
  public static PackedLogs keepingNothing() {
    return new PackedLogs(0);
  }

  /**
   * Opens a log.
   *
   * @param deadline gives that of the reading in hand. Every step obeys it, since one line of a
   *     small file can be gigabytes long
   */
  public JsonLines open(Path file, Supplier<Deadline> deadline) throws IOException {
    BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
    Stamp stamp = new Stamp(file, FileStamp.of(now));
    SeekableCopy kept = take(stamp);
    SeekableCopy copy = kept != null ? kept : SeekableCopy.of(file, now.size(), deadline.get());
    return new JsonLines(
        new Seekable() {
          private boolean isGivenBack;

          @Override
          public long size() {
            return copy.size();
          }

          @Override
          public int read(ByteBuffer into, long offset) throws IOException {
            if (isGivenBack) {
              throw new ClosedChannelException();
            }
            deadline.get().check("unpacking a transcript");
            return copy.read(into, offset);
          }

          @Override
          public boolean isOpen() {
            return !isGivenBack && copy.isOpen();
          }

          @Override
          public void close() {
            if (isOpen()) {
              isGivenBack = true;
              giveBack(stamp, copy);
            }
          }
        });
  }

  /** A copy that is being read is removed when its reader is closed. */
  @Override
  public synchronized void close() {
    room = 0;
    trim();
  }

  private synchronized @Nullable SeekableCopy take(Stamp stamp) {
    return idle.remove(stamp);
  }

  private synchronized void giveBack(Stamp stamp, SeekableCopy copy) {
    if (idle.putIfAbsent(stamp, copy) != null) {
      copy.close();
    }
    trim();
  }

  private void trim() {
    for (Iterator<SeekableCopy> oldest = idle.values().iterator(); idle.size() > room; ) {
      oldest.next().close();
      oldest.remove();
    }
  }
}
