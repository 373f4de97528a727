package dev.sessioncontrol.host.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads UTF-8 lines in bounded memory, however the text was saved: a byte order mark and carriage
 * returns are dropped, and invalid bytes become U+FFFD.
 */
public final class Lines implements Closeable {
  private static final byte[] MARK = "\uFEFF".getBytes(UTF_8);

  private final InputStream in;
  private final Frames frames;
  private final int longest;

  /** A line whose text is over {@code longest} bytes is read past, and comes back empty. */
  public Lines(InputStream in, int longest) {
    this.in = in;
    this.frames = new Frames(in);
    this.longest = longest;
  }

  /** Returns the next line, or {@code null} at the end. The last needs no line feed. */
  public @Nullable String next() throws IOException {
    byte[] line = nextBytes();
    return line == null ? null : new String(line, UTF_8);
  }

  /** Does the same without decoding, for a reader that wants little of the line. */
  public byte @Nullable [] nextBytes() throws IOException {
    byte[] line;
    try {
      // A byte order mark and the line's end do not count against the limit.
      int limit = (int) Math.min(Integer.MAX_VALUE, (long) longest + MARK.length + "\r\n".length());
      line = frames.nextLine(() -> limit, bytes -> {}).orElse(null);
    } catch (Frames.TooLarge e) {
      return new byte[0];
    }
    if (line == null) {
      return null;
    }
    int start =
        Arrays.equals(line, 0, Math.min(line.length, MARK.length), MARK, 0, MARK.length)
            ? MARK.length
            : 0;
    int end = line[line.length - 1] == '\n' ? line.length - 1 : line.length;
    if (end > 0 && line[end - 1] == '\r') {
      end--;
    }
    return end - start > longest ? new byte[0] : Arrays.copyOfRange(line, start, end);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
