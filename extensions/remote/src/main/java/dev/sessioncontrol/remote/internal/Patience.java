package dev.sessioncontrol.remote.internal;

import java.time.Duration;

/**
 * How long to wait for an answer.
 *
 * @param isRenewed whether the time starts again for as long as the host answers other requests
 */
record Patience(Duration time, boolean isRenewed) {
  static Patience of(Duration time) {
    return new Patience(time, false);
  }

  /** For a call that reads or writes whole conversations, which takes as long as they are large. */
  static Patience forCopying(Duration time) {
    return new Patience(time, true);
  }
}
