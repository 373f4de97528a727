package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;

/** Reads both ends of one file after another into the same two buffers. Not thread-safe. */
final class FileEnds {
  private final ByteBuffer head;
  private final ByteBuffer tail;
  private boolean whole;

  FileEnds(int bytesAtEachEnd) {
    head = ByteBuffer.allocate(bytesAtEachEnd);
    tail = ByteBuffer.allocate(bytesAtEachEnd);
  }

  /** Reads a file as far as its attributes say that it goes, which saves a second look at it. */
  void read(Path path, BasicFileAttributes attributes) {
    if (!attributes.isRegularFile()) {
      throw StoreErrors.unreadable(path, "it is not a regular file", null);
    }
    long size = attributes.size();
    whole = size <= head.capacity();
    try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ)) {
      fill(head, file, 0, size);
      if (!whole) {
        fill(tail, file, size - tail.capacity(), size);
      }
    } catch (IOException e) {
      throw StoreErrors.unreadable(path, e);
    }
  }

  /** Returns the first bytes, which are good until the next read. */
  ByteBuffer head() {
    return head;
  }

  /** Returns the last bytes, which are good until the next read. They may overlap the head. */
  ByteBuffer tail() {
    return whole ? head : tail;
  }

  /** Returns whether the head is all of the file. */
  boolean isWhole() {
    return whole;
  }

  private static void fill(ByteBuffer buffer, FileChannel file, long start, long size)
      throws IOException {
    buffer.clear().limit((int) Math.min(buffer.capacity(), size - start));
    int count = 0;
    while (buffer.hasRemaining() && count >= 0) {
      count = file.read(buffer, start + buffer.position());
    }
    buffer.flip();
  }
}
