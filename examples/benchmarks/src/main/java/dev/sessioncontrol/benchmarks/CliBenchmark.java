package dev.sessioncontrol.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.it.Lab;
import dev.sessioncontrol.it.Launcher;
import dev.sessioncontrol.it.RealClaude;
import dev.sessioncontrol.it.RealCodex;
import dev.sessioncontrol.it.RealOpenCode;
import java.nio.file.Path;

/** The whole process of the CLI over three stores of 1,000, beside OpenCode's own over its one. */
final class CliBenchmark {
  private CliBenchmark() {}

  static void run(Path scratch, Report report) throws Exception {
    try (RealCodex codex = new RealCodex(scratch, RealCodex.CURRENT);
        RealClaude claude = new RealClaude(scratch);
        RealOpenCode openCode = new RealOpenCode(scratch)) {
      Stores.codex(codex, 1_000, Stores.Length.WHOLE);
      Stores.claudeCode(claude, 1_000, true);
      Stores.openCode(openCode, 1_000);
      Lab lab = openCode.lab;
      Launcher launcher = new Launcher(lab);
      launcher.run("--help").succeeded();
      launcher.awaitArchive();
      double[] millis =
          Timing.medians(
              2,
              11,
              round -> assertIsListing(lab.cli("list", "--limit", "50")),
              round -> assertIsListing(launcher.run("list", "--limit", "50")),
              round ->
                  assertThat(
                          lab.run(openCode.program, "session", "list", "-n", "50")
                              .succeeded()
                              .out()
                              .lines()
                              .filter(line -> line.contains("ses_")))
                      .hasSize(50));
      report.faster(
          "CLI `list --limit 50` over all harnesses, whole process",
          millis[0],
          "`opencode session list`",
          millis[2],
          1.5);
      report.faster(
          "the launcher's `list --limit 50` over all harnesses, whole process",
          millis[1],
          "`opencode session list`",
          millis[2],
          2.5);
    }
  }

  private static void assertIsListing(Lab.Run run) {
    assertThat(run.succeeded().out()).contains("codex", "claude-code", "opencode").hasLineCount(51);
  }
}
