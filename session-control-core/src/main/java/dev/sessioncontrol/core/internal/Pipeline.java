package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.core.internal.Router.Route;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Takes every mutation through route, validate, observe, guard, act, observe and judge. */
final class Pipeline {
  /** Reading back gets at least this long, so that a timeout can still be followed by the truth. */
  private static final Duration READ_BACK = Duration.ofSeconds(5);

  private final Router router;
  private final Duration defaultTimeout;
  private final StoreLocks locks = new StoreLocks();

  Pipeline(Router router, Duration defaultTimeout) {
    this.router = router;
    this.defaultTimeout = defaultTimeout;
  }

  SessionPlan plan(SessionVerb verb, SessionMutation mutation, Batch batch) {
    return locked(
        verb,
        mutation,
        batch,
        (route, deadline) -> {
          Guard guard = observe(route, deadline);
          guard.checkFound();
          return guard.plan(route.attempt().ran());
        });
  }

  SessionMutationOutcome mutate(
      SessionVerb verb, SessionMutation mutation, Batch batch, Ledger ledger) {
    return locked(
        verb,
        mutation,
        batch,
        (route, deadline) -> {
          SessionMutationOutcome outcome = mutate(route, deadline, ledger);
          ledger.record(route.store(), outcome);
          return outcome;
        });
  }

  private <T> T locked(
      SessionVerb verb,
      SessionMutation mutation,
      Batch batch,
      BiFunction<Route, Deadline, T> steps) {
    Deadline deadline = Deadline.after(mutation.timeout().orElse(defaultTimeout));
    deadline.check("starting");
    Route route = router.route(verb, mutation, batch, deadline);
    try (route) {
      return locks.holding(route.store(), deadline, () -> steps.apply(route, deadline));
    }
  }

  private static SessionMutationOutcome mutate(Route route, Deadline deadline, Ledger ledger) {
    Guard guard = observe(route, deadline);
    Optional<SessionMutationOutcome> earlier = ledger.settled(route, guard);
    if (earlier.isPresent()) {
      return earlier.get();
    }
    check(route, guard, ledger);

    List<String> notes = new ArrayList<>();
    if (!guard.busy().isEmpty() && route.mutation().whenBusy() == WhenBusy.STOP) {
      stop(route, guard, deadline);
      notes.add("A running turn was stopped first.");
      guard = observe(route, deadline);
      check(route, guard, ledger);
    }
    if (!guard.changes()) {
      return unchanged(route, guard);
    }
    if (!guard.busy().isEmpty()) {
      if (route.mutation().whenBusy() != WhenBusy.PROCEED) {
        throw guard.inUse(
            notes.isEmpty()
                ? "Wait for it or close it, or set whenBusy to STOP or PROCEED."
                : "It was stopped, and is busy again.");
      }
      notes.add("The conversation was in use. Whatever uses it may fail, or write it again.");
    }
    notes.addAll(guard.warnings());
    deadline.check("reading the store");
    return actAndJudge(route, guard.before(), notes, deadline);
  }

  private static Guard observe(Route route, Deadline deadline) {
    return new Guard(
        goal(route), route.door(), Failures.reading(() -> route.attempt().before(deadline)));
  }

  private static void check(Route route, Guard guard, Ledger ledger) {
    guard.checkFound();
    guard.checkAsPlanned(ref -> ledger.changed(route.store(), ref));
    if (guard.changes()) {
      guard.checkNotBlocked();
    }
  }

  private static void stop(Route route, Guard guard, Deadline deadline) {
    boolean stopped;
    try {
      stopped = route.attempt().stop(guard.before(), deadline);
    } catch (RuntimeException | LinkageError e) {
      throw Failures.describe(e, Reason.DOOR_FAILED);
    }
    if (!stopped) {
      throw guard.inUse("It cannot be stopped from here: stop it where it runs.");
    }
  }

  private static SessionMutationOutcome unchanged(Route route, Guard guard) {
    Observation target = guard.before().target().orElseThrow();
    Proof proof = Proof.of(guard.before().source(), goal(route).evidence(target));
    return SessionMutationOutcome.builder(route.verb(), target.ref(), route.door(), proof)
        .row(target.row())
        .changed(false)
        .warnings(guard.warnings())
        .build();
  }

  private static SessionMutationOutcome actAndJudge(
      Route route, Snapshot before, List<String> warnings, Deadline deadline) {
    Receipt receipt;
    try {
      receipt = route.attempt().act(before, deadline);
    } catch (RuntimeException | LinkageError e) {
      // Nothing says how far the adapter got.
      receipt = Receipt.lost(Failures.describe(e, Reason.DOOR_FAILED));
    }
    Judge.Act act = new Judge.Act(route.door(), route.attempt().ran(), receipt, warnings);
    return Judge.verdict(
        goal(route), before, act, readBack(route.attempt(), before, act, deadline));
  }

  /** Observes with the interrupt flag put aside, since even a cancelled call is owed the truth. */
  private static Snapshot readBack(
      Attempt attempt, Snapshot before, Judge.Act act, Deadline deadline) {
    boolean interrupted = Thread.interrupted();
    try {
      boolean hurried = interrupted || deadline.remaining().compareTo(READ_BACK) < 0;
      return attempt.after(before, act.receipt(), hurried ? Deadline.after(READ_BACK) : deadline);
    } catch (RuntimeException | LinkageError e) {
      if (!interrupted && Thread.currentThread().isInterrupted()) {
        return readBack(attempt, before, act, deadline);
      }
      throw Judge.unobserved(act, Failures.describe(e, Reason.STORE_UNREADABLE));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static Goal goal(Route route) {
    return new Goal(route.verb(), route.mutation());
  }
}
