package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.internal.verbs.Goal;
import dev.sessioncontrol.internal.Notices;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Traces;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Receipt.Status;
import dev.sessioncontrol.spi.Snapshot;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Step 7 of the pipeline: the only place where a change is called a success. Pure. */
record Judge(Goal goal, Snapshot before, Act act, Snapshot after) {
  /** How the change was tried, which the verdict repeats. */
  record Act(SessionDoor door, String ran, Receipt receipt, List<Notice> notices) {
    /** Returns the door's message, which may end in the harness's own words. */
    String said() {
      return Text.sentence(receipt.message().strip());
    }
  }

  /** Returns the proven outcome, or throws the failure with its true effect. */
  static SessionMutationOutcome verdict(Goal goal, Snapshot before, Act act, Snapshot after) {
    Judge judge = new Judge(goal, before, act, after);
    judge.checkBystanders();
    return goal.creates() ? judge.ofCreation() : judge.ofChange();
  }

  /** Returns the failure for a door whose work could not be read back. */
  static SessionControlException unobserved(Act act, SessionControlException cause) {
    Receipt receipt = act.receipt();
    String said = receipt.status() == Status.OK ? "The harness reported success." : act.said();
    return failure(
            act,
            receipt.reason(),
            receipt.status() == Status.NOT_SENT ? Effect.NONE : Effect.UNKNOWN,
            said + " Reading back failed: " + cause.getMessage())
        .cause(cause)
        .build();
  }

  /** Returns the failure for a door after which the store is not the one that was observed. */
  static SessionControlException storeLost(Act act, String loss) {
    return failure(
            act,
            Reason.NOT_VERIFIED,
            Effect.PARTIAL,
            "The store is not what it was before the door opened: "
                + loss
                + ". That proves nothing about this conversation, and others may be missing too."
                + " Look for a moved copy beside it before you run the harness again.")
        .build();
  }

  private void checkBystanders() {
    List<SessionRef> lost =
        before.observations(Role.BYSTANDER).stream()
            .filter(was -> Goal.survivor(was, after).isEmpty())
            .map(Observation::ref)
            .toList();
    if (!lost.isEmpty() && act.receipt().status() != Status.NOT_SENT) {
      throw failure(
          Reason.NOT_VERIFIED,
          Effect.PARTIAL,
          "Conversations that were not to be touched are gone: "
              + Words.ids(lost)
              + ". "
              + state(subjects()));
    }
  }

  private SessionMutationOutcome ofCreation() {
    Receipt receipt = act.receipt();
    Observation created = goal.created(before, after, receipt).orElse(null);
    if (created == null) {
      boolean nothingNew =
          after.observations().stream()
              .allMatch(
                  now ->
                      before
                          .find(now.ref())
                          .filter(was -> was.lacks().equals(now.lacks()))
                          .isPresent());
      boolean nothingMade =
          receipt.status() == Status.NOT_SENT || (receipt.status() == Status.REFUSED && nothingNew);
      throw failure(
          receipt.reason(),
          nothingMade ? Effect.NONE : Effect.UNKNOWN,
          act.said() + (nothingMade ? "" : " List the conversations before trying again."));
    }
    Optional<String> flaw = goal.flawOfCreated(created, after);
    if (flaw.isPresent()) {
      throw failure(
          Reason.NOT_VERIFIED,
          Effect.PARTIAL,
          created.ref()
              + " was created, but "
              + flaw.get()
              + "."
              + (receipt.status() == Status.OK ? "" : " " + act.said()));
    }
    List<SessionRef> along =
        after.observations(Role.TAKEN_ALONG).stream()
            .map(Observation::ref)
            .filter(
                ref ->
                    !ref.equals(created.ref())
                        && before.find(ref).filter(goal::holdsAlready).isEmpty())
            .toList();
    return outcome(created, goal.evidence(created))
        .row(created.row())
        .changed(isOurs())
        .affected(along)
        .notices(noticesOfSuccess())
        .build();
  }

  private boolean isOurs() {
    return act.receipt().status() == Status.OK || act.receipt().status() == Status.LOST;
  }

