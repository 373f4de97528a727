package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Refs;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns the running totals of one transcript into what each run cost. A fork's first total includes
 * its source's at that moment, and only the source says how much that was. Not thread-safe.
 */
final class Costs {
  private final List<CostState> states = new ArrayList<>();

  /** The output of each call that a fork made itself before its first total. */
  private final Map<String, Long> firstRun = new HashMap<>();

  private boolean isFork;
  private boolean hasOwnCall;
  private @Nullable String source;
  private @Nullable Instant firstOwnCall;
  private @Nullable Instant lastCall;

  /** Takes the next line of a call, and the session that made it. */
  void call(ModelCall call, String origin) {
    lastCall = call.time().orElse(lastCall);
    if (call.copied()) {
      if (!hasOwnCall) {
        isFork = true;
        source = origin;
      }
      return;
    }
    if (!hasOwnCall) {
      hasOwnCall = true;
      firstOwnCall = lastCall;
    }
    if (isFork && states.isEmpty() && call.tokens().isPresent()) {
      firstRun.merge(call.id().orElse(""), call.tokens().get().output().orElse(0), Math::max);
    }
  }

  /** A fork of a compacted conversation starts with the compaction, and may copy no call. */
  void compaction() {
    isFork |= !hasOwnCall && states.isEmpty();
  }

  void state(JsonNode record) {
    states.add(CostState.of(record, lastCall));
  }

  List<CostState> states() {
    return states;
  }

  /**
   * Offers each run's cost, by model.
   *
   * @param names gives the name to count a model under
   * @param statesOf gives the totals of another session
   */
  void offer(
      UsageCollector usage,
      UnaryOperator<String> names,
      Function<String, List<CostState>> statesOf) {
    for (int i = 0; i < states.size(); i++) {
      CostState state = states.get(i);
      CostState before = lastFollowedBy(state, states.subList(0, i));
      if (before == null && isFork && i == 0) {
        before = inSource(state, statesOf);
      }
      for (String model : state.byModel().keySet()) {
        BigDecimal total = state.cost(model);
        BigDecimal own = before == null ? total : total.subtract(before.cost(model));
        if (before == null && isFork) {
          usage.call(shared(state, model, names).copied(true).cost(total).build());
        } else if (own.signum() > 0) {
          String id = String.join(" ", state.session(), state.series(), model, total.toString());
          usage.call(shared(state, model, names).id(id).cost(own).build());
          usage.call(shared(state, model, names).cost(BigDecimal.ZERO).build());
        }
      }
    }
  }

  /**
   * Starts the call that stands for a fork's total which cannot be split. Whoever else spent in its
   * series offers that too, at no cost, so it counts only when they are gone, and only once.
   */
  private static ModelCall.Builder shared(
      CostState state, String model, UnaryOperator<String> names) {
    return ModelCall.builder()
        .id(state.series() + " " + model)
        .time(state.lastCall())
        .model(names.apply(model));
  }

  /**
   * Returns the total that a fork started from. The source may have later ones: those follow calls
   * that are newer than the fork's first, or leave no room for the fork's own tokens.
   */
  private @Nullable CostState inSource(
      CostState first, Function<String, List<CostState>> statesOf) {
    if (source == null || !Refs.isUuid(source)) {
      return null;
    }
    long room = first.output() - firstRun.values().stream().mapToLong(Long::longValue).sum();
    List<CostState> older = statesOf.apply(source).stream().filter(this::isOlder).toList();
    List<CostState> fitting = older.stream().filter(state -> state.output() <= room).toList();
    // A run that was killed leaves calls that no total covers, and then none may fit.
    return lastFollowedBy(first, fitting.isEmpty() ? older : fitting);
  }

  private boolean isOlder(CostState state) {
    Instant time = state.lastCall();
    return time == null || firstOwnCall == null || !time.isAfter(firstOwnCall);
  }

  /** It is the last of all, unless two processes had the conversation open at once. */
  private static @Nullable CostState lastFollowedBy(CostState state, List<CostState> earlier) {
    for (int i = earlier.size() - 1; i >= 0; i--) {
      if (state.mayFollow(earlier.get(i))) {
        return earlier.get(i);
      }
    }
    return null;
  }
}
