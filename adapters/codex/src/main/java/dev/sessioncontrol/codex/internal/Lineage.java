package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rollouts that hold a thread's history. A fork or a revert refers to what came before it.
 *
 * @param rollouts newest first
 * @param lost the id of the rollout that the oldest refers to, if that is gone or too short
 */
record Lineage(List<Rollout> rollouts, Optional<String> lost) {
  static Lineage of(Rollout newest, RolloutWalk walk) {
    return follow(new ArrayList<>(List.of(newest)), baseOf(newest), walk);
  }

  /** Returns the history that a rollout refers to, without that rollout. */
  static Lineage from(RolloutHead.Base base, RolloutWalk walk) {
    return follow(new ArrayList<>(), base, walk);
  }

  private static Lineage follow(
      List<Rollout> found, RolloutHead.@Nullable Base first, RolloutWalk walk) {
    RolloutHead.Base base = first;
    while (base != null) {
      Rollout earlier = walk.history(base.historyId()).orElse(null);
      if (earlier == null
          || found.contains(earlier)
          || (!earlier.isCompressed() && earlier.size() < base.endOffset())) {
        return new Lineage(found, Optional.of(base.historyId()));
      }
      found.add(earlier);
      base = baseOf(earlier);
    }
    return new Lineage(found, Optional.empty());
  }

  private static RolloutHead.@Nullable Base baseOf(Rollout rollout) {
    return RolloutHead.readMeta(rollout).orElse(RolloutHead.UNKNOWN).historyBase();
  }

  /**
   * Refuses a thread whose history is not all there. Codex could neither resume nor fork it.
   *
   * @throws SessionControlException {@code BLOCKED}
   */
  void checkWhole(String thread) {
    if (lost.isPresent()) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          ("%s takes its earlier history from %s, which Codex no longer has in full. Restore that"
                  + " first: an export still gives the messages that are kept.")
              .formatted(thread, Text.quoted(lost.get())));
    }
  }

  /** Returns whether Codex has listed the turns of each rollout. It shows none before that. */
  boolean hasTurnsListed(CodexHome home, Deadline deadline) {
    String table = "thread_history_projection_state";
    try (Sqlite turns =
        Sqlite.open(home.databaseFolder().resolve("thread_history_1.sqlite"), deadline)) {
      return turns.hasTable(table)
          && rollouts.stream()
              .map(rollout -> rollout.name().historyId())
              .allMatch(id -> turns.exists("SELECT 1 FROM " + table + " WHERE thread_id = ?", id));
    }
  }
}
