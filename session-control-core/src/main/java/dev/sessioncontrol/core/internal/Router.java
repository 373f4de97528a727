package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionDoor.Need;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.internal.verbs.Goal;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.WantedStateAware;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.util.List;
import java.util.Optional;

/** Steps 1 and 2 of the pipeline: checks the arguments and takes the first door that opens. */
record Router(Harnesses harnesses) {
  record Route(Goal goal, HarnessAdapter adapter, SessionDoor door, Attempt attempt)
      implements AutoCloseable {
    SessionMutation mutation() {
      return goal.mutation();
    }

    StoreKey store() {
      return new StoreKey(
          mutation().harness(), Failures.described(Reason.DOOR_FAILED, attempt::lockKey));
    }

    @Override
    public void close() {
      Failures.logging("closing an attempt", attempt::close);
    }
  }

  Route route(SessionVerb verb, SessionMutation given, Batch batch, Deadline deadline) {
    List<SessionDoor> doors = harnesses.requireDoors(given.harness(), verb);
    Harnesses.Opened opened = harnesses.require(given.harness());
    SessionMutation mutation = MutationRules.complete(verb, given, opened);
    Goal goal = Goal.of(verb, mutation);
    checkTargetIsNamed(goal, doors);

    SessionControlException firstRefusal = null;
    for (SessionDoor door : doors) {
      if (door.needs().contains(Need.CONNECTION) && mutation.connection().isEmpty()) {
        continue;
      }
      try {
        Optional<Attempt> attempt = opened.harness().prepare(verb, door, mutation, batch, deadline);
        if (attempt.isPresent()) {
          if (attempt.get() instanceof WantedStateAware aware) {
            aware.useWantedState(goal::holdsAlready);
          }
          return new Route(goal, opened.adapter(), door, attempt.get());
        }
      } catch (RuntimeException | LinkageError e) {
        SessionControlException refusal = Failures.describe(e, Reason.DOOR_FAILED);
        if (refusal.kind() != Reason.Kind.UNSUPPORTED) {
          throw refusal;
        }
        firstRefusal = requireNonNullElse(firstRefusal, refusal);
      }
    }
    throw firstRefusal != null
        ? firstRefusal
        : unmetNeed(verb, mutation, doors.get(doors.size() - 1));
  }

  private static void checkTargetIsNamed(Goal goal, List<SessionDoor> doors) {
    SessionMutation mutation = goal.mutation();
    String action = mutation.harness() + " " + goal.verb().wireName();
    if (doors.stream().allMatch(door -> door.needs().contains(Need.SURFACE))) {
      Checks.require(!mutation.surface().orElse("").isEmpty(), action + " needs a surface.");
    } else if (mutation.surface().isPresent()) {
      throw Checks.badArgument(action + " takes no surface.");
    } else if (!goal.creates() && mutation.session().isEmpty()) {
      throw Checks.badArgument(action + " needs a session.");
    }
  }

  private static SessionControlException unmetNeed(
      SessionVerb verb, SessionMutation mutation, SessionDoor door) {
    String action = mutation.harness() + " " + verb.wireName();
    if (door.needs().contains(Need.CONNECTION) && mutation.connection().isEmpty()) {
      return Checks.badArgument(
          action
              + " types "
              + door.slashCommand().orElse("a command")
              + " into a running conversation, so it needs a connection.");
    }
    if (door.needs().contains(Need.ENDPOINT) && mutation.baseUrl().isEmpty()) {
      return Checks.badArgument(action + " needs the baseUrl of a running server.");
    }
    if (door.needs().contains(Need.PROGRAM)) {
      return SessionControlException.of(
          Reason.NOT_INSTALLED,
          action + " needs the harness's program. Install it, or configure its path.");
    }
    return SessionControlException.of(
        Reason.NO_DOOR, "The adapter opened no door for " + action + ".");
  }
}
