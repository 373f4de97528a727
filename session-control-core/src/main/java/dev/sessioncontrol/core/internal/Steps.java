package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.core.internal.Router.Route;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes one routed mutation through observe, guard, act, observe and judge. Used once. */
final class Steps {
  /** Reading back gets at least this long, so that a timeout can still be followed by the truth. */
  private static final Duration READ_BACK = Duration.ofSeconds(5);

  private final Route route;
  private final Attempt attempt;
  private final Batch batch;
  private final Allowance allowance;

  /** What the caller is told however the mutation ends. */
  private final List<Notice> standing = new ArrayList<>();

  private boolean hasLooked;

  Steps(Route route, Batch batch, Allowance allowance) {
    this.batch = batch;
    this.route = route;
    this.attempt = route.attempt();
    this.allowance = allowance;
  }

  SessionPlan plan() {
    Guard guard = observe();
    guard.checkFound();
    Trash trash = route.trash();
    boolean isReversible =
        trash == null ? route.isReversible() : noteLosses(trash, guard).isReversible();
    noteVersion();
    String wouldRun = Failures.described(Reason.DOOR_FAILED, attempt::ran);
    return guard.plan(wouldRun).reversible(isReversible).notices(notices(guard)).build();
  }

  SessionMutationOutcome mutate(Ledger ledger, Overlap overlap) {
    try {
      Guard guard = overlap.firstLook(this::observe, seen -> isPlain(seen, ledger), allowance);
      return route
          .job()
          .finish(ledger.settled(route, guard).orElseGet(() -> mutate(guard, ledger)));
    } catch (SessionControlException e) {
      throw Failures.withNotices(e, standing);
    }
  }

  /** Returns whether the door would open straight after this look, or throws why it would not. */
  private boolean isPlain(Guard guard, Ledger ledger) {
    check(guard, ledger);
    guard.checkUnusedSincePlan();
    return guard.changes() && guard.busy().isEmpty() && route.trash() == null;
  }

  private SessionMutationOutcome mutate(Guard first, Ledger ledger) {
    Guard guard = first;
    check(guard, ledger);
    guard.checkUnusedSincePlan();
    WhenBusy whenBusy = route.mutation().whenBusy();
    if (!guard.busy().isEmpty() && whenBusy == WhenBusy.STOP) {
      stop(guard);
      guard = observe();
      check(guard, ledger);
    }
    if (!guard.changes()) {
      noteVersion();
      SessionRef ref = guard.before().target().orElseThrow().ref();
      return guard.asFound(ref, route.door()).changed(false).notices(notices(guard)).build();
    }
    if (!guard.busy().isEmpty() && whenBusy != WhenBusy.PROCEED) {
      throw guard.inUse(
          whenBusy == WhenBusy.STOP
              ? "It is busy again."
              : "Wait for it or close it, or set whenBusy to STOP or PROCEED.");
    }
    allowance.deadline().check("reading the store");
    Trash trash = route.trash();
    SessionMutationOutcome outcome =
        trash == null ? actAndJudge(guard) : backUpAndDelete(trash, guard);
    ledger.record(route, guard, outcome);
    return outcome;
  }

  /** Copying takes a while, so the store is looked at again between that and the door. */
  private SessionMutationOutcome backUpAndDelete(Trash trash, Guard first) {
    noteLosses(trash, first);
    SessionBackup backup = allowance.apart(() -> trash.keep(first));
    try {
      Guard guard = observe();
      Trash.checkUnchanged(first, guard);
      guard.checkNotBlocked();
      if (!guard.busy().isEmpty() && route.mutation().whenBusy() != WhenBusy.PROCEED) {
        throw guard.inUse("That began while it was being copied.");
      }
      allowance.deadline().check("reading the store");
      SessionMutationOutcome outcome = actAndJudge(guard);
      trash.settle(backup);
      return outcome.toBuilder().backup(backup).build();
    } catch (SessionControlException e) {
      standing.add(
          0,
          Notice.of(
              Notice.BACKUP_KEPT,
              "The backup " + backup.path() + " was written first, and is kept."));
      throw e;
    }
  }

