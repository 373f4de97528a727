package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.Slices;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Who belongs to whom and who forked whom, from the first line of some rollouts. */
final class RolloutLinks {
  private static final int FEWEST_FOR_A_SLICE = 200;

  private record Linked(Rollout rollout, RolloutHead head) {}

  private final Map<RolloutHead.Parent, Set<String>> childrenByParent = new HashMap<>();
  private final Map<String, Set<String>> forksByHistory = new HashMap<>();

  /** Reads the rollouts of these threads, several at a time where they are many. */
  <T> RolloutLinks(List<T> threads, Function<T, List<Rollout>> rolloutsOf, Deadline deadline) {
    Function<List<T>, List<Linked>> reader =
        slice ->
            linkedAmong(
                slice.stream().flatMap(thread -> rolloutsOf.apply(thread).stream()), deadline);
    Slices.read(threads, FEWEST_FOR_A_SLICE, reader, deadline)
        .forEach(slice -> slice.forEach(this::add));
  }

  private static List<Linked> linkedAmong(Stream<Rollout> rollouts, Deadline deadline) {
    return rollouts
        .map(
            rollout -> {
              deadline.check("looking for forks and children");
              return new Linked(rollout, RolloutHead.readMeta(rollout).orElse(RolloutHead.UNKNOWN));
            })
        .filter(read -> read.head().parent() != null || read.head().historyBase() != null)
        .toList();
  }

  private void add(Linked linked) {
    RolloutHead head = linked.head();
    if (head.parent() != null) {
      link(childrenByParent, head.parent(), linked.rollout());
    }
    if (head.historyBase() != null) {
      link(forksByHistory, head.historyBase().historyId(), linked.rollout());
    }
  }

  Set<String> childrenOf(String thread, Tie tie) {
    return childrenByParent.getOrDefault(new RolloutHead.Parent(thread, tie), Set.of());
  }

  /** Returns the threads that refer to a rollout's history. After a revert, its own is one. */
  Set<String> forksOf(Rollout rollout) {
    return forksByHistory.getOrDefault(rollout.name().historyId(), Set.of());
  }

  private static <K> void link(Map<K, Set<String>> links, K from, Rollout to) {
    links.computeIfAbsent(from, key -> new TreeSet<>()).add(to.name().thread());
  }
}
