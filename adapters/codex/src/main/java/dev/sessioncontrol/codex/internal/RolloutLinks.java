package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.spi.Deadline;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Who belongs to whom and who forked whom, from the first line of some rollouts. */
final class RolloutLinks {
  private final Map<RolloutHead.Parent, Set<String>> childrenByParent = new HashMap<>();
  private final Map<String, Set<String>> forksByHistory = new HashMap<>();

  RolloutLinks(Stream<Rollout> rollouts, Deadline deadline) {
    rollouts.forEach(
        rollout -> {
          deadline.check("looking for forks and children");
          RolloutHead head = RolloutHead.readMeta(rollout).orElse(RolloutHead.UNKNOWN);
          if (head.parent() != null) {
            link(childrenByParent, head.parent(), rollout);
          }
          if (head.historyBase() != null) {
            link(forksByHistory, head.historyBase().historyId(), rollout);
          }
        });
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
