package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * The time that one mutation has. The timeout is for the harness: reading a long conversation from
 * end to end takes what it takes, and stops this clock.
 */
final class Allowance {
  /** A door that takes in a backup gets a second for each so many bytes. */
  private static final long BYTES_A_SECOND = 1024 * 1024;

  private final Duration timeout;
  private Deadline deadline;

  Allowance(Duration timeout) {
    this.timeout = timeout;
    this.deadline = Deadline.after(timeout);
  }

  /** Returns the time for each step of a long reading. */
  Duration timeout() {
    return timeout;
  }

  Deadline deadline() {
    return deadline;
  }

  /** Does work whose time is not counted. */
  <T> T apart(Supplier<T> work) {
    Duration left = deadline.remaining();
    try {
      return work.get();
    } finally {
      deadline = Deadline.after(left);
    }
  }

  /** Does the same for a wait. */
  void pauseFor(Runnable wait) {
    apart(
        () -> {
          wait.run();
          return true;
        });
  }

  /** Adds the time that a door needs to copy so much. */
  void extendFor(long bytes) {
    extendBy(Duration.ofSeconds(bytes / BYTES_A_SECOND));
  }

  void extendBy(Duration extra) {
    if (!extra.isZero()) {
      deadline = Deadline.after(deadline.remaining().plus(extra));
    }
  }
}
