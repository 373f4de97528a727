package dev.sessioncontrol.supervisor;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link Supervisor#discover} found. */
public final class DiscoveryOutcome {
  private final List<SupervisedSession> adopted;
  private final @Nullable String skipped;

  private DiscoveryOutcome(List<SupervisedSession> adopted, @Nullable String skipped) {
    this.adopted = List.copyOf(adopted);
    this.skipped = skipped;
  }

  /**
   * Returns an outcome with the sessions that were added, and what was not searched, if anything.
   */
  public static DiscoveryOutcome of(List<SupervisedSession> adopted, @Nullable String skipped) {
    return new DiscoveryOutcome(adopted, skipped);
  }

  /** Returns the sessions that this call added to the registry. */
  public List<SupervisedSession> adopted() {
    return adopted;
  }

  /** Returns what was not searched, and why. */
  public Optional<String> skipped() {
    return Optional.ofNullable(skipped);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DiscoveryOutcome that
        && adopted.equals(that.adopted)
        && Objects.equals(skipped, that.skipped);
  }

  @Override
  public int hashCode() {
    return Objects.hash(adopted, skipped);
  }

  @Override
  public String toString() {
    return "DiscoveryOutcome[adopted " + adopted + "]";
  }
}
