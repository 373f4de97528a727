package dev.sessioncontrol.support.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file of JSON lines, read from either end in memory that follows neither the file nor a line.
 * Only what was there at the opening is seen. Not thread-safe.
 */
public final class JsonLines implements Closeable {
  /**
   * The bytes of a line, from {@code start} up to {@code end}, with its line feed if it has one.
   */
  public record Line(long start, long end) {}

  private static final int BLOCK = 16 * 1024;

  private final FileChannel file;
  private final long size;
  private final ByteBuffer block = ByteBuffer.allocate(BLOCK).limit(0);
  private long blockStart;

  private JsonLines(FileChannel file) throws IOException {
    this.file = file;
    this.size = file.size();
  }

  public static JsonLines open(Path path) throws IOException {
    StoreFiles.checkRegular(path);
    return new JsonLines(FileChannel.open(path, StandardOpenOption.READ));
  }

  /** Reads what cannot be read backwards, such as a compressed file, through a private copy. */
  public static JsonLines spool(InputStream content) throws IOException {
    FileChannel copy =
        FileChannel.open(
            Files.createTempFile("session-control-", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    try {
      content.transferTo(Channels.newOutputStream(copy));
      return new JsonLines(copy);
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  public long size() {
    return size;
  }

  /** Returns the line that starts at an offset, or {@code null} at the end of the file. */
  public @Nullable Line lineAt(long start) throws IOException {
    long end = start;
    while (end < size && byteAt(end) != '\n') {
      end++;
    }
    return start >= size ? null : new Line(start, Math.min(size, end + 1));
  }

  /** Returns the line that ends at an offset, or {@code null} at the start of the file. */
  public @Nullable Line lineBefore(long end) throws IOException {
    long start = end - 1;
    while (start > 0 && byteAt(start - 1) != '\n') {
      start--;
    }
    return end <= 0 ? null : new Line(start, end);
  }

  /** Returns whether a line ends at this offset, or did before a line feed was added to it. */
  public boolean isLineEnd(long offset) throws IOException {
    return offset > 0
        && offset <= size
        && (offset == size || byteAt(offset - 1) == '\n' || byteAt(offset) == '\n');
  }

  /** Returns whether a line holds some ASCII text, which is cheaper to learn than its JSON. */
  public boolean contains(Line line, String text) throws IOException {
    for (long at = line.start(); at + text.length() <= line.end(); at++) {
      int matched = 0;
      while (matched < text.length() && byteAt(at + matched) == text.charAt(matched)) {
        matched++;
      }
      if (matched == text.length()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns a line's value, or a missing node if it is not JSON, as a half-written one is not. Only
   * the keys named are kept, at any depth. A string of over 16,384 characters is cut short.
   */
  public JsonNode parse(Line line, Set<String> keys) throws IOException {
    return parse(line, keys, ShortStrings.PREVIEW);
  }

  JsonNode parse(Line line, Set<String> keys, int longestString) throws IOException {
    boolean marked = line.end() - line.start() >= 3 && byteAt(line.start()) == (byte) 0xEF;
    Reader text =
        new InputStreamReader(bytes(marked ? line.start() + 3 : line.start(), line.end()), UTF_8);
    return Json.parse(
        line.end() - line.start() > longestString ? new ShortStrings(text, longestString) : text,
        keys::contains);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private byte byteAt(long offset) throws IOException {
    if (offset < blockStart || offset >= blockStart + block.limit()) {
      load(offset);
    }
    return block.get((int) (offset - blockStart));
  }

  private void load(long offset) throws IOException {
    blockStart = offset - offset % BLOCK;
    block.clear();
    int count;
    do {
      count = file.read(block, blockStart + block.position());
    } while (count > 0 && block.hasRemaining());
    block.flip();
    if (offset >= blockStart + block.limit()) {
      throw new IOException("it became shorter while it was being read");
    }
  }

  private InputStream bytes(long start, long end) {
    return new InputStream() {
      private long next = start;

      @Override
      public int read() throws IOException {
        return next < end ? byteAt(next++) & 0xFF : -1;
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        if (next >= end) {
          return -1;
        }
        byteAt(next);
        int count = (int) Math.min(length, Math.min(end, blockStart + block.limit()) - next);
        block.get((int) (next - blockStart), target, offset, count);
        next += count;
        return count;
      }
    };
  }
}
