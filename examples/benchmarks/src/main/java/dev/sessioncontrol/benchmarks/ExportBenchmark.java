package dev.sessioncontrol.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.it.Lab;
import dev.sessioncontrol.it.RealClaude;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** How an export grows with its conversation, up to 1 GB, in a CLI that has 64 MB. */
final class ExportBenchmark {
  private static final String TEXT = "Some words of a <b> message, and `code`.\\n".repeat(22);
  private static final String RECORD =
      """
      {"type":"%s","uuid":"%s","parentUuid":%s,"timestamp":"2026-01-01T00:00:00Z","message":{"role":"%1$s","content":[{"type":"text","text":"%s"}]}}
      """;

  private ExportBenchmark() {}

  static void run(Path scratch, Report report) throws Exception {
    try (RealClaude claude = new RealClaude(scratch)) {
      SessionRef large = conversation(claude, 1_000_000);
      SessionRef small = conversation(claude, 100_000);
      for (String format : List.of("md", "html", "jsonl")) {
        double[] millis =
            Timing.medians(
                0,
                3,
                round -> export(claude.lab, large, format, 1_000_000),
                round -> export(claude.lab, small, format, 100_000));
        report.atMost(
            "`export --format " + format + "` of 1,000,000 Claude Code messages, 1.1 GB, `-Xmx64m`",
            millis[0],
            "100,000",
            millis[1],
            12);
      }
    }
  }

  private static SessionRef conversation(RealClaude claude, int messages) throws Exception {
    SessionRef ref = claude.create("hello");
    try (Writer out = Files.newBufferedWriter(claude.transcript(ref))) {
      for (int n = 0; n < messages; n++) {
        String parent = n == 0 ? "null" : "\"" + new UUID(1, n - 1L) + "\"";
        out.write(
            RECORD.formatted(n % 2 == 0 ? "user" : "assistant", new UUID(1, n), parent, TEXT));
      }
    }
    return ref;
  }

  private static void export(Lab lab, SessionRef ref, String format, long messages)
      throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process cli =
        lab.process(
                List.of(
                    java,
                    "-Xmx64m",
                    "-jar",
                    System.getProperty("cli.jar"),
                    "export",
                    ref.harness().value(),
                    ref.id(),
                    "--format",
                    format))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      assertThat(cli.getInputStream().transferTo(OutputStream.nullOutputStream()))
          .isGreaterThan(messages * 900);
      assertThat(cli.waitFor()).isZero();
    } finally {
      Lab.stop(cli);
    }
  }
}
