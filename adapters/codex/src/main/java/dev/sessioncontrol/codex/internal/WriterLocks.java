package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.host.internal.files.LockTable;
import dev.sessioncontrol.support.internal.store.StoreFiles;

/**
 * Tells whether a Codex has a thread loaded or is changing it, by the lock that it holds meanwhile.
 * The lock's file may linger.
 *
 * @param areTaken false for a Codex that takes no such locks, so that a free one shows nothing
 */
record WriterLocks(CodexHome home, boolean areTaken) {
  private static final String FOLDER = "thread-writer-locks";

  /** Goes by the home alone, for a reader, which runs no program. */
  static WriterLocks of(CodexHome home) {
    return new WriterLocks(home, StoreFiles.exists(home.folder().resolve(FOLDER)));
  }

  Activity activity(String thread) {
    Activity whenFree = areTaken ? Activity.IDLE : Activity.UNKNOWN;
    return LockTable.holders(home.folder().resolve(FOLDER).resolve(thread + ".lock"))
        .map(holders -> holders.isEmpty() ? whenFree : Activity.BUSY)
        .orElse(Activity.UNKNOWN);
  }
}
