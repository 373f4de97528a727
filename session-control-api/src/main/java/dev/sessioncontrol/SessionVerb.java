package dev.sessioncontrol;

import java.util.Locale;

/** A change to a conversation. */
public enum SessionVerb {
  /** Starts a conversation. Given a session or a surface, starts that one afresh. */
  NEW,
  /** Clears what the model remembers of a conversation. */
  RESET,
  /** Moves a conversation out of the active list, keeping it. */
  ARCHIVE,
  /** Removes a conversation for good. */
  DELETE,
  /** Brings an archived conversation back. */
  UNARCHIVE,
  /** Sets a conversation's title. */
  RENAME,
  /**
   * Copies a conversation into a new one, in the same harness or in another.
   *
   * @since 0.2.0
   */
  FORK,
  /**
   * Brings a conversation back from a backup. It never overwrites.
   *
   * @since 0.2.0
   */
  RESTORE;

  /** Returns the name in JSON and on the command line, such as {@code archive}. */
  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the JSON-RPC method, such as {@code harness.v1.sessions.archive}. */
  public String method() {
    return "harness.v1.sessions." + wireName();
  }
}
