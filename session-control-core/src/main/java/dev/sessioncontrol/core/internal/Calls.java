package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.UsageCollector;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a model in one conversation. They are packed into arrays, since a large history has
 * millions. Immutable.
 */
final class Calls {
  /** Stands for an id, a time or a count that is not known. */
  static final long NONE = Long.MIN_VALUE;

  static final int COUNTS = 4;

  private static final int ID = COUNTS;
  private static final int TIME = COUNTS + 1;
  private static final int NUMBERS = COUNTS + 2;

  private final long[] numbers;
  private final BitSet copied = new BitSet(0);
  private final @Nullable String[] models;
  private final @Nullable BigDecimal[] costs;
  private final long bytes;
  private final Optional<String> problem;

  private Calls(Collector from) {
    int size = from.calls.size();
    this.numbers = new long[size * NUMBERS];
    this.models = new String[size];
    this.costs = new BigDecimal[size];
    this.bytes = from.bytes;
    this.problem = from.problem;
    Map<String, String> names = new HashMap<>();
    for (int i = 0; i < size; i++) {
      ModelCall call = from.calls.get(i);
      TokenCounts tokens = call.tokens().orElseGet(() -> TokenCounts.of(null, null, null, null));
      int at = i * NUMBERS;
      numbers[at] = tokens.input().orElse(NONE);
      numbers[at + 1] = tokens.output().orElse(NONE);
      numbers[at + 2] = tokens.cacheRead().orElse(NONE);
      numbers[at + 3] = tokens.cacheWrite().orElse(NONE);
      numbers[at + ID] = call.id().map(Calls::hash).orElse(NONE);
      numbers[at + TIME] = call.time().map(Instant::getEpochSecond).orElse(NONE);
      copied.set(i, call.copied());
      models[i] =
          call.model().map(model -> names.computeIfAbsent(model, same -> same)).orElse(null);
      costs[i] = call.cost().orElse(null);
    }
  }

  int size() {
    return models.length;
  }

  /**
   * Returns a hash of the call's id. Among a million, two are equal once in thirty million
   * histories.
   */
  long id(int call) {
    return numbers[call * NUMBERS + ID];
  }

  boolean isCopied(int call) {
    return copied.get(call);
  }

  long epochSecond(int call) {
    return numbers[call * NUMBERS + TIME];
  }

  /** Returns one of a call's counts, in the order of {@link TokenCounts#of}. */
  long count(int call, int which) {
    return numbers[call * NUMBERS + which];
  }

  @Nullable String model(int call) {
    return models[call];
  }

  @Nullable BigDecimal cost(int call) {
    return costs[call];
  }

  /** Returns the size that the adapter gave. */
  long bytes() {
    return bytes;
  }

  /** Returns the first thing that could not be read. */
  Optional<String> problem() {
    return problem;
  }

  private static long hash(String id) {
    long hash = 0;
    for (int i = 0; i < id.length(); i++) {
      hash = (hash + id.charAt(i)) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 29;
    }
    return hash;
  }

  /** Takes the calls from an adapter. */
  static final class Collector implements UsageCollector {
    private final List<ModelCall> calls = new ArrayList<>();
    private final Map<String, Integer> placesById = new HashMap<>();
    private long bytes = NONE;
    private Optional<String> problem = Optional.empty();

    @Override
    public void call(ModelCall call) {
      if (call.tokens().isEmpty() && call.cost().isEmpty()) {
        return;
      }
      Integer place = call.id().map(id -> placesById.putIfAbsent(id, calls.size())).orElse(null);
      if (place == null) {
        calls.add(call);
      } else if (total(call) > total(calls.get(place))) {
        calls.set(place, call);
      }
    }

    @Override
    public void bytes(long more) {
      bytes = Tally.sum(bytes, more);
    }

    @Override
    public void problem(String message) {
      problem = problem.or(() -> Optional.of(message));
    }

    Calls toCalls() {
      return new Calls(this);
    }

    private static long total(ModelCall call) {
      return call.tokens().map(TokenCounts::total).orElse(0L);
    }
  }
}
