package dev.sessioncontrol.support.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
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
  private final int longest;
  private final byte[] buffer = new byte[16 * 1024];
  private int position;
  private int end;

  /** A line whose text is over {@code longest} bytes is read past, and comes back empty. */
  public Lines(InputStream in, int longest) {
    this.in = in;
    this.longest = longest;
  }

  /** Returns the next line, or {@code null} at the end. The last needs no line feed. */
  public @Nullable String next() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    long length = 0;
    boolean complete = false;
    while (!complete && fill()) {
      int start = position;
      while (position < end && buffer[position] != '\n') {
        position++;
      }
      length += position - start;
      if (mayFit(length)) {
        line.write(buffer, start, position - start);
      }
      if (position < end) {
        complete = true;
        position++;
      }
    }
    if (!complete && length == 0) {
      return null;
    }
    String text = mayFit(length) ? line.toString(UTF_8) : "";
    int mark = text.startsWith("\uFEFF") ? 1 : 0;
    int carriageReturn = text.endsWith("\r") ? 1 : 0;
    return length - (long) mark * MARK_BYTES - carriageReturn > longest
        ? ""
        : text.substring(mark, text.length() - carriageReturn);
  }

  /** A byte order mark and a carriage return do not count against the limit. */
  private boolean mayFit(long length) {
    return length - MARK_BYTES - 1 <= longest;
  }

  private boolean fill() throws IOException {
    if (position == end) {
      position = 0;
      end = Math.max(0, in.read(buffer));
    }
    return position < end;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
