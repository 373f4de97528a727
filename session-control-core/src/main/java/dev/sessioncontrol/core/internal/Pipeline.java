package dev.sessioncontrol.core.internal;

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
      SessionVerb verb, SessionMutation mutation, Batch batch, Ledger ledger) {
    return locked(verb, mutation, batch, steps -> steps.mutate(ledger));
  }

  private <T> T locked(
      SessionVerb verb, SessionMutation mutation, Batch batch, Function<Steps, T> work) {
    Allowance allowance = new Allowance(mutation.timeout().orElse(defaultTimeout));
    allowance.deadline().check("starting");
    Route route = router.route(verb, mutation, batch, allowance);
    try (route) {
      return locks.holding(
          route.store(),
          allowance.deadline(),
          () -> work.apply(new Steps(route, batch, allowance)));
    }
  }
}
