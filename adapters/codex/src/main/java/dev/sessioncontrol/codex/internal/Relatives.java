package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Refs;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the threads that belong to another or depend on it. What only rollouts tell is read once
 * for a batch, so a thread that is named here may be gone.
 */
record Relatives(CodexHome home, ThreadIndex index, Batch batch, Deadline deadline) {

  /** Returns all that descend from a thread by these ties, nearest first. */
  Set<String> descendants(String thread, Tie... ties) {
    return Refs.descendants(
        thread, parent -> Stream.of(ties).flatMap(tie -> children(parent, tie).stream()).toList());
  }

  /** Returns the threads that Codex wants deleted before this one. */
  Stream<String> dependants(StoredThread thread) {
    return Stream.concat(
            thread.rollouts().stream().flatMap(rollout -> everyone().forksOf(rollout).stream()),
            children(thread.id(), Tie.ATTACHED).stream())
        .filter(
            fork ->
                !walk().rollouts(fork, List.of()).isEmpty()
                    || index.attachedTo(thread.id()).contains(fork));
  }

  /** Returns the threads whose parent this one is, by any tie. */
  List<String> children(String thread) {
    return Stream.of(Tie.values()).flatMap(tie -> children(thread, tie).stream()).toList();
  }

  private Collection<String> children(String thread, Tie tie) {
    if (index.state() != ThreadIndex.State.COMPLETE) {
      return everyone().childrenOf(thread, tie);
    }
    return switch (tie) {
      case SPAWNED -> index.spawnedBy(thread);
      case ATTACHED -> index.attachedTo(thread);
      case REVIEW -> reviews().childrenOf(thread, tie);
    };
  }

  private RolloutLinks everyone() {
    return batch.once(
        RolloutLinks.class,
        home.folder(),
        () -> new RolloutLinks(List.copyOf(walk().threads()), walk()::wherever, deadline));
  }

  /** The index knows which threads are reviews, and only their rollouts know of what. */
  private RolloutLinks reviews() {
    return batch.once(
        RolloutLinks.class,
        List.of(home.folder(), Tie.REVIEW),
        () ->
            new RolloutLinks(
                index.reviews(), entry -> Rollout.glance(home, entry.rolloutName()), deadline));
  }

  private RolloutWalk walk() {
    return RolloutWalk.once(home, batch, deadline);
  }
}
