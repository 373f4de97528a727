package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that a listing could not read, reported beside the rows that it could. */
public final class SessionProblem {
  private record Fields(HarnessId harness, String message, @Nullable Reason failure) {}

  private final Fields fields;

  private SessionProblem(HarnessId harness, String message, @Nullable Reason failure) {
    this.fields =
        new Fields(requireNonNull(harness, "harness"), requireNonNull(message, "message"), failure);
  }

  /** Returns a problem with a part of a store, such as one file. */
  public static SessionProblem of(HarnessId harness, String message) {
    return new SessionProblem(harness, message, null);
  }

  /** Returns the problem of a harness that gave no rows at all. */
  public static SessionProblem failed(HarnessId harness, Reason reason, String message) {
    return new SessionProblem(harness, message, requireNonNull(reason, "reason"));
  }

  public HarnessId harness() {
    return fields.harness;
  }

  public String message() {
    return fields.message;
  }

  /** Returns why the whole harness failed, or nothing if its other rows were listed. */
  public Optional<Reason> failure() {
    return Optional.ofNullable(fields.failure);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionProblem that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return harness() + ": " + message();
  }
}
