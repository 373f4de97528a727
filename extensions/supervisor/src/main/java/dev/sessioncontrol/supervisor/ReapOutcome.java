package dev.sessioncontrol.supervisor;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link Supervisor#reap} did. */
public final class ReapOutcome {
  private final List<SupervisedSession> removed;
  private final List<SupervisedSession> stopped;
  private final @Nullable String skipped;

  private ReapOutcome(
      List<SupervisedSession> removed, List<SupervisedSession> stopped, @Nullable String skipped) {
    this.removed = List.copyOf(removed);
    this.stopped = List.copyOf(stopped);
    this.skipped = skipped;
  }

  public static ReapOutcome of(
      List<SupervisedSession> removed, List<SupervisedSession> stopped, @Nullable String skipped) {
    return new ReapOutcome(removed, stopped, skipped);
  }

  /** Returns the sessions that tmux no longer had, as they last were. */
  public List<SupervisedSession> removed() {
    return removed;
  }

  /** Returns the sessions whose pane is still there and whose agent has ended. */
  public List<SupervisedSession> stopped() {
    return stopped;
  }

  /** Returns why a tmux server could not be listed. Its sessions were left as they are. */
  public Optional<String> skipped() {
    return Optional.ofNullable(skipped);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ReapOutcome that
        && removed.equals(that.removed)
        && stopped.equals(that.stopped)
        && Objects.equals(skipped, that.skipped);
  }

  @Override
  public int hashCode() {
    return Objects.hash(removed, stopped, skipped);
  }

  @Override
  public String toString() {
    return "ReapOutcome[removed " + removed + ", stopped " + stopped + "]";
  }
}
