package dev.sessioncontrol.supervisor.internal;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the machine's processes, and never signals one. Tests put a fake in its place. */
interface Processes {
  /** A process of this user. */
  record Running(long pid, long parent, String executable, List<String> arguments) {}

  long ownPid();

  /** Returns when a process started, in epoch seconds, or nothing if it has ended. */
  Optional<Long> startOf(long pid);

  default boolean isAlive(long pid) {
    return startOf(pid).isPresent();
  }

  /** Returns a process and its descendants, or with null, all of this user's. */
  List<Running> under(@Nullable Long root);

  Optional<String> folderOf(long pid);
}
