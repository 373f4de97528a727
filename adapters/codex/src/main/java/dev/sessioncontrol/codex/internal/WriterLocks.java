package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.host.internal.files.LockTable;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells whether a Codex has a thread loaded or is changing it, by the lock that it holds meanwhile.
 * The lock's file may linger.
 *
 * @param areTaken false for a Codex that takes no such locks, so that a free one shows nothing
 */
record WriterLocks(CodexHome home, boolean areTaken) {
  static final String STOP_DAEMON = "codex app-server daemon stop";
  private static final String FOLDER = "thread-writer-locks";

  /** Goes by the home alone, for a reader, which runs no program. */
  static WriterLocks of(CodexHome home) {
    return new WriterLocks(home, StoreFiles.exists(home.folder().resolve(FOLDER)));
  }

  Activity activity(String thread) {
    Activity whenFree = areTaken ? Activity.IDLE : Activity.UNKNOWN;
    return holders(thread)
        .map(holders -> holders.isEmpty() ? whenFree : Activity.BUSY)
        .orElse(Activity.UNKNOWN);
  }

  /** Says what holds a thread, if something is seen to, and how to free it. */
  Optional<String> holder(String thread) {
    return holders(thread).flatMap(all -> all.stream().findAny()).map(this::describe);
  }

  private String describe(long pid) {
    Optional<RunningProcess> process = RunningProcess.of(pid);
    // One in another container has no id here.
    String which = process.isPresent() ? " (process " + pid + ")" : "";
    return process.filter(WriterLocks::isDaemon).isEmpty()
        ? "Another Codex" + which + " has it open. Close it there."
        : "Codex's daemon"
            + which
            + " has it open, as it does until a minute or so after its last terminal has quit."
            + " Quit those and wait, or stop the daemon, and with it every turn that it runs: `"
            + ShellWords.assignments(home.resumeVariables())
            + STOP_DAEMON
            + "`.";
  }

  private static boolean isDaemon(RunningProcess process) {
    return process.info().arguments().map(List::of).orElse(List.of()).contains("--managed-daemon");
  }

  private Optional<Set<Long>> holders(String thread) {
    return LockTable.holders(home.folder().resolve(FOLDER).resolve(thread + ".lock"));
  }
}
