package dev.sessioncontrol.remote;

import java.util.Optional;

/**
 * The catalog's cursors. Each is its host's own, with a mark in front if the host failed on that
 * page. The mark allows one more try and no third, so a loop over pages ends though a host stays
 * broken.
 */
final class HostCursors {
  private static final String FAILED_ONCE = "~again~";

  private HostCursors() {}

  /** Returns the cursor as its host gave it. */
  static String own(String cursor) {
    return isMarked(cursor) ? cursor.substring(FAILED_ONCE.length()) : cursor;
  }

  /** Returns where to go on after a failure at this cursor, unless that was the second in a row. */
  static Optional<String> afterFailure(String cursor) {
    return isMarked(cursor) ? Optional.empty() : Optional.of(FAILED_ONCE + cursor);
  }

  static boolean isMarked(String cursor) {
    return cursor.startsWith(FAILED_ONCE);
  }
}
