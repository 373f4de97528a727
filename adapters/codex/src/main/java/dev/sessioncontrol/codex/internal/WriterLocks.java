package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.host.internal.files.LockTable;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;

/**
 * Tells whether a Codex has a thread loaded or is changing it, by the lock that it holds meanwhile.
 * The lock's file may linger.
 *
 * @param areTaken false for a Codex that takes no such locks, so that a free one shows nothing
 */
record WriterLocks(Path folder, boolean areTaken) {
  static WriterLocks of(CodexHome home, CodexRelease release) {
    return new WriterLocks(folderIn(home), release.locksItsThreads());
  }

  /** Goes by the home alone, for a reader, which runs no program. */
  static WriterLocks of(CodexHome home) {
    return new WriterLocks(folderIn(home), StoreFiles.exists(folderIn(home)));
  }

  Activity activity(String thread) {
    Activity whenFree = areTaken ? Activity.IDLE : Activity.UNKNOWN;
    return LockTable.holders(folder.resolve(thread + ".lock"))
        .map(holders -> holders.isEmpty() ? whenFree : Activity.BUSY)
        .orElse(Activity.UNKNOWN);
  }

  private static Path folderIn(CodexHome home) {
    return home.folder().resolve("thread-writer-locks");
  }
}
