package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What was read back to confirm a change. A door's own "ok" is never one. */
public final class Proof {
  /** Where the confirmation came from. */
  public enum Source {
    /** The harness's files or database. */
    STORE,
    /** A separate query to the running harness. */
    HARNESS
  }

  private final Source source;
  private final String evidence;

  private Proof(Source source, String evidence) {
    this.source = requireNonNull(source, "source");
    this.evidence = requireNonNull(evidence, "evidence");
  }

  /** Returns a proof: where the change was read back, and in words what was seen there. */
  public static Proof of(Source source, String evidence) {
    return new Proof(source, evidence);
  }

  public Source source() {
    return source;
  }

  /** Returns what was seen, such as {@code row archived, rollout in archived_sessions}. */
  public String evidence() {
    return evidence;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Proof that && source == that.source && evidence.equals(that.evidence);
  }

  @Override
  public int hashCode() {
    return Objects.hash(source, evidence);
  }

  @Override
  public String toString() {
    return source + ": " + evidence;
  }
}