  private Trash.Outlook noteLosses(Trash trash, Guard guard) {
    Trash.Outlook outlook = trash.outlook(guard);
    standing.addAll(outlook.notices());
    return outlook;
  }

  private Guard observe() {
    if (!hasLooked && route.mutation().timeout().isEmpty()) {
      allowance.extendBy(Failures.reading(() -> attempt.extraTime(allowance.deadline())));
    }
    hasLooked = true;
    return new Guard(
        route.goal(), route.door(), Failures.reading(() -> attempt.before(allowance.deadline())));
  }

  private void check(Guard guard, Ledger ledger) {
    guard.checkFound();
    guard.checkAsPlanned(ref -> ledger.isDone(route, ref));
    guard.checkNotPinnedSincePlan();
    if (guard.changes()) {
      guard.checkNotBlocked();
    }
  }

  private void stop(Guard guard) {
    boolean stopped;
    try {
      stopped = attempt.stop(guard.before(), allowance.deadline());
    } catch (RuntimeException | LinkageError e) {
      standing.add(Notice.of(Notice.TURN_STOPPED, "A running turn may have been stopped."));
      throw Failures.describe(e, Reason.DOOR_FAILED);
    }
    // Of several turns, some may have been stopped before one could not be.
    if (stopped || (guard.busy().size() > 1 && !observe().busy().containsAll(guard.busy()))) {
      standing.add(Notice.of(Notice.TURN_STOPPED, "A running turn was stopped first."));
    }
    if (!stopped) {
      throw guard.inUse("It cannot be stopped from here: stop it where it runs.");
    }
  }

  private List<Notice> notices(Guard guard) {
    return Stream.concat(standing.stream(), guard.notices().stream()).toList();
  }

  private SessionMutationOutcome actAndJudge(Guard guard) {
    Snapshot before = guard.before();
    List<Notice> notices = new ArrayList<>();
    if (!guard.busy().isEmpty()) {
      notices.add(
          Notice.of(
              Notice.IN_USE,
              "The conversation was in use. Whatever uses it may fail, or write it again."));
    }
    String toRun = Failures.described(Reason.DOOR_FAILED, attempt::ran);
    StoreIdentity store = new StoreIdentity(Failures.reading(attempt::storePaths));
    Receipt receipt = act(before);
    String ran = Failures.orElse(toRun, "narrating a change", attempt::ran);
    Snapshot after = null;
    SessionControlException unread = null;
    try {
      after = readBack(before, receipt);
    } catch (RuntimeException | LinkageError e) {
      unread = Failures.describe(e, Reason.STORE_UNREADABLE);
    }
    // Only after reading back, so that a store which went in between is seen too.
    Optional<String> loss = store.loss();
    noteVersion();
    notices.addAll(0, notices(guard));
    Judge.Act act = new Judge.Act(route.door(), ran, receipt, notices);
    if (loss.isPresent()) {
      throw Judge.storeLost(act, loss.get());
    }
    if (after == null) {
      throw Judge.unobserved(act, requireNonNull(unread));
    }
    return Judge.verdict(route.goal(), before, act, after);
  }

  /** This may start a program, so it never comes between the guard and the door. */
  private void noteVersion() {
    VersionCheck.notice(route, batch, allowance.deadline()).ifPresent(standing::add);
  }

  private Receipt act(Snapshot before) {
    try {
      return attempt.act(before, allowance.deadline());
    } catch (RuntimeException | LinkageError e) {
      // Nothing says how far the adapter got.
      return Receipt.lost(Failures.describe(e, Reason.DOOR_FAILED));
    }
  }

  /** Observes with the interrupt flag put aside, since even a cancelled call is owed the truth. */
  private Snapshot readBack(Snapshot before, Receipt receipt) {
    boolean interrupted = Thread.currentThread().isInterrupted();
    Deadline deadline = allowance.deadline();
    boolean hurried = interrupted || deadline.remaining().compareTo(READ_BACK) < 0;
    try {
      return Interrupts.putAside(
          () -> attempt.after(before, receipt, hurried ? Deadline.after(READ_BACK) : deadline));
    } catch (RuntimeException | LinkageError e) {
      if (!interrupted && Thread.currentThread().isInterrupted()) {
        return readBack(before, receipt);
      }
      throw e;
    }
  }
}
