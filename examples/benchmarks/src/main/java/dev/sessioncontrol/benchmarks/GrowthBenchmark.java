package dev.sessioncontrol.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.it.Lab;
import dev.sessioncontrol.it.RealClaude;
import dev.sessioncontrol.it.RealCodex;
import dev.sessioncontrol.it.RealOpenCode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How look-ups and paging grow with the size of a store. */
final class GrowthBenchmark {
  private static final List<Integer> SIZES = List.of(1_000, 10_000, 100_000);

  private GrowthBenchmark() {}

  static void run(Path scratch, Report report) throws Exception {
    List<Lab> labs = new ArrayList<>();
    List<List<SessionRef>> threads = new ArrayList<>();
    List<List<SessionRef>> sessions = new ArrayList<>();
    for (int size : SIZES) {
      Path folder = scratch.resolve("store-" + size);
      try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT);
          RealClaude claude = new RealClaude(folder);
          RealOpenCode openCode = new RealOpenCode(folder)) {
        threads.add(Stores.codex(codex, size, false));
        sessions.add(Stores.openCode(openCode, size));
        Stores.claudeCode(claude, size, false);
        codex.lab.putFirstOnPath(requireNonNull(openCode.program.getParent()));
        labs.add(codex.lab);
      }
    }
    try (SessionControl small = labs.get(0).control().build();
        SessionControl large = labs.get(2).control().build()) {
      for (List<List<SessionRef>> refs : List.of(threads, sessions)) {
        double[] millis =
            Timing.medians(
                500,
                500,
                round -> observe(large, refs.get(2).get(round * 100)),
                round -> observe(small, refs.get(0).get(round)));
        report.atMost(
            "the look-up behind a proof, " + refs.get(0).get(0).harness() + ", store of 100,000",
            millis[0],
            "1,000",
            millis[1],
            2);
      }
    }
    for (HarnessId harness : List.of(HarnessId.CODEX, HarnessId.OPENCODE, HarnessId.CLAUDE_CODE)) {
      Lab lab = labs.get(0);
      List<String> millis =
          lab.run(
                  Path.of(System.getProperty("java.home"), "bin", "java"),
                  "-Xmx128m",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Paging.class.getName(),
                  harness.value(),
                  labs.get(2).home.toString(),
                  labs.get(1).home.toString())
              .succeeded()
              .out()
              .lines()
              .toList();
      report.atMost(
          "paging through 100,000 of " + harness + ", 500 a page, `-Xmx128m`",
          Double.parseDouble(millis.get(0)),
          "10,000",
          Double.parseDouble(millis.get(1)),
          12);
    }
  }

  /** A plan is the same look at the store that comes before and after a change. */
  private static void observe(SessionControl control, SessionRef ref) {
    assertThat(control.plan(SessionVerb.ARCHIVE, SessionMutation.of(ref)).changes()).isTrue();
  }
}
