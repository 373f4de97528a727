package dev.sessioncontrol.internal;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** Carries out the plans of a batch, and no more than they say. */
public final class PlannedBatch {
  private PlannedBatch() {}

  /**
   * Returns a result for each plan, in their order. One that failed stays a failure, and is not
   * run.
   */
  public static List<BatchResult<SessionMutationOutcome>> run(
      List<BatchResult<SessionPlan>> plans,
      Function<List<SessionMutation>, List<BatchResult<SessionMutationOutcome>>> mutateAll) {
    List<SessionMutation> sound =
        plans.stream()
            .filter(plan -> plan.value().isPresent())
            .map(plan -> plan.mutation().toBuilder().expecting(plan.orElseThrow()).build())
            .toList();
    Iterator<BatchResult<SessionMutationOutcome>> done = mutateAll.apply(sound).iterator();
    List<BatchResult<SessionMutationOutcome>> results = new ArrayList<>();
    for (BatchResult<SessionPlan> plan : plans) {
      results.add(
          plan.error().isPresent()
              ? BatchResult.failure(plan.mutation(), plan.error().get())
              : done.next());
    }
    return results;
  }
}
