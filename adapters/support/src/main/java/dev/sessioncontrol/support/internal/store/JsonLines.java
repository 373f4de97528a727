package dev.sessioncontrol.support.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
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
  public record Line(long start, long end) {
    public long length() {
      return end - start;
    }
  }

  private static final int BLOCK = 16 * 1024;

  private final Seekable file;
  private final long size;
  private final ByteBuffer block = ByteBuffer.allocate(BLOCK).limit(0);
  private long blockStart;

  JsonLines(Seekable file) throws IOException {
    this.file = file;
    this.size = file.size();
  }

  public static JsonLines open(Path path) throws IOException {
    StoreFiles.checkRegular(path);
    return new JsonLines(new Seekable.Plain(StoreFiles.openChannel(path)));
  }

  /** What is done with an open file. */
  public interface Reading<T> {
    T of(JsonLines lines) throws IOException;
  }

  /** Opens a file, reads it and closes it. A failure is {@code STORE_UNREADABLE}. */
  public static <T> T read(Path path, Reading<T> reading) {
    try (JsonLines lines = open(path)) {
      return reading.of(lines);
    } catch (IOException e) {
      throw StoreErrors.unreadable(path, e);
    }
  }

  /** Does the same for a file that may have gone since it was seen, and then gives nothing. */
  public static <T> Optional<T> readIfPresent(Path path, Reading<Optional<T>> reading) {
    try (JsonLines lines = open(path)) {
      return reading.of(lines);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw StoreErrors.unreadable(path, e);
    }
  }

  public long size() {
    return size;
  }

  /** Returns the line that starts at an offset, or {@code null} at the end of the file. */
  public @Nullable Line lineAt(long start) throws IOException {
    for (long at = start; at < size; at = blockStart + block.limit()) {
      int from = indexInBlock(at);
      int feed = Bytes.indexOf(block.array(), (byte) '\n', from, block.limit());
      if (feed >= 0) {
        return new Line(start, blockStart + feed + 1);
      }
    }
    return start >= size ? null : new Line(start, size);
  }

  /** Returns the line that ends at an offset, or {@code null} at the start of the file. */
  public @Nullable Line lineBefore(long end) throws IOException {
    // The last byte is the line's own feed.
    for (long at = end - 2; at >= 0; at = blockStart - 1) {
      int last = indexInBlock(at);
      int feed = Bytes.lastIndexOf(block.array(), (byte) '\n', 0, last + 1);
      if (feed >= 0) {
        return new Line(blockStart + feed + 1, end);
      }
    }
    return end <= 0 ? null : new Line(0, end);
  }

  /** Returns the line that holds the byte at an offset. */
  public Line lineAround(long offset) throws IOException {
    return requireNonNull(lineBefore(requireNonNull(lineAt(offset)).end()));
  }

  /**
   * Returns all the bytes, for one pass in large steps. They are read through this file, and need
   * no closing.
   */
  public ReadableByteChannel fromStart() {
    return new ReadableByteChannel() {
      private long next;

      @Override
      public int read(ByteBuffer into) throws IOException {
        if (next >= size) {
          return -1;
        }
        int limit = into.limit();
        int count =
            file.read(into.limit((int) Math.min(limit, into.position() + size - next)), next);
        into.limit(limit);
        next += Math.max(0, count);
        return count;
      }

      @Override
      public boolean isOpen() {
        return file.isOpen();
      }

      @Override
      public void close() {}
    };
  }

  /** Returns whether a line ends at this offset, or did before a line feed was added to it. */
  public boolean isLineEnd(long offset) throws IOException {
    return offset > 0
        && offset <= size
        && (offset == size || byteAt(offset - 1) == '\n' || byteAt(offset) == '\n');
  }

  /** Returns whether a line holds some ASCII text, which is cheaper to learn than its JSON. */
  public boolean contains(Line line, String text) throws IOException {
    byte[] wanted = text.getBytes(US_ASCII);
    long at = line.start();
    while (at + wanted.length <= line.end()) {
      int from = indexInBlock(at);
      int to = (int) Math.min(block.limit(), line.end() - blockStart);
      if (Bytes.indexOf(block.array(), wanted, from, to) >= 0) {
        return true;
      }
      long next = blockStart + to;
      long straddling = Math.max(at, next - wanted.length + 1);
      int count = (int) (Math.min(line.end(), next + wanted.length - 1) - straddling);
      if (next < line.end()
          && Bytes.indexOf(bytes(straddling, line.end()).readNBytes(count), wanted, 0, count)
              >= 0) {
        return true;
      }
      at = next;
    }
    return false;
  }

  /**
   * Returns a line's value, or a missing node if it is not JSON, as a half-written one is not. Only
   * the keys named are kept, at any depth. A string of over 16,384 characters is cut short.
   */
  public JsonNode parse(Line line, Set<String> keys) throws IOException {
    return parse(line, keys::contains);
  }

  /** Does the same with a filter for the keys. */
  public JsonNode parse(Line line, Json.KeyFilter keys) throws IOException {
    return ShortStrings.parse(bytes(line), line.length(), keys, ShortStrings.PREVIEW);
  }

  /**
   * Keeps a file in another format or encoding from being taken for one with nothing in it.
   *
   * @throws IOException unless it has a JSON object, or only the start of one, or only blank lines
   */
  public void checkHoldsRecords() throws IOException {
    boolean foreign = false;
    for (Line line = lineAt(0); line != null; line = lineAt(line.end())) {
      if (parse(line, Set.of()).isObject()) {
        return;
      }
      foreign |= !isBlankOrUnfinished(line);
    }
    if (foreign) {
      throw new IOException("it is not JSON lines in UTF-8");
    }
  }

  /** Returns a line's bytes. They are read through this file, and need no closing. */
  public InputStream bytes(Line line) {
    return bytes(line.start(), line.end());
  }

  /** Returns whether a line has nothing in it, or is the last and is still being written. */
  public boolean isBlankOrUnfinished(Line line) throws IOException {
    String start = new String(bytes(line).readNBytes(BLOCK), UTF_8).replace("\uFEFF", "");
    return start.isBlank()
        || (byteAt(line.end() - 1) != '\n' && start.startsWith("{") && !contains(line, "\r{"));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private byte byteAt(long offset) throws IOException {
    return block.get(indexInBlock(offset));
  }

  /** Loads the block that holds an offset, and returns the offset's place in it. */
  private int indexInBlock(long offset) throws IOException {
    if (offset < blockStart || offset >= blockStart + block.limit()) {
      load(offset);
    }
    return (int) (offset - blockStart);
  }

  private void load(long offset) throws IOException {
    blockStart = offset - offset % BLOCK;
    block.clear().limit((int) Math.max(0, Math.min(BLOCK, size - blockStart)));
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
        if (length == 0) {
          return 0;
        }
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
