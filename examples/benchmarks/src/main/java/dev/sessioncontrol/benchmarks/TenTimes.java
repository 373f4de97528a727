package dev.sessioncontrol.benchmarks;

import java.nio.file.Path;
import java.util.stream.DoubleStream;

/**
 * Times a search and a count of usage on a corpus and on ten times as much, in a JVM whose heap the
 * caller has limited.
 */
public final class TenTimes {
  private TenTimes() {}

  /**
   * Takes the larger corpus's home and tokens, then the smaller's. Prints a search's time on each,
   * then a count's.
   */
  public static void main(String[] arguments) throws Exception {
    Path larger = Path.of(arguments[0]);
    Path smaller = Path.of(arguments[2]);
    double[] millis =
        Timing.medians(
            2,
            3,
            round ->
                SearchBenchmark.onNewControl(
                    larger,
                    control -> SearchBenchmark.findRare(control, 10 * SearchBenchmark.COUNT)),
            round ->
                SearchBenchmark.onNewControl(
                    smaller, control -> SearchBenchmark.findRare(control, SearchBenchmark.COUNT)),
            round ->
                SearchBenchmark.onNewControl(
                    larger,
                    control -> SearchBenchmark.countTokens(control, Long.parseLong(arguments[1]))),
            round ->
                SearchBenchmark.onNewControl(
                    smaller,
                    control -> SearchBenchmark.countTokens(control, Long.parseLong(arguments[3]))));
    DoubleStream.of(millis).forEach(System.out::println);
  }
}
