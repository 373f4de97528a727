package dev.sessioncontrol.support.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.internal.DaemonThreads;
import dev.sessioncontrol.internal.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Drains a child's stream on a thread of its own, and keeps only its start. */
public final class Capture {
  private static final int MOST_KEPT = 64 * 1024;

  private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
  private final Thread reader;

  Capture(InputStream stream) {
    this.reader = DaemonThreads.start("output", () -> drain(stream));
  }

  /** Returns what has come so far. */
  public String text() {
    return kept.toString(UTF_8);
  }

  /**
   * Returns the text of a child that has ended. A grandchild may hold the pipe, so not for long.
   */
  public String finalText() {
    try {
      reader.join(500);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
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

  private void drain(InputStream stream) {
    byte[] buffer = new byte[8192];
    try (stream) {
      for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
        kept.write(buffer, 0, Math.min(count, MOST_KEPT - kept.size()));
      }
    } catch (IOException e) {
      // The child was ended, and what came before that is kept.
    }
  }
}
