package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.internal.Router.Route;
import dev.sessioncontrol.spi.Batch;
import java.time.Duration;
import java.util.function.Function;

/** Routes each mutation to a door, and runs its other steps under the lock of its store. */
record Pipeline(Router router, StoreLocks locks, Duration defaultTimeout) {

  SessionPlan plan(SessionVerb verb, SessionMutation mutation, Batch batch) {
    return locked(verb, mutation, batch, Steps::plan);
  }

  SessionMutationOutcome mutate(
      SessionVerb verb, SessionMutation mutation, Batch batch, Ledger ledger, Overlap overlap) {
    return locked(verb, mutation, batch, steps -> steps.mutate(ledger, overlap));
  }

  /** Runs a mutation that is no item of a batch. */
  SessionMutationOutcome mutate(
      SessionVerb verb, SessionMutation mutation, Batch batch, Ledger ledger) {
    return mutate(verb, mutation, batch, ledger, Overlap.none());
  }

  /** A harness that is not there, or whose adapter fails, says so for each of its items. */
  boolean overlaps(HarnessId harness, SessionVerb verb) {
    return Failures.orElse(
        false,
        "asking whether changes may overlap",
        () -> router.harnesses().require(harness).adapter().overlappingVerbs().contains(verb));
  }

  private <T> T locked(
      SessionVerb verb, SessionMutation mutation, Batch batch, Function<Steps, T> work) {
    Allowance allowance = new Allowance(mutation.timeout().orElse(defaultTimeout));
    allowance.deadline().check("starting");
    Route route = router.route(verb, mutation, batch, allowance);
    try (route) {
      return locks.holding(
          route.store(),
          batch,
          allowance.deadline(),
          () -> work.apply(new Steps(route, batch, allowance)));
    }
  }
}
