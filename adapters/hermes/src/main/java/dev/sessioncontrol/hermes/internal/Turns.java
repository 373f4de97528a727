package dev.sessioncontrol.hermes.internal;

import java.time.Duration;
import java.time.Instant;

/** Tells a running turn from its messages, which Hermes stores as it goes. It keeps no lock. */
final class Turns {
  /** A turn that failed leaves the same mark. This is how long Hermes itself calls a row active. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

  private Turns() {}

  /** Returns whether the newest message of a segment still waits for the model or for a tool. */
  static boolean isOpen(Segment segment, String newestRole, boolean callsTools) {
    return segment.mayBeOpen()
        && (newestRole.equals("user") || newestRole.equals("tool") || callsTools)
        && segment.lastActive().isAfter(Instant.now().minus(LONGEST_SILENCE));
  }
}
