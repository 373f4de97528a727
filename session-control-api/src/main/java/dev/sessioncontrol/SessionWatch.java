package dev.sessioncontrol;

import java.time.Duration;

/**
 * A running {@link SessionControl#watch}. Closing the control closes it too. Its methods return at
 * once, and any thread may call them, the listener's included.
 *
 * <p>The library and test fakes implement it. A later release adds only default methods.
 */
public interface SessionWatch extends AutoCloseable {
  /**
   * Stops reading the stores, as for a view that is hidden. No call of the listener starts after
   * this returns, until {@link #resume}.
   *
   * @since 0.2.0
   */
  default void pause() {
    throw SessionControlException.of(Reason.NO_DOOR, "This SessionWatch cannot be paused.");
  }

  /**
   * Ends a pause, if there is one. The listener then hears what differs from the rows that it has.
   *
   * @since 0.2.0
   */
  default void resume() {}

  /**
   * Sets how often a harness is listed where the file system does not tell of its changes, as for a
   * server. The default is one second. A harness that is slow to list is listed less often.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT}, unless it is from a millisecond to a day
   * @since 0.2.0
   */
  default void setInterval(Duration interval) {
    throw SessionControlException.of(Reason.NO_DOOR, "This SessionWatch has no interval to set.");
  }

  /** Ends the watch. No call of its listener starts after this returns. A listener may call it. */
  @Override
  void close();
}
