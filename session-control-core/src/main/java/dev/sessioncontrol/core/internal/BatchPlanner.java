package dev.sessioncontrol.core.internal;

import static java.util.function.Predicate.not;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.spi.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Plans a batch as a whole: what it will itself remove blocks nothing. */
final class BatchPlanner {
  private BatchPlanner() {}

  static List<BatchResult<SessionPlan>> plan(
      Pipeline pipeline, SessionVerb verb, List<SessionMutation> mutations) {
    Batch batch = Batch.ofPlans(mutations.size());
    List<BatchResult<SessionPlan>> results = new ArrayList<>();
    for (SessionMutation mutation : mutations) {
      try {
        results.add(BatchResult.success(mutation, pipeline.plan(verb, mutation, batch)));
      } catch (RuntimeException | LinkageError e) {
        results.add(BatchResult.failure(mutation, Failures.describe(e, Reason.DOOR_FAILED)));
      }
    }
    Set<SessionRef> cleared = cleared(results);
    return results.stream().map(result -> withoutBlockers(result, cleared)).toList();
  }

  /**
   * Returns the indices of a batch in the groups that run one after another. A delete that keeps a
   * backup goes before those of its children, which must be in that backup, and before any that
   * keeps none.
   */
  static List<List<Integer>> waves(
      Pipeline pipeline, SessionVerb verb, List<SessionMutation> mutations) {
    List<SessionMutation> keeping = mutations.stream().filter(SessionMutation::keepBackup).toList();
    Map<SessionRef, Integer> ancestors = new HashMap<>();
    Map<SessionMutation, SessionRef> targets = new HashMap<>();
    if (keeping.size() > 1) {
      for (BatchResult<SessionPlan> result : plan(pipeline, verb, keeping)) {
        result
            .value()
            .flatMap(SessionPlan::row)
            .ifPresent(row -> targets.put(result.mutation(), row.ref()));
        result
            .value()
            .ifPresent(
                plan ->
                    plan.affected().forEach(row -> ancestors.merge(row.ref(), 1, Integer::sum)));
      }
    }
    Map<Integer, List<Integer>> waves = new TreeMap<>();
    for (int index = 0; index < mutations.size(); index++) {
      SessionMutation mutation = mutations.get(index);
      int wave =
          mutation.keepBackup()
              ? Optional.ofNullable(targets.get(mutation)).map(ancestors::get).orElse(0)
              : Integer.MAX_VALUE;
      waves.computeIfAbsent(wave, first -> new ArrayList<>()).add(index);
    }
    return List.copyOf(waves.values());
  }

  private static Set<SessionRef> cleared(List<BatchResult<SessionPlan>> results) {
    Set<SessionRef> cleared = new HashSet<>();
    int known;
    do {
      known = cleared.size();
      for (BatchResult<SessionPlan> result : results) {
        SessionPlan plan = result.value().orElse(null);
        if (plan != null
            && (plan.activity() != Activity.BUSY || result.mutation().whenBusy() != WhenBusy.REFUSE)
            && cleared.containsAll(plan.blockers())) {
          plan.row().ifPresent(row -> cleared.add(row.ref()));
          plan.affected().forEach(row -> cleared.add(row.ref()));
        }
      }
    } while (cleared.size() > known);
    return cleared;
  }

  private static BatchResult<SessionPlan> withoutBlockers(
      BatchResult<SessionPlan> result, Set<SessionRef> cleared) {
    SessionPlan plan = result.value().orElse(null);
    if (plan == null) {
      return result;
    }
    List<SessionRef> left = plan.blockers().stream().filter(not(cleared::contains)).toList();
    return BatchResult.success(result.mutation(), plan.toBuilder().blockers(left).build());
  }
}
