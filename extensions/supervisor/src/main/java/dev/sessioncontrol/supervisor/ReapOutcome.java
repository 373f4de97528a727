package dev.sessioncontrol.supervisor;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link Supervisor#reap} did. */
public final class ReapOutcome {
  private record Fields(
      List<SupervisedSession> removed, List<SupervisedSession> stopped, @Nullable String skipped) {}

  private final Fields fields;

  private ReapOutcome(Fields fields) {
    this.fields = fields;
  }

  /**
   * Returns an outcome with the sessions that were removed or found stopped, and why any were
   * skipped.
   */
  public static ReapOutcome of(
      List<SupervisedSession> removed, List<SupervisedSession> stopped, @Nullable String skipped) {
    return new ReapOutcome(new Fields(List.copyOf(removed), List.copyOf(stopped), skipped));
  }

  /** Returns the sessions that tmux no longer had, as they last were. */
  public List<SupervisedSession> removed() {
    return fields.removed;
  }

  /** Returns the sessions whose pane is still there and whose agent has ended. */
  public List<SupervisedSession> stopped() {
    return fields.stopped;
  }

  /** Returns why a tmux server could not be listed. Its sessions were left as they are. */
  public Optional<String> skipped() {
    return Optional.ofNullable(fields.skipped);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ReapOutcome that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "ReapOutcome[removed " + fields.removed + ", stopped " + fields.stopped + "]";
  }
}
