package dev.sessioncontrol.core.faults;

import dev.sessioncontrol.SessionVerb;

/** What a store really holds under one id. A part that is gone is null. */
record Conversation(
    long incarnation,
    Boolean rowArchived,
    Boolean fileArchived,
    String title,
    int revision,
    boolean busy) {
  static Conversation fresh(long incarnation, String title, boolean busy) {
    return new Conversation(incarnation, false, false, title, 0, busy);
  }

  /** The two writes that make up a verb. Each returns null once nothing is left. */
  Conversation written(SessionVerb verb, String newTitle, boolean toRow) {
    if (verb == SessionVerb.RENAME || verb == SessionVerb.RESET) {
      return !toRow
          ? this
          : new Conversation(
              incarnation,
              rowArchived,
              fileArchived,
              verb == SessionVerb.RENAME ? newTitle : title,
              verb == SessionVerb.RESET ? revision + 1 : revision,
              busy);
    }
    Boolean side = verb == SessionVerb.DELETE ? null : verb == SessionVerb.ARCHIVE;
    Boolean row = (toRow && rowArchived != null) ? side : rowArchived;
    Boolean file = (!toRow && fileArchived != null) ? side : fileArchived;
    return row == null && file == null
        ? null
        : new Conversation(incarnation, row, file, title, revision, busy);
  }
}
