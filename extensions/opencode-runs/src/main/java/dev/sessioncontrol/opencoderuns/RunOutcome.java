package dev.sessioncontrol.opencoderuns;

import static java.util.Objects.requireNonNull;

import java.util.List;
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

  private record Fields(Run run, Cause cause, List<String> warnings) {}

  private final Fields fields;

  private RunOutcome(Fields fields) {
    this.fields = fields;
  }

  /** Returns the outcome of a start: its run, why that is new or not, and what to tell the user. */
  public static RunOutcome of(Run run, Cause cause, List<String> warnings) {
    return new RunOutcome(
        new Fields(
            requireNonNull(run, "run"), requireNonNull(cause, "cause"), List.copyOf(warnings)));
  }

  public Run run() {
    return fields.run;
  }

  public Cause cause() {
    return fields.cause;
  }

  /** Returns whether the run was there already. */
  public boolean reused() {
    return fields.cause == Cause.RUNNING;
  }

  /** Returns what the caller may not expect, such as why no command was submitted. */
  public List<String> warnings() {
    return fields.warnings;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunOutcome that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "RunOutcome[" + fields.run + ", " + fields.cause + "]";
  }
}
