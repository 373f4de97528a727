package dev.sessioncontrol.internal;

import dev.sessioncontrol.SessionQuery;

/** Tells the filters that few rows may pass, and that no index by time helps with. */
public final class NarrowQueries {
  private NarrowQueries() {}

  /** Returns whether a query may have to go through a whole store to fill its page. */
  public static boolean isNarrow(SessionQuery query) {
    return !widened(query).equals(query);
  }

  /** Returns the query without those filters. */
  public static SessionQuery widened(SessionQuery query) {
    return query.toBuilder().cwd(null).under(null).search(null).missingCwd(false).build();
  }
}
