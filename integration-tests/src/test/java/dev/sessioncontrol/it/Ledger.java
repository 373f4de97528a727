package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TokenCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The tokens that a mock model handed out, and for which requests. No two answers get the same
 * counts, so a call that is counted in place of another shows in the sum.
 */
final class Ledger {
  /**
   * The usage of one answer. The input includes what was read from the cache or written to it, and
   * the output the reasoning.
   */
  record Usage(long input, long cached, long written, long output, long reasoning) {
    Usage(long input, long cached, long output, long reasoning) {
      this(input, cached, 0, output, reasoning);
    }

    long uncached() {
      return input - cached - written;
    }

    Map<String, Object> forChat() {
      return named("prompt_tokens", "completion_tokens");
    }

    Map<String, Object> forResponses() {
      return named("input_tokens", "output_tokens");
    }

    private Map<String, Object> named(String inputName, String outputName) {
      return Map.of(
          inputName,
          input,
          inputName + "_details",
          Map.of("cached_tokens", cached),
          outputName,
          output,
          outputName + "_details",
          Map.of("reasoning_tokens", reasoning),
          "total_tokens",
          input + output);
    }
  }

  record Line(JsonNode request, Usage usage) {}

  private final List<Line> lines = new ArrayList<>();

  Usage handOut(JsonNode request) {
    return handOut(request, 0);
  }

  private synchronized Usage handOut(JsonNode request, long written) {
    long n = lines.size();
    Usage usage = new Usage(1009 + 37 * n, 211 + 11 * n, written, 101 + 7 * n, 13 + 3 * n);
    lines.add(new Line(request, usage));
    return usage;
  }

  /** Does the same for a protocol that counts writes to the cache. */
  synchronized Usage handOutWithWrites(JsonNode request) {
    return handOut(request, 53 + 5L * lines.size());
  }

  /** Returns a line for each answer so far, oldest first. */
  synchronized List<Line> lines() {
    return List.copyOf(lines);
  }

  TokenCounts total() {
    return total(request -> true);
  }

  /**
   * Sums the answers to the requests that pass. Writes to the cache are absent if there were none.
   */
  TokenCounts total(Predicate<JsonNode> requests) {
    List<Usage> usages =
        lines().stream().filter(line -> requests.test(line.request())).map(Line::usage).toList();
    long written = usages.stream().mapToLong(Usage::written).sum();
    return TokenCounts.of(
        usages.stream().mapToLong(Usage::uncached).sum(),
        usages.stream().mapToLong(Usage::output).sum(),
        usages.stream().mapToLong(Usage::cached).sum(),
        written == 0 ? null : written);
  }

  /** Makes counts comparable with a total, for a harness that stores 0 as its cache writes. */
  static TokenCounts withoutZeroWrites(TokenCounts counts) {
    if (counts.cacheWrite().orElse(0) != 0) {
      return counts;
    }
    return TokenCounts.of(
        counts.input().orElseThrow(),
        counts.output().orElseThrow(),
        counts.cacheRead().orElseThrow(),
        null);
  }
}
