package dev.sessioncontrol.cli;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Backs up one conversation after another, and reports each. Only an interrupt stops it. */
final class BackupRun {
  private final SessionControl control;
  private final Output output;
  private final boolean dryRun;
  private final List<Reason> failures = new ArrayList<>();
  private int copied;
  private int unchanged;

  BackupRun(SessionControl control, Output output, boolean dryRun) {
    this.control = control;
    this.output = output;
    this.dryRun = dryRun;
  }

  void copy(SessionRef ref) {
    attempt(
        ref,
        () -> {
          if (dryRun) {
            output.backupPlan(require(ref), false);
          } else {
            report(control.backup(ref));
          }
        });
  }

  /** A child is in its parent's backup, so it gets one of its own only if the parent has none. */
  void copyChanged(List<SessionRow> rows) {
    Map<SessionRef, SessionRow> waiting = new HashMap<>();
    rows.forEach(row -> waiting.put(row.ref(), row));
    Set<SessionRef> safe = new HashSet<>();
    for (SessionRow listed : rows) {
      for (SessionRow row : takeWithAncestors(listed.ref(), waiting)) {
        if (parent(row).filter(safe::contains).isPresent()
            || attempt(row.ref(), () -> copyIfChanged(row))) {
          safe.add(row.ref());
        }
      }
    }
  }

  /** What could not be listed has not been copied, and so is a failure too. */
  void problem(SessionProblem problem) {
    output.problem(problem);
    failures.add(problem.failure().orElse(Reason.STORE_UNREADABLE));
  }

  String summary() {
    return copied
        + " backed up, "
        + unchanged
        + " unchanged"
        + (failures.isEmpty() ? "." : ", " + failures.size() + " failed.");
  }

  int exitCode() {
    return failures.isEmpty() ? 0 : Cli.exitCode(failures.get(0).kind());
  }

  /** Returns those of a conversation and its ancestors that were waiting, the topmost first. */
  private static Deque<SessionRow> takeWithAncestors(
      SessionRef ref, Map<SessionRef, SessionRow> waiting) {
    Deque<SessionRow> line = new ArrayDeque<>();
    for (SessionRow row = waiting.remove(ref);
        row != null;
        row = parent(row).map(waiting::remove).orElse(null)) {
      line.push(row);
    }
    return line;
  }

  /** A backup holds nothing of another store. */
  private static Optional<SessionRef> parent(SessionRow row) {
    SessionRef own = row.ref();
    return row.parent()
        .filter(ref -> ref.harness().equals(own.harness()) && ref.profile().equals(own.profile()));
  }

  private void copyIfChanged(SessionRow row) {
    if (dryRun) {
      output.backupPlan(row, true);
    } else {
      control.backupIfChanged(row.ref()).ifPresentOrElse(this::report, () -> unchanged++);
    }
  }

  private void report(SessionBackup backup) {
    copied++;
    output.backup(backup);
  }

  private SessionRow require(SessionRef ref) {
    return control
        .find(ref)
        .orElseThrow(
            () -> SessionControlException.of(Reason.NOT_FOUND, "There is no " + ref + "."));
  }

  /** Returns whether the work was done. */
  private boolean attempt(SessionRef ref, Runnable work) {
    if (failures.contains(Reason.CANCELLED)) {
      return false;
    }
    try {
      work.run();
      return true;
    } catch (SessionControlException e) {
      output.error(SessionMutation.of(ref), e);
      failures.add(e.reason());
      return false;
    }
  }
}
