package dev.sessioncontrol.host.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads UTF-8 lines in bounded memory, however the text was saved: a byte order mark and carriage
 * returns are dropped, and invalid bytes become U+FFFD.
 */
public final class Lines implements Closeable {
  private static final int MARK_BYTES = 3;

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
    byte[] line;
    try {
      // A byte order mark and the line's end do not count against the limit.
      int limit = (int) Math.min(Integer.MAX_VALUE, (long) longest + MARK_BYTES + "\r\n".length());
      line = frames.nextLine(() -> limit, bytes -> {}).orElse(null);
    } catch (Frames.TooLarge e) {
      return "";
    }
    if (line == null) {
      return null;
    }
    String text = new String(line, UTF_8);
    int mark = text.startsWith("\uFEFF") ? 1 : 0;
    int ending = text.endsWith("\r\n") ? 2 : text.endsWith("\n") || text.endsWith("\r") ? 1 : 0;
    return line.length - mark * MARK_BYTES - ending > longest
        ? ""
        : text.substring(mark, text.length() - ending);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
