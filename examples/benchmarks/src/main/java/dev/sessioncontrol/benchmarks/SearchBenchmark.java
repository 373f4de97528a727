package dev.sessioncontrol.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.claudecode.ClaudeCodeAdapter;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.it.Lab;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Search beside ripgrep, and usage beside ccusage, on 2,000 Claude Code transcripts of 300 MB. */
final class SearchBenchmark {
  static final int COUNT = 2_000;
  private static final String COMMON = "file";
  private static final String RIPGREP = "`rg -liF`";

  private SearchBenchmark() {}

  static void run(Path scratch, Report report) throws Exception {
    Lab lab = new Lab(scratch.resolve("corpus"));
    long tokens = Corpus.write(lab.home, COUNT);
    search(lab, scratch.resolve("cache"), report);
    usage(lab, tokens, report);

    Lab larger = new Lab(scratch.resolve("larger"));
    long moreTokens = Corpus.write(larger.home, 10 * COUNT);
    List<Double> millis =
        lab.run(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-Xmx128m",
                "-cp",
                System.getProperty("java.class.path"),
                TenTimes.class.getName(),
                larger.home.toString(),
                Long.toString(moreTokens),
                lab.home.toString(),
                Long.toString(tokens))
            .succeeded()
            .out()
            .lines()
            .map(Double::valueOf)
            .toList();
    report.atMost(
        "a rare phrase in 20,000 of 3 GB, new control, `-Xmx128m`",
        millis.get(0),
        "2,000",
        millis.get(1),
        12);
    report.atMost(
        "tokens of 20,000 of 3 GB, new control, `-Xmx128m`",
        millis.get(2),
        "2,000",
        millis.get(3),
        12);
  }

  private static void search(Lab lab, Path cache, Report report) throws Exception {
    SearchQuery common =
        SearchQuery.builder(COMMON).filters(SessionQuery.builder().limit(20).build()).build();
    try (SessionControl plain = control(lab.home).build();
        SessionControl cached = control(lab.home).cacheFolder(cache).build();
        SessionControl typing = control(lab.home).build()) {
      double[] millis =
          Timing.medians(
              60,
              31,
              round -> assertThat(ripgrep(lab, Corpus.RARE)).isEqualTo(COUNT / Corpus.ONE_IN),
              round -> findRare(plain, COUNT),
              round -> onNewControl(lab.home, control -> findRare(control, COUNT)),
              round -> findRare(cached, COUNT),
              round -> assertThat(ripgrep(lab, COMMON)).isGreaterThan(COUNT / 2),
              round -> assertThat(typing.search(common).hits()).hasSize(20));
      report.atMost("a rare phrase, no cache", millis[1], RIPGREP, millis[0], 1.25);
      report.atMost("a rare phrase, no cache, new control", millis[2], RIPGREP, millis[0], 1.25);
      report.faster("a rare phrase, with the cache", millis[3], RIPGREP, millis[0], 4);
      report.faster(
          "the newest 20 hits of a common word",
          millis[5],
          RIPGREP + " of that word",
          millis[4],
          4);
    }
  }

  private static void usage(Lab lab, long tokens, Report report) throws Exception {
    Path ccusage = Lab.installed("ccusage-20.0.24/ccusage");
    try (SessionControl kept = control(lab.home).build()) {
      double[] millis =
          Timing.medians(
              30,
              15,
              round ->
                  assertThat(
                          lab.run(ccusage, "claude", "session", "--json", "--offline")
                              .succeeded()
                              .out())
                      .contains("\"totalTokens\": " + tokens),
              round -> onNewControl(lab.home, control -> countTokens(control, tokens)),
              round -> countTokens(kept, tokens));
      report.faster(
          "tokens of all, new control", millis[1], "`ccusage claude session`", millis[0], 1.5);
      report.faster(
          "tokens of all, nothing changed", millis[2], "`ccusage claude session`", millis[0], 20);
    }
  }

  static void findRare(SessionControl control, int conversations) {
    assertThat(control.search(SearchQuery.of(Corpus.RARE)).hits())
        .hasSize(conversations / Corpus.ONE_IN);
  }

  static void countTokens(SessionControl control, long tokens) {
    assertThat(
            control
                .usage(SessionQuery.builder().build(), UsageReport.By.CONVERSATION)
                .total()
                .tokens()
                .total())
        .isEqualTo(tokens);
  }

  static void onNewControl(Path home, Consumer<SessionControl> work) {
    try (SessionControl control = control(home).build()) {
      work.accept(control);
    }
  }

  private static LocalSessionControl.Builder control(Path home) {
    return LocalSessionControl.builder()
        .environment(Map.of("HOME", home.toString()))
        .adapters(new ClaudeCodeAdapter());
  }

  private static long ripgrep(Lab lab, String phrase) throws Exception {
    return lab.run(
            Lab.installed("ripgrep-15.2.0/bin/rg"),
            "-liF",
            phrase,
            lab.home.resolve(".claude/projects").toString())
        .succeeded()
        .out()
        .lines()
        .count();
  }
}
