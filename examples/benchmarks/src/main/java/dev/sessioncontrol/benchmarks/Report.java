package dev.sessioncontrol.benchmarks;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.Locale;

/** Prints each comparison as soon as it is made, with its target and whether that was met. */
final class Report {
  private final PrintStream out;

  Report(PrintStream out) {
    this.out = out;
    out.println("| work | ours, ms | beside | its ms | ratio | target | |");
    out.println("|---|--:|---|--:|---|---|---|");
  }

  void faster(String work, double ours, String peer, double theirs, double target) {
    row(
        work,
        ours,
        peer,
        theirs,
        number(theirs / ours) + "x faster",
        number(target) + "x",
        theirs / ours >= target);
  }

  void atMost(String work, double ours, String peer, double theirs, double target) {
    row(
        work,
        ours,
        peer,
        theirs,
        String.format(Locale.ROOT, ours / theirs < 2 ? "%.2fx" : "%.1fx", ours / theirs),
        "at most " + BigDecimal.valueOf(target).stripTrailingZeros().toPlainString() + "x",
        ours / theirs <= target);
  }

  void overhead(String work, double ours, String peer, double theirs, double targetMillis) {
    double more = ours - theirs;
    row(
        work,
        ours,
        peer,
        theirs,
        number(more) + " ms more",
        "at most " + number(targetMillis) + " ms",
        more <= targetMillis);
  }

  void shareOfACore(String work, double used, double passed, double percent) {
    double share = 100 * used / passed;
    row(
        work,
        used,
        "the time that passed",
        passed,
        String.format(Locale.ROOT, "%.2f%% of a core", share),
        "under " + number(percent) + "%",
        share < percent);
  }

  void within(String work, double ours, double limit) {
    row(work, ours, "the limit", limit, "", "at most " + number(limit) + " ms", ours <= limit);
  }

  private void row(
      String work,
      double ours,
      String peer,
      double theirs,
      String ratio,
      String target,
      boolean met) {
    out.println(
        "| "
            + String.join(
                " | ",
                work,
                number(ours),
                peer,
                number(theirs),
                ratio,
                target,
                met ? "met" : "**missed**")
            + " |");
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, value < 99.95 ? "%.1f" : "%,.0f", value)
        .replaceFirst("\\.0$", "");
  }
}