  private Set<Notice> noticesOfSuccess() {
    Set<Notice> notices = notices();
    if (act.receipt().status() == Status.LOST) {
      notices.add(Notices.other("No proper answer came, but the change is there. " + act.said()));
    } else if (!isOurs()) {
      notices.add(
          Notices.other(
              "The door did not report success, yet the change is there: something else may have"
                  + " made it."));
    }
    return notices;
  }

  private SessionMutationOutcome ofChange() {
    Receipt receipt = act.receipt();
    List<Observation> missed =
        subjects().stream().filter(was -> !goal.reached(was, after, receipt)).toList();
    Optional<String> doubt = goal.doubt(before, after, receipt);
    if (doubt.isPresent()) {
      throw failure(
          receipt.reason(), effect(true), act.said() + " " + doubt.get() + " " + state(subjects()));
    }
    if (!missed.isEmpty()) {
      List<SessionRef> strayed = receipt.status() == Status.NOT_SENT ? List.of() : affected(false);
      throw failure(
          receipt.reason(),
          effect(false),
          act.said()
              + " "
              + state(missed)
              + (strayed.isEmpty() ? "" : " Others changed: " + Words.ids(strayed) + "."));
    }

    Observation was = before.target().orElseThrow();
    Optional<Observation> now = after.find(was.ref());
    boolean deleted = goal.removes();
    boolean ours = isOurs();
    Set<Notice> notices = noticesOfSuccess();
    if (deleted && now.isPresent()) {
      notices.add(Notices.other("Another conversation has the id " + was.ref().id() + " now."));
    }
    return outcome(was, deleted ? goal.evidence(was) : goal.evidence(was, now.orElseThrow()))
        .row(deleted ? null : now.orElseThrow().row())
        .changed(ours)
        .affected(affected(ours))
        .notices(notices)
        .build();
  }

  private Effect effect(boolean inDoubt) {
    Status status = act.receipt().status();
    if (status == Status.NOT_SENT) {
      return Effect.NONE;
    }
    if (before.observations().stream().anyMatch(this::moved)) {
      return Effect.PARTIAL;
    }
    return inDoubt || status == Status.LOST ? Effect.UNKNOWN : Effect.NONE;
  }

  private boolean moved(Observation was) {
    return Goal.survivor(was, after)
        .map(now -> Traces.haveMoved(was.traces(), now.traces()) || goal.touched(was, now))
        .orElse(true);
  }

  private List<Observation> subjects() {
    return before.observations().stream().filter(was -> was.role() != Role.BYSTANDER).toList();
  }

  /** A bystander that moved is named even where the door denies the change: it may be wrong. */
  private List<SessionRef> affected(boolean ours) {
    return before.observations().stream()
        .filter(was -> ours ? was.role() != Role.TARGET : was.role() == Role.BYSTANDER)
        .filter(this::moved)
        .map(Observation::ref)
        .toList();
  }

  private String state(List<Observation> subjects) {
    List<String> states =
        subjects.stream()
            .map(
                was ->
                    was.ref().id()
                        + Goal.survivor(was, after)
                            .map(now -> " has " + Goal.traces(now))
                            .orElse(" is gone"))
            .toList();
    return states.isEmpty() ? "" : "Now " + Words.some(states, "; ") + ".";
  }

  private Set<Notice> notices() {
    Set<Notice> notices = new LinkedHashSet<>(act.notices());
    notices.addAll(after.notices());
    return notices;
  }

  private SessionMutationOutcome.Builder outcome(Observation target, String evidence) {
    return SessionMutationOutcome.builder(
            goal.verb(), target.ref(), act.door(), Proof.of(after.source(), evidence))
        .ran(act.ran());
  }

  private SessionControlException failure(Reason reason, Effect effect, String message) {
    return Failures.withNotices(
        failure(act, reason, effect, message.strip()).blockers(after.blockers()).build(),
        after.notices());
  }

  private static SessionControlException.Builder failure(
      Act act, Reason reason, Effect effect, String message) {
    return SessionControlException.builder(reason, message)
        .effect(effect)
        .ran(act.receipt().status() == Status.NOT_SENT ? null : act.ran());
  }
}
