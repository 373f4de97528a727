package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.spi.Deadline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Who spawned and who forked whom, from the first line of every rollout in a home. */
final class Lineage {
  private final Map<String, Set<String>> childrenByParent = new HashMap<>();
  private final Map<String, Set<String>> forksByHistory = new HashMap<>();

  Lineage(RolloutWalk walk, Deadline deadline) {
    for (String thread : walk.threads()) {
      deadline.check("looking for forks and children");
      for (Rollout rollout : walk.rollouts(thread, List.of())) {
        RolloutHead head = RolloutHead.readMeta(rollout).orElse(RolloutHead.UNKNOWN);
        link(childrenByParent, head.parent(), thread);
        RolloutHead.Base base = head.historyBase();
        link(forksByHistory, base == null ? null : base.historyId(), thread);
      }
    }
  }

  Set<String> childrenOf(String thread) {
    return childrenByParent.getOrDefault(thread, Set.of());
  }

  /** Returns the threads that refer to a rollout's history. After a revert, its own is one. */
  Set<String> forksOf(Rollout rollout) {
    return forksByHistory.getOrDefault(rollout.name().historyId(), Set.of());
  }

  private static void link(Map<String, Set<String>> links, @Nullable String from, String to) {
    if (from != null) {
      links.computeIfAbsent(from, key -> new TreeSet<>()).add(to);
    }
  }
}
