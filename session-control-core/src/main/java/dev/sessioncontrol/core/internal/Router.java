package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionDoor.Need;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.internal.verbs.Goal;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Steps 1 and 2 of the pipeline: checks the arguments and takes the first door that opens. */
record Router(Harnesses harnesses, Backups backups) {
  /**
   * A job with the door that it goes through.
   *
   * @param trash only for a delete that keeps a backup
   */
  record Route(
      Job job, SessionDoor door, Attempt attempt, @Nullable Trash trash, boolean isReversible)
      implements AutoCloseable {
    Goal goal() {
      return job.goal;
    }

    HarnessAdapter adapter() {
      return job.opened.adapter();
    }

    SessionMutation mutation() {
      return goal().mutation();
    }

    StoreKey store() {
      return new StoreKey(
          mutation().harness(), Failures.described(Reason.DOOR_FAILED, attempt::lockKey));
    }

    @Override
    public void close() {
      Failures.logging("closing an attempt", attempt::close);
      job.close();
      if (trash != null) {
        trash.close();
      }
    }
  }

  Route route(SessionVerb verb, SessionMutation given, Batch batch, Allowance allowance) {
    HarnessId changed = given.to().filter(to -> verb == SessionVerb.FORK).orElse(given.harness());
    List<SessionDoor> doors = harnesses.requireDoors(changed, verb);
    Harnesses.Opened opened = harnesses.require(given.harness());
    SessionMutation complete = MutationRules.complete(verb, given, opened);
    SessionMutation mutation =
        needSurface(doors) ? withSurface(complete, opened, allowance) : complete;
    Goal goal = Goal.of(verb, mutation);
    checkTargetIsNamed(goal, doors);
    Job job =
        switch (verb) {
          case FORK -> ForkJob.open(given, opened, harnesses.require(changed), allowance);
          case RESTORE -> RestoreJob.open(mutation, opened, backups.shelf(), allowance);
          default -> new Job(goal, opened);
        };
    try {
      return firstThatOpens(job, doors, batch, allowance);
    } catch (RuntimeException e) {
      job.close();
      throw e;
    }
  }

  private Route firstThatOpens(Job job, List<SessionDoor> doors, Batch batch, Allowance allowance) {
    SessionVerb verb = job.goal.verb();
    SessionMutation mutation = job.goal.mutation();
    SessionControlException firstRefusal = null;
    for (SessionDoor door : doors) {
      if (door.needs().contains(Need.CONNECTION) && mutation.connection().isEmpty()) {
        continue;
      }
      try {
        Optional<Attempt> attempt = job.prepare(door, batch, allowance.deadline());
        if (attempt.isPresent()) {
          return route(job, door, attempt.get(), allowance);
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

  private Route route(Job job, SessionDoor door, Attempt attempt, Allowance allowance) {
    Goal goal = job.goal;
    if (goal.mutation().keepBackup()) {
      boolean canRestore = hasDoor(job, SessionVerb.RESTORE);
      StoreReader reader = StoreReader.of(job.opened, goal.mutation(), allowance.timeout());
      return new Route(job, door, attempt, new Trash(backups, reader, canRestore), false);
    }
    boolean isReversible =
        goal.isUndoneByDelete() ? hasDoor(job, SessionVerb.DELETE) : !goal.discards();
    return new Route(job, door, attempt, null, isReversible);
  }

  private boolean hasDoor(Job job, SessionVerb verb) {
    return !harnesses.cell(job.opened.id(), verb).doors().isEmpty();
  }

  private static boolean needSurface(List<SessionDoor> doors) {
    return doors.stream().allMatch(door -> door.needs().contains(Need.SURFACE));
  }

  /**
   * Adds the surface of a binding that is named by its id alone. The id stays, so the guard refuses
   * if another binding has taken that surface.
   */
  private static SessionMutation withSurface(
      SessionMutation mutation, Harnesses.Opened opened, Allowance allowance) {
    SessionRef ref = mutation.ref().orElse(null);
    if (ref == null || mutation.surface().isPresent()) {
      return mutation;
    }
    try (StoreReader reader = StoreReader.of(opened, mutation, allowance.timeout())) {
      return mutation.toBuilder().surface(reader.require(ref).surface().orElse(null)).build();
    }
  }

  private static void checkTargetIsNamed(Goal goal, List<SessionDoor> doors) {
    SessionMutation mutation = goal.mutation();
    String action = mutation.harness() + " " + goal.verb().wireName();
    if (needSurface(doors)) {
      Checks.require(
          !mutation.surface().orElse("").isEmpty(),
          action + " needs a surface, or the id of a binding.");
    } else if (mutation.surface().isPresent()) {
      throw Checks.badArgument(action + " takes no surface.");
    } else if (goal.needsSession() && mutation.session().isEmpty()) {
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
