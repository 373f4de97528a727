package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.core.LocalSessionControl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Lists a harness's newest conversation and reads its first page, in a JVM that has 64 MB. */
final class SmallHeap {
  /** What was read. A long message is given as its length, as in "500 characters". */
  record Seen(String title, long sizeBytes, List<String> messages) {}

  private SmallHeap() {}

  static Seen read(Lab lab, HarnessId harness) throws Exception {
    Lab.Run run =
        lab.run(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-Xmx64m",
            "-cp",
            System.getProperty("java.class.path"),
            SmallHeap.class.getName(),
            harness.value());
    List<String> lines = run.succeeded().out().lines().toList();
    return new Seen(lines.get(0), Long.parseLong(lines.get(1)), lines.subList(2, lines.size()));
  }

  public static void main(String[] arguments) {
    SessionQuery query = SessionQuery.builder().harnesses(HarnessId.of(arguments[0])).build();
    try (SessionControl control =
        LocalSessionControl.builder().timeout(Duration.ofSeconds(90)).build()) {
      SessionRow row = control.list(query).sessions().get(0);
      System.out.println(row.title().orElseThrow());
      System.out.println(row.sizeBytes().orElse(0L));
      for (TranscriptMessage message : control.transcript(row.ref()).messages()) {
        String text = message.text();
        System.out.println(text.length() > 100 ? text.length() + " characters" : text);
      }
    }
  }
}
