package dev.sessioncontrol.core.internal;

import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.core.internal.verbs.Goal;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Notices;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Step 4 of the pipeline: what the first snapshot says about going ahead. Pure. */
record Guard(Goal goal, SessionDoor door, Snapshot before) {

  /** Refuses a target that is absent, or that the adapter resolved to another id. */
  void checkFound() {
    SessionMutation mutation = goal.mutation();
    boolean found =
        before
            .target()
            .filter(seen -> mutation.session().map(seen.ref().id()::equals).orElse(true))
            .isPresent();
    if (!found && !goal.creates()) {
      String what =
          mutation
              .surface()
              .map(surface -> "live binding on " + Text.quoted(surface))
              .orElseGet(() -> "conversation " + Text.quoted(mutation.session().orElse("")));
      throw Failures.withNotices(
          SessionControlException.of(
              Reason.NOT_FOUND,
              mutation.harness()
                  + " has no "
                  + what
                  + mutation.profile().map(name -> " in profile " + Text.quoted(name)).orElse("")
                  + ". List its conversations to get the exact id."),
          before.notices());
    }
  }

  /** Refuses to do other than what the expected plan said, apart from what this batch has done. */
  void checkAsPlanned(Predicate<SessionRef> doneByBatch) {
    SessionPlan plan = goal.mutation().expecting().orElse(null);
    if (plan == null) {
      return;
    }
    if (plan.verb() != goal.verb()) {
      throw Checks.badArgument(
          "The expected plan is for "
              + plan.verb().wireName()
              + ", not for "
              + goal.verb().wireName()
              + ".");
    }
    if (!plan.row().map(SessionRow::ref).equals(goal.plannedRow(before).map(SessionRow::ref))
        || !plan.harness().equals(goal.mutation().harness())
        || !plan.incarnation().equals(incarnation())) {
      throw stale("This is not the conversation that the plan was made for.");
    }
    Set<SessionRef> planned =
        plan.affected().stream().map(SessionRow::ref).filter(doneByBatch.negate()).collect(toSet());
    List<SessionRef> actual = goal.plannedAlong(before).stream().map(SessionRow::ref).toList();
    if (changes() && !planned.equals(Set.copyOf(actual))) {
      throw stale("Others than those in the plan would go along now: " + Words.ids(actual) + ".");
    }
  }

  /** Refuses to do away with what the user has pinned since they agreed to the plan. */
  void checkNotPinnedSincePlan() {
    checkSincePlan("Pinned", UseSincePlan::wasPinned);
  }

  /** Refuses to do away with what the user had not seen when they agreed to the plan. */
  void checkUnusedSincePlan() {
    if (goal.mutation().whenBusy() == WhenBusy.REFUSE || goal.mutation().onlyIfUnused()) {
      checkSincePlan("Used", UseSincePlan::wasUsed);
    }
  }

  private void checkSincePlan(String what, BiPredicate<UseSincePlan, Observation> happened) {
    SessionMutation mutation = goal.mutation();
    if (mutation.expecting().isPresent()
        && changes()
        && (goal.discards() || mutation.onlyIfUnused())) {
      UseSincePlan since = new UseSincePlan(mutation.expecting().get());
      List<SessionRef> refs =
          subjects().filter(seen -> happened.test(since, seen)).map(Observation::ref).toList();
      if (!refs.isEmpty()) {
        throw stale(what + " since the plan was made: " + Words.ids(refs) + ".");
      }
    }
  }

  void checkNotBlocked() {
    if (!before.blockers().isEmpty()) {
      throw SessionControlException.builder(
              Reason.BLOCKED,
              "Other conversations depend on this one: "
                  + Words.ids(before.blockers())
                  + ". "
                  + "Run "
                  + goal.verb().wireName()
                  + " on them first, or put them in the same batch.")
          .blockers(before.blockers())
          .build();
    }
  }

  boolean changes() {
    return goal.changes(before);
  }

  /** Returns the conversations in use that this mutation would disturb. */
  List<SessionRef> busy() {
    return guarded()
        .filter(seen -> seen.activity() == Activity.BUSY)
        .map(Observation::ref)
        .toList();
  }

  /** The usual next step is left out where it cannot work: the adapter's notice then has one. */
  SessionControlException inUse(String nextStep) {
    boolean isHeld = before.notices().stream().map(Notice::code).anyMatch(Notice.HELD::equals);
    return Failures.withNotices(
        SessionControlException.builder(
                Reason.IN_USE, "In use: " + Words.ids(busy()) + (isHeld ? "." : ". " + nextStep))
            .blockers(busy())
            .build(),
        before.notices());
  }

  List<Notice> notices() {
    List<Notice> notices = new ArrayList<>(before.notices());
    if (guarded().anyMatch(seen -> seen.activity() == Activity.UNKNOWN)) {
      notices.add(
          Notice.of(
              Notice.USE_UNKNOWN,
              "There is no way to tell whether something is using this conversation."));
    }
    if (!changes() && !goal.takenAlong(before).isEmpty()) {
      notices.add(
          Notices.other(
              "These usually go along with it and stay as they are: "
                  + Words.ids(goal.takenAlong(before).stream().map(Observation::ref).toList())
                  + "."));
    }
    return notices;
  }

  SessionPlan.Builder plan(String wouldRun) {
    SessionPlan.Builder plan =
        SessionPlan.builder(goal.mutation().harness(), goal.verb(), door)
            .row(goal.plannedRow(before).orElse(null))
            .incarnation(incarnation())
            .changes(changes())
            .activity(
                guarded()
                    .map(Observation::activity)
                    .max(Comparator.naturalOrder())
                    .orElse(Activity.IDLE))
            .useMark(UseSincePlan.mark(subjects()));
    if (changes()) {
      plan.wouldRun(wouldRun).affected(goal.plannedAlong(before)).blockers(before.blockers());
    }
    return plan;
  }

  /** Starts the outcome for a target that this look already shows as wanted. */
  SessionMutationOutcome.Builder asFound(SessionRef ref, SessionDoor through) {
    String evidence = before.target().map(goal::evidence).orElse("nothing of it is left");
    return SessionMutationOutcome.builder(
            goal.verb(), ref, through, Proof.of(before.source(), evidence))
        .row(before.target().map(Observation::row).orElse(null));
  }

  /** A LIVE door's own connection keeps the conversation busy, so that is no cause to refuse. */
  private Stream<Observation> guarded() {
    boolean exempt = !changes() || !goal.disturbsUse();
    boolean isLive = door.kind() == SessionDoor.Kind.LIVE;
    return before.observations().stream()
        .filter(seen -> !exempt && seen.role() != Role.BYSTANDER)
        .filter(seen -> !(isLive && seen.activity() == Activity.BUSY));
  }

  /** Returns the conversations that the door is going to change. */
  Stream<Observation> subjects() {
    return Stream.concat(before.target().stream(), goal.takenAlong(before).stream());
  }

  private String incarnation() {
    return before.target().map(Observation::incarnation).orElse("");
  }

  private static SessionControlException stale(String cause) {
    return SessionControlException.of(Reason.STALE, cause + " Plan again.");
  }
}
