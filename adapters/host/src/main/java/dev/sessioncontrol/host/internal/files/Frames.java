package dev.sessioncontrol.host.internal.files;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.IntSupplier;

/** Splits a stream into lines of bounded size, as bytes. */
public final class Frames {

  /** Input that passed its limit. It is thrown at once, without waiting for the rest. */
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
    Optional<byte[]> line;
    do {
      line = nextLine(limit, growth);
    } while (line.isPresent() && isBlank(line.get()));
    return line;
  }

  /** Returns the next line with its newline, blank or not. */
  <E extends Exception> Optional<byte[]> nextLine(IntSupplier limit, Growth<E> growth)
      throws IOException, E {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    while (fill()) {
      int from = start;
      int newline = newlineOrEnd();
      boolean ended = newline < end;
      start = ended ? newline + 1 : end;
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
      if (ended) {
        break;
      }
    }
    return line.size() == 0 ? Optional.empty() : Optional.of(line.toByteArray());
  }

  private int newlineOrEnd() {
    for (int i = start; i < end; i++) {
      if (buffer[i] == '\n') {
        return i;
      }
    }
    return end;
  }

  private static boolean isBlank(byte[] line) {
    for (byte next : line) {
      if (next != ' ' && next != '\t' && next != '\r' && next != '\n') {
        return false;
      }
    }
    return true;
  }

  private boolean fill() throws IOException {
    if (start == end) {
      start = 0;
      end = Math.max(0, in.read(buffer));
    }
    return start < end;
  }
}
