package dev.sessioncontrol.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.benchmarks.NewestAndChange.Step;
import dev.sessioncontrol.it.Lab;
import dev.sessioncontrol.it.RealClaude;
import dev.sessioncontrol.it.RealCodex;
import dev.sessioncontrol.it.RealGoose;
import dev.sessioncontrol.it.RealGrok;
import dev.sessioncontrol.it.RealHermes;
import dev.sessioncontrol.it.RealOpenCode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How look-ups, paging and memory grow with the size of a store. */
final class GrowthBenchmark {
  private static final List<Integer> SIZES = List.of(1_000, 10_000, 100_000);
  private static final int LARGEST = 200_000;

  private GrowthBenchmark() {}

  static void run(Path scratch, Report report) throws Exception {
    lookUpsAndPaging(scratch, report);
    inSmallHeap(scratch, report);
  }

  private static void lookUpsAndPaging(Path scratch, Report report) throws Exception {
    List<Lab> labs = new ArrayList<>();
    List<List<SessionRef>> threads = new ArrayList<>();
    List<List<SessionRef>> sessions = new ArrayList<>();
    for (int size : SIZES) {
      Path folder = scratch.resolve("store-" + size);
      try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT);
          RealClaude claude = new RealClaude(folder);
          RealOpenCode openCode = new RealOpenCode(folder);
          RealHermes hermes = new RealHermes(folder);
          RealGoose goose = new RealGoose(folder)) {
        threads.add(Stores.codex(codex, size, Stores.Length.EMPTY));
        sessions.add(Stores.openCode(openCode, size));
        Stores.claudeCode(claude, size, false);
        Stores.hermes(hermes, size);
        Stores.goose(goose, size);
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
    for (HarnessId harness :
        List.of(
            HarnessId.CODEX,
            HarnessId.OPENCODE,
            HarnessId.CLAUDE_CODE,
            HarnessId.HERMES,
            HarnessId.GOOSE)) {
      paging(harness, labs.get(2), labs.get(1), report);
    }
  }

  private static void paging(HarnessId harness, Lab large, Lab small, Report report)
      throws Exception {
    List<Double> millis =
        java(small, "-Xmx128m", Paging.class, harness, large.home, small.home)
            .succeeded()
            .out()
            .lines()
            .map(Double::valueOf)
            .toList();
    String work = "paging through 100,000 of " + harness + ", 500 a page, `-Xmx128m`";
    report.atMost(work, millis.get(0), "10,000", millis.get(1), 12);
    report.atMost(work + ", with a watch", millis.get(2), "10,000", millis.get(3), 12);
  }

  /** Measures each kind of store: files, folders, the native one, SQLite and one JSON index. */
  private static void inSmallHeap(Path scratch, Report report) throws Exception {
    try (RealClaude claude = new RealClaude(scratch.resolve("claude-code"))) {
      Stores.claudeCode(claude, LARGEST, false);
      newestAnd(Step.ARCHIVE, HarnessId.CLAUDE_CODE, claude.lab, report);
    }
    try (RealGrok grok = new RealGrok(scratch.resolve("grok"))) {
      Stores.grok(grok, LARGEST);
      newestAnd(Step.PLAN, HarnessId.GROK, grok.lab, report);
    }
    Lab lab = new Lab(scratch.resolve("no-program"));
    Stores.nativeStore(lab, LARGEST);
    newestAnd(Step.ARCHIVE, HarnessId.SUPERCODE, lab, report);
    try (RealCodex codex = new RealCodex(scratch.resolve("codex"), RealCodex.CURRENT)) {
      Stores.codex(codex, LARGEST, Stores.Length.EMPTY);
      newestAnd(Step.ARCHIVE, HarnessId.CODEX, codex.lab, report);
    }
    try (RealHermes hermes = new RealHermes(scratch.resolve("hermes"))) {
      Stores.hermes(hermes, LARGEST);
      newestAnd(Step.PLAN, HarnessId.HERMES, hermes.lab, report);
    }
    Stores.openClawIndex(lab, LARGEST);
    newestAnd(Step.FIND, HarnessId.OPENCLAW, lab, report);
  }

  /** A JVM that fails, as for lack of memory, is a miss with no time. */
  private static void newestAnd(Step step, HarnessId harness, Lab lab, Report report)
      throws Exception {
    Lab.Run run = java(lab, "-Xmx64m", NewestAndChange.class, harness, step);
    System.err.print(run.err());
    report.atMost(
        "newest 50 and " + step.words + " among 200,000 of " + harness + ", `-Xmx64m`",
        run.exitCode() == 0 ? Double.parseDouble(run.out()) : Double.NaN,
        "one call's timeout",
        (double) NewestAndChange.TIMEOUT.toMillis(),
        1);
  }

  private static Lab.Run java(Lab lab, String heap, Class<?> main, Object... arguments)
      throws Exception {
    return lab.run(
        Path.of(System.getProperty("java.home"), "bin", "java"),
        Stream.concat(
                Stream.of(heap, "-cp", System.getProperty("java.class.path"), main.getName()),
                Stream.of(arguments).map(Object::toString))
            .toArray(String[]::new));
  }

  /** A plan is the same look at the store that comes before and after a change. */
  private static void observe(SessionControl control, SessionRef ref) {
    assertThat(control.plan(SessionVerb.ARCHIVE, SessionMutation.of(ref)).changes()).isTrue();
  }
}
