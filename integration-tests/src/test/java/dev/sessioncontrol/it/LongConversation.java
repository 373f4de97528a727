package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.history.SessionExport;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/** Exports a conversation in a JVM that has 64 MB. */
final class LongConversation {
  /** A character that the test puts once into each record that it adds, and nowhere else. */
  static final String MARK = "\u00A7";

  private LongConversation() {}

  /**
   * Checks that an export holds every added record, in JSON lines unless formats are named. Put the
   * {@link #MARK} into a message, or past the first 200 characters of other text, whose start the
   * HTML repeats.
   */
  static void assertExports(
      Lab lab, SessionRef ref, long marks, long leastBytes, SessionExport.Format... formats)
      throws Exception {
    for (SessionExport.Format format :
        formats.length == 0
            ? new SessionExport.Format[] {SessionExport.Format.JSON_LINES}
            : formats) {
      List<String> command =
          List.of(
              Build.JAVA.toString(),
              "-Xmx64m",
              "-cp",
              System.getProperty("java.class.path"),
              LongConversation.class.getName(),
              ref.harness().value(),
              ref.id(),
              ref.profile().orElse(""),
              format.name());
      List<String> said = Build.run(lab, command).succeeded().out().lines().toList();
      assertThat(Long.parseLong(said.get(0))).as("bytes of %s", format).isGreaterThan(leastBytes);
      assertThat(Long.parseLong(said.get(1))).as("marks in %s", format).isEqualTo(marks);
    }
  }

  public static void main(String[] arguments) throws IOException {
    SessionRef ref =
        SessionRef.of(
            HarnessId.of(arguments[0]), arguments[1], arguments[2].isEmpty() ? null : arguments[2]);
    Counter counter = new Counter();
    try (SessionControl control =
        LocalSessionControl.builder().timeout(Duration.ofSeconds(90)).build()) {
      SessionExport.of(control, ref, SessionExport.Format.valueOf(arguments[3])).writeTo(counter);
    }
    System.out.println(counter.bytes);
    System.out.println(counter.marks);
  }

  private static final class Counter extends OutputStream {
    private long bytes;
    private long marks;
    private byte previous;

    @Override
    public void write(int next) {
      bytes++;
      marks += previous == (byte) 0xC2 && (byte) next == (byte) 0xA7 ? 1 : 0;
      previous = (byte) next;
    }

    @Override
    public void write(byte[] content, int from, int count) {
      for (int i = from; i < from + count; i++) {
        write(content[i]);
      }
    }
  }
}
