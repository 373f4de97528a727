package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.spi.Deadline;
import org.jspecify.annotations.Nullable;

/** A walk of a home that is made when it is first needed, and then shared. Thread-safe. */
final class LazyWalk {
  private final CodexHome home;
  private @Nullable RolloutWalk walk;

  LazyWalk(CodexHome home) {
    this.home = home;
  }

  synchronized RolloutWalk get(Deadline deadline) {
    if (walk == null) {
      walk = new RolloutWalk(home, deadline);
    }
    return walk;
  }
}
