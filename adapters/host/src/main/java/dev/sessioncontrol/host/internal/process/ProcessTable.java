package dev.sessioncontrol.host.internal.process;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/**
 * What the system tells of its processes, beyond what the JDK does. An empty answer means that it
 * cannot tell, and never that there is nothing. No method fails, or minds an earlier interrupt.
 *
 * <p>A table may remember an answer, so take a new one for each look.
 */
public interface ProcessTable {
  /** Returns the table of this machine. */
  static ProcessTable current() {
    return ProcTable.isMounted() ? new ProcTable() : ToolTable.ofSystem();
  }

  /** Returns whether a process is seen to have ended, and only waits to be reaped. */
  boolean isZombie(long pid);

  /** Returns a process's short name, which a program may choose for itself. */
  Optional<String> name(long pid);

  /** Returns a process's working folder. */
  Optional<String> folder(long pid);

  /** Returns the id of a process's group. */
  Optional<String> group(long pid);

  /**
   * Returns the processes that hold a lock on a file. Where locks do not show, it is all that have
   * the file open. The file is not opened: closing it would drop this process's own locks on it.
   */
  Optional<Set<Long>> holders(Path file);

  /** Returns the name of the namespace in which a process's id counts. Only Linux has one. */
  default Optional<String> pidNamespace(long pid) {
    return Optional.empty();
  }

  /** Returns a process's start in ticks since the boot. Only Linux tells. */
  default Optional<String> startTicks(long pid) {
    return Optional.empty();
  }

  /** Returns text that is another after each boot. Only Linux tells. */
  default Optional<String> bootId() {
    return Optional.empty();
  }
}
