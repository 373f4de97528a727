package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;

/**
 * Tells whether a Codex must be left running. One that is killed while it builds its index keeps
 * its lease, and every later Codex in that home then fails to start for 15 minutes.
 */
final class Backfill {
  static final String UNDER_WAY =
      "Codex has not finished building its index. Do not end it meanwhile: that would lock the home"
          + " for 15 minutes.";

  private static final Duration START_UP = Duration.ofSeconds(3);
  private static final Duration POLL = Duration.ofMillis(50);

  private Backfill() {}

  static boolean isUnderWay(CodexHome home) {
    return Interrupts.putAside(() -> watchStart(home));
  }

  private static boolean watchStart(CodexHome home) {
    Deadline startUp = Deadline.after(START_UP);
    try {
      // With no index yet, the build may be a moment away.
      ThreadIndex.State state;
      while ((state = state(home)) == ThreadIndex.State.MISSING) {
        startUp.pause(POLL, "watching Codex start");
      }
      return state == ThreadIndex.State.BUILDING;
    } catch (SessionControlException e) {
      return false;
    }
  }

  /** A database that is just being created can be unreadable for a moment. */
  private static ThreadIndex.State state(CodexHome home) {
    try (ThreadIndex index = ThreadIndex.open(home, Deadline.after(START_UP))) {
      return index.state();
    } catch (SessionControlException e) {
      return ThreadIndex.State.MISSING;
    }
  }
}
