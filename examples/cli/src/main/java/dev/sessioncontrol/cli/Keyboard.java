package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Reads standard input so that an interrupt ends the wait, as it would not end a read. No thread is
 * left reading after an answer, where it would take keys from a harness.
 */
final class Keyboard {
  static final String ESCAPE = "\u001b";

  /** The bytes of one key come together, but a slow link may part them. */
  private static final long REST_OF_KEY_MILLIS = 50;

  private final InputStream in;

  Keyboard(Terminal terminal) {
    this.in = terminal.rawIn();
  }

  /** Returns a line without its end, which is empty at the end of the input. */
  String line() {
    return await(
        () -> {
          ByteArrayOutputStream line = new ByteArrayOutputStream();
          for (int next = next(); next >= 0 && next != '\n'; next = next()) {
            line.write(next);
          }
          return line.toString(UTF_8);
        });
  }

  String rest() {
    return await(() -> new String(in.readAllBytes(), UTF_8));
  }

  /** Returns a character, or the whole sequence of a key such as an arrow; empty at the end. */
  String key() {
    return await(
        () -> {
          int first = next();
          if (first < 0) {
            return "";
          }
          return first == ESCAPE.charAt(0) ? ESCAPE + afterEscape() : character(first);
        });
  }

  /** Returns whether more has been typed already, as when text is pasted. */
  boolean hasMore() {
    try {
      return in.available() > 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** In UTF-8 the ones that lead the first byte count the bytes of a character. */
  private String character(int first) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(first);
    bytes.write(in.readNBytes(Math.max(0, Integer.numberOfLeadingZeros(~first << 24) - 1)));
    return bytes.toString(UTF_8);
  }

  /** A sequence is {@code [} or {@code O}, any parameters, and a last byte from {@code @} on. */
  private String afterEscape() throws IOException, InterruptedException {
    if (!hasMore()) {
      Thread.sleep(REST_OF_KEY_MILLIS);
    }
    StringBuilder sequence = new StringBuilder();
    int next = hasMore() ? next() : -1;
    while (next >= 0) {
      boolean goesOn = sequence.isEmpty() ? next == '[' || next == 'O' : next < '@';
      sequence.append((char) next);
      next = goesOn ? next() : -1;
    }
    return sequence.toString();
  }

  private int next() throws IOException {
    byte[] one = new byte[1];
    return in.read(one, 0, 1) < 1 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  private static String await(Callable<String> read) {
    FutureTask<String> answer = new FutureTask<>(read);
    Thread reader = new Thread(answer, "session-control-input");
    reader.setDaemon(true);
    reader.start();
    try {
      return answer.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SessionControlException.of(Reason.CANCELLED, "Interrupted.");
    } catch (ExecutionException e) {
      throw Checks.failure(
          Reason.DOOR_FAILED, "Cannot read standard input: " + e.getMessage() + ".", e);
    }
  }
}
