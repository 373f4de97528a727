package dev.sessioncontrol.opencoderuns;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The run that a start gave, and why it is new or not. */
public final class RunOutcome {
  /** Why a run was made or reused. The first that applies is given. */
  public enum Cause {
    /** A new run was asked for. */
    FORCED,
    /** The branch had no run. */
    MISSING,
    /** The branch's state file could not be read. A warning says why. */
    UNREADABLE,
    /** The branch's run is on another server. */
    SERVER_MISMATCH,
    /** The branch's run is working, and was reused. Nothing was submitted. */
    RUNNING,
    /** The branch's run had ended. */
    IDLE
  }

  private final Run run;
  private final Cause cause;
  private final List<String> warnings;

  private RunOutcome(Run run, Cause cause, List<String> warnings) {
    this.run = requireNonNull(run, "run");
    this.cause = requireNonNull(cause, "cause");
    this.warnings = List.copyOf(warnings);
  }

  public static RunOutcome of(Run run, Cause cause, List<String> warnings) {
    return new RunOutcome(run, cause, warnings);
  }

  public Run run() {
    return run;
  }

  public Cause cause() {
    return cause;
  }

  /** Returns whether the run was there already. */
  public boolean reused() {
    return cause == Cause.RUNNING;
  }

  /** Returns what the caller may not expect, such as why no command was submitted. */
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunOutcome that
        && run.equals(that.run)
        && cause == that.cause
        && warnings.equals(that.warnings);
  }

  @Override
  public int hashCode() {
    return Objects.hash(run, cause, warnings);
  }

  @Override
  public String toString() {
    return "RunOutcome[" + run + ", " + cause + "]";
  }
}
