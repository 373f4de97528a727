package dev.sessioncontrol.host.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Drains a child's stream on a thread of its own, and keeps both its ends: a program says what it
 * is at the start, and why it failed at the end.
 */
public final class Capture {
  static final int USUAL_LIMIT = 64 * 1024;

  private final int half;
  private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
  private long total;
  private final FutureTask<Boolean> drained;

  Capture(InputStream stream, int limit) {
    this.half = limit / 2;
    this.drained = new FutureTask<>(() -> drain(stream));
    DaemonThreads.start("output", drained);
  }

  /** Returns what has come so far. Past the limit, a line break stands for the middle. */
  public synchronized String text() {
    byte[] all = kept.toByteArray();
    return isWhole()
        ? new String(all, UTF_8)
        : new String(all, 0, half - 1, UTF_8)
            + "\n"
            + new String(all, all.length - half, half, UTF_8);
  }

  /**
   * Waits for the stream's end, and returns all of it.
   *
   * @throws SessionControlException {@code DOOR_FAILED} if that is over the limit or cannot be read
   */
  String wholeText(String doing, Deadline deadline) {
    try {
      if (deadline.await(drained, doing)) {
        return text();
      }
    } catch (ExecutionException e) {
      // Reported below.
    }
    throw SessionControlException.of(
        Reason.DOOR_FAILED,
        "An answer was cut off or over " + 2 * half + " bytes long, while " + doing + ".");
  }

  /**
   * Returns the text of a child that has ended. A grandchild may hold the pipe, so not for long.
   */
  public String finalText() {
    try {
      drained.get(500, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // What has come so far will do.
    }
    return text();
  }

  /** Returns the last words of a program's output, which is where most name an error. */
  public static String lastLine(String output) {
    return Text.excerpt(
        output
            .lines()
            .filter(line -> !line.isBlank())
            .reduce("nothing", (earlier, later) -> later));
  }

  /** Returns whether nothing had to be dropped. */
  private boolean drain(InputStream stream) throws IOException {
    byte[] buffer = new byte[8192];

    try (stream) {
      for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
        keep(buffer, count);
      }
    }
    return isWhole();
  }

  private synchronized boolean isWhole() {
    return total <= 2L * half;
  }

  /** The middle is dropped only now and then, so that a flood is not copied at every read. */
  private synchronized void keep(byte[] bytes, int count) {
    total += count;
    kept.write(bytes, 0, count);
    if (kept.size() > 3L * half) {
      byte[] all = kept.toByteArray();
      kept.reset();
      kept.write(all, 0, half);
      kept.write(all, all.length - half, half);
    }
  }
}
