package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * How far OpenCode 2 is with copying version 1's sessions. It serves while it copies, and until it
 * is done its lists are short and a real id is not found.
 */
enum Upgrade {
  /** Or there was nothing to copy. */
  DONE,
  RUNNING,
  /** It failed, or its process ended. It goes on at the next start. */
  STOPPED;

  private static final Duration POLL = Duration.ofMillis(100);

  /** Waits while it runs, but leaves half of the time for reading what is there by then. */
  static Upgrade await(Supplier<Upgrade> state, Deadline deadline) {
    Deadline patience = Deadline.after(deadline.remaining().dividedBy(2));
    Upgrade now = state.get();
    while (now == RUNNING && !patience.expired()) {
      deadline.pause(POLL, "waiting for OpenCode 2 to copy version 1's sessions");
      now = state.get();
    }
    return now;
  }

  /** Says why a store may lack sessions, and what to do; nothing if it is whole. */
  Optional<String> problem(String store) {
    String unfinished =
        "OpenCode 2 has not finished copying version 1's sessions in %s, so some are missing. "
            .formatted(store);
    return switch (this) {
      case DONE -> Optional.empty();
      case RUNNING -> Optional.of(unfinished + "Try again when it has; it goes on while it runs.");
      case STOPPED -> Optional.of(unfinished + "Start OpenCode 2 again, and let it finish.");
    };
  }

  void requireDone(String store) {
    Optional<String> problem = problem(store);
    if (problem.isPresent()) {
      throw SessionControlException.of(Reason.STORE_UNREADABLE, problem.get());
    }
  }
}
