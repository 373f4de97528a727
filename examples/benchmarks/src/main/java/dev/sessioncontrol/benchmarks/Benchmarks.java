package dev.sessioncontrol.benchmarks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the benchmarks that are named, or all, and prints one row of a Markdown table for each. */
public final class Benchmarks {
  private interface Benchmark {
    void run(Path scratch, Report report) throws Exception;
  }

  private Benchmarks() {}

  public static void main(String[] names) throws Exception {
    Map<String, Benchmark> all = new LinkedHashMap<>();
    all.put("codex", CodexBenchmark::run);
    all.put("codex-delete", CodexBenchmark::runDelete);
    all.put("opencode", OpenCodeBenchmark::run);
    all.put("openclaw", OpenClawBenchmark::run);
    all.put("claude-code", ClaudeCodeBenchmark::run);
    all.put("cli", CliBenchmark::run);
    all.put("growth", GrowthBenchmark::run);
    all.put("watch", WatchBenchmark::run);
    all.put("export", ExportBenchmark::run);
    all.put("search", SearchBenchmark::run);
    List<String> chosen = names.length == 0 ? List.copyOf(all.keySet()) : List.of(names);
    if (!all.keySet().containsAll(chosen)) {
      System.err.println(
          "The benchmarks are " + all.keySet() + ", but " + chosen + " was asked for.");
      System.exit(2);
    }
    Report report = new Report(System.out);
    for (String name : chosen) {
      Path scratch = Files.createTempDirectory("session-control-benchmark-");
      try {
        requireNonNull(all.get(name)).run(scratch, report);
      } finally {
        try (Stream<Path> files = Files.walk(scratch)) {
          files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        }
      }
    }
  }
}
