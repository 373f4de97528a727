package dev.sessioncontrol.support.internal.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.support.internal.store.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.regex.Pattern;

/**
 * Reads bytes into one buffer, a block at a time. A block ends with a line, unless that is very
 * long. It then overlaps the next block, so that no word is cut in both. Not thread-safe.
 */
final class Blocks {
  /** Fills a buffer as a channel does. */
  interface Source {
    int read(ByteBuffer into) throws IOException;
  }

  /** Small enough to stay in the processor's cache between the reading and the searching. */
  private static final int SIZE = 128 * 1024;

  private static final Pattern JSON_START = Pattern.compile("\\uFEFF?\\s*([{\\[][^\\x00]*)?");

  private static final int PAGE = 4096;

  /**
   * Outside the heap, which saves a copy of every byte. It starts on a page, as some processors
   * copy at half the speed to just behind one.
   */
  final ByteBuffer bytes =
      ByteBuffer.allocateDirect(SIZE + 2 * PAGE).alignedSlice(PAGE).order(ByteOrder.LITTLE_ENDIAN);

  private final Deadline deadline;
  private Source source = into -> -1;
  private long offset;
  private int filled;
  private int end;
  private boolean startsLine;
  private boolean endsLine;
  private boolean isLast;

  private Blocks(Deadline deadline) {
    this.deadline = deadline;
  }

  /** Returns the scan's own, set before the first block of a source. */
  static Blocks of(Source source, Scan scan) {
    Blocks blocks = scan.kept(Blocks.class, "", () -> new Blocks(scan.deadline()));
    blocks.source = source;
    blocks.offset = 0;
    blocks.filled = 0;
    blocks.end = 0;
    blocks.endsLine = true;
    blocks.isLast = false;
    return blocks;
  }

  /** Reads the next block, and returns whether there is one. */
  boolean next() throws IOException {
    if (isLast) {
      return false;
    }
    deadline.check("reading a conversation");
    int done = endsLine ? end : end - Needle.LONGEST;
    bytes.limit(filled).position(done).compact().limit(SIZE);
    offset += done;
    startsLine = endsLine;
    while (bytes.hasRemaining() && !isLast) {
      isLast = source.read(bytes) < 0;
    }
    filled = bytes.position();
    bytes.clear();
    int lastLine = isLast ? filled : afterFeedBefore(filled);
    endsLine = isLast || lastLine > SIZE / 2;
    end = endsLine ? lastLine : filled;
    return true;
  }

  /** Returns the length of the block, which starts at the start of the buffer. */
  int end() {
    return end;
  }

  /** Returns where the block starts in the source. */
  long offset() {
    return offset;
  }

  /** Returns whether the block is blank, or starts with an object or a list in UTF-8. */
  boolean startsLikeJson() {
    byte[] start = new byte[Math.min(end, 16)];
    bytes.get(0, start);
    return JSON_START.matcher(new String(start, UTF_8)).matches();
  }

  /** Returns the start of the line that holds a byte, or -1 if that is not in this block. */
  int lineStart(int at) {
    int start = afterFeedBefore(at);
    return start > 0 || startsLine ? start : -1;
  }

  /** Returns the end of the line that holds a byte, or -1 if that is not in this block. */
  int lineEnd(int at) {
    int next = at;
    while (next <= end - Long.BYTES && !hasFeed(bytes.getLong(next))) {
      next += Long.BYTES;
    }
    while (next < end) {
      if (bytes.get(next++) == '\n') {
        return next;
      }
    }
    return endsLine ? end : -1;
  }

  private int afterFeedBefore(int at) {
    int start = at;
    while (start >= Long.BYTES && !hasFeed(bytes.getLong(start - Long.BYTES))) {
      start -= Long.BYTES;
    }
    while (start > 0 && bytes.get(start - 1) != '\n') {
      start--;
    }
    return start;
  }

  private static boolean hasFeed(long word) {
    return Bytes.holds(word, (byte) '\n');
  }
}
