package dev.sessioncontrol.supervisor;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link Supervisor#discover} found. */
public final class Discovered {
  private final List<SupervisedSession> adopted;
  private final @Nullable String skipped;

  private Discovered(List<SupervisedSession> adopted, @Nullable String skipped) {
    this.adopted = List.copyOf(adopted);
    this.skipped = skipped;
  }

  public static Discovered of(List<SupervisedSession> adopted, @Nullable String skipped) {
    return new Discovered(adopted, skipped);
  }

  public List<SupervisedSession> adopted() {
    return adopted;
  }

  /** Returns what was not searched, and why. */
  public Optional<String> skipped() {
    return Optional.ofNullable(skipped);
  }
}
