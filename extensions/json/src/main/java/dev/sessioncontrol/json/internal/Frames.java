package dev.sessioncontrol.json.internal;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.IntSupplier;

/** Splits a stream into lines of bounded size: the framing of JSON-RPC here. */
public final class Frames {
  /** The largest request, with its newline. */
  public static final int MAX_REQUEST_BYTES = 8 * 1024 * 1024;

  /** A line that passed its limit. It is thrown at once, without waiting for the line's end. */
  public static final class TooLarge extends IOException {
    private static final long serialVersionUID = 1L;
  }

  /** Is told each size that a line is about to reach, and may wait for room or refuse it. */
  public interface Growth<E extends Exception> {
    void to(int bytes) throws E;
  }

  private final InputStream in;
  private final byte[] buffer = new byte[16 * 1024];
  private int start;
  private int end;
  private boolean withinRefusedLine;

  public Frames(InputStream in) {
    this.in = in;
  }

  /**
   * Returns the next line that is not blank, or nothing at the stream's end. A last line needs no
   * newline. After {@link TooLarge}, this goes on with the line after the refused one.
   *
   * @param limit asked as the line grows, since what may arrive can change during the wait
   */
  public Optional<byte[]> next(IntSupplier limit) throws IOException {
    return next(limit, bytes -> {});
  }

  /** Does the same, and tells how the line grows. After a refusal the stream is of no more use. */
  public <E extends Exception> Optional<byte[]> next(IntSupplier limit, Growth<E> growth)
      throws IOException, E {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    boolean blank = true;
    while (fill()) {
      int from = start;
      boolean ended = false;
      while (start < end && !ended) {
        byte next = buffer[start++];
        ended = next == '\n';
        blank &= withinRefusedLine || ended || next == ' ' || next == '\t' || next == '\r';
      }
      if (withinRefusedLine) {
        withinRefusedLine = !ended;
        continue;
      }
      if (line.size() + start - from > limit.getAsInt()) {
        withinRefusedLine = !ended;
        throw new TooLarge();
      }
      growth.to(line.size() + start - from);
      line.write(buffer, from, start - from);
      if (ended && blank) {
        line.reset();
      } else if (ended) {
        break;
      }
    }
    return blank ? Optional.empty() : Optional.of(line.toByteArray());
  }

  private boolean fill() throws IOException {
    if (start == end) {
      start = 0;
      end = Math.max(0, in.read(buffer));
    }
    return start < end;
  }
}
