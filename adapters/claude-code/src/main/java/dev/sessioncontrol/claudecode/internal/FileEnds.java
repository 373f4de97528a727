package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/** Reads both ends of one file after another into the same two buffers. Not thread-safe. */
final class FileEnds {
  private final ByteBuffer head;
  private final ByteBuffer tail;

  FileEnds(int bytesAtEachEnd) {
    head = ByteBuffer.allocate(bytesAtEachEnd);
    tail = ByteBuffer.allocate(bytesAtEachEnd);
  }

  /**
   * Returns the head and then, unless that is all of the file, the tail. They may overlap, and are
   * good until the next read. The file is read as far as its attributes say that it goes, which
   * saves a second look at it.
   */
  List<ByteBuffer> read(Path path, BasicFileAttributes attributes) {
    if (!attributes.isRegularFile()) {
      throw StoreErrors.unreadable(path, "it is not a regular file", null);
    }
    long size = attributes.size();

    try (FileChannel file = StoreFiles.openChannel(path)) {
      fill(head, file, 0, size);
      if (size <= head.capacity()) {
        return List.of(head);
      }
      fill(tail, file, size - tail.capacity(), size);
      return List.of(head, tail);
    } catch (IOException e) {
      throw StoreErrors.unreadable(path, e);
    }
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
