package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;

/** One {@link Generation}'s own import, bound to a store. It takes one session at a time. */
interface Importer {
  /** Returns the store that it writes to, and in which that must be proven. */
  SessionStore store();

  /** Returns the action in words. */
  String ran();

  /**
   * Returns whether a session that is there is what an import that was cut short left of a kept
   * one, so that a repeat would only add to it.
   */
  boolean isUnfinished(KeptSession kept, StoredSession stored, Deadline deadline);

  /** Refuses a session that cannot be imported, and notes what it would come back without. */
  void check(KeptSession kept, Snapshot.Builder snapshot, Deadline deadline);

  Receipt restore(KeptSession kept, Deadline deadline);

  /** Refuses a conversation that would not read back as it was said. */
  void check(ForkSource source);

  /** Imports another harness's conversation. */
  Receipt create(HandOver conversation, Deadline deadline);
}
