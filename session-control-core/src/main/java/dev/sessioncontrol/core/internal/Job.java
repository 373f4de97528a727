package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.core.internal.verbs.Goal;
import dev.sessioncontrol.internal.WantedStateAware;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import java.util.Optional;

/**
 * One mutation whose arguments have been checked, with what it reads besides the adapter's looks: a
 * backup, or the source of a fork. Closing it closes those.
 */
class Job implements AutoCloseable {
  final Goal goal;
  final Harnesses.Opened opened;

  /** Takes the goal, and the harness whose store is to change. */
  Job(Goal goal, Harnesses.Opened opened) {
    this.goal = goal;
    this.opened = opened;
  }

  /** Asks the adapter to bind a door. */
  Optional<Attempt> prepare(SessionDoor door, Batch batch, Deadline deadline) {
    Optional<Attempt> attempt =
        opened.harness().prepare(goal.verb(), door, goal.mutation(), batch, deadline);
    if (attempt.orElse(null) instanceof WantedStateAware aware) {
      aware.useWantedState(goal::holdsAlready);
    }
    return attempt;
  }

  /** Returns a proven outcome with what this job knows besides. */
  SessionMutationOutcome finish(SessionMutationOutcome outcome) {
    return outcome;
  }

  @Override
  public void close() {}
}
