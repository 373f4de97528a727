package dev.sessioncontrol.host.internal.process;

import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a process in a form that can be stored and checked later. Ids are recycled, so one
 * counts only together with its start.
 *
 * @param start null if it is not known, and then the process is taken for gone
 */
public record ProcessIdentity(long pid, @Nullable String start) {
  private static final Duration GRACE = Duration.ofSeconds(2);
  private static final Duration POLL = Duration.ofMillis(20);

  public static ProcessIdentity of(long pid) {
    return new ProcessIdentity(
        pid, RunningProcess.of(pid).flatMap(RunningProcess::startMark).orElse(null));
  }

  public boolean isAlive() {
    return running().isPresent();
  }

  /** Ends it, and its descendants, since the program may be a launcher of the real one. */
  public void end(Deadline deadline) {
    end(GRACE, deadline);
  }

  void end(Duration beforeKill, Deadline deadline) {
    List<ProcessIdentity> family = family();
    signal(family, ProcessHandle::destroy);
    Deadline grace = Deadline.after(beforeKill);
    while (family.stream().anyMatch(ProcessIdentity::isAlive)) {
      if (grace.expired()) {
        signal(family, ProcessHandle::destroyForcibly);
      }
      deadline.pause(POLL, "waiting for process " + pid + " to end");
    }
  }

  /** Kills what was only just started and is not wanted after all. It neither waits nor fails. */
  public void abandon() {
    signal(family(), ProcessHandle::destroyForcibly);
  }

  private List<ProcessIdentity> family() {
    return Stream.concat(
            Stream.of(this),
            running().stream().flatMap(RunningProcess::descendants).map(child -> of(child.pid())))
        .toList();
  }

  /** The JDK's handle refuses to signal a later process with the same id. */
  private static void signal(List<ProcessIdentity> family, Consumer<ProcessHandle> signal) {
    family.forEach(each -> each.running().map(RunningProcess::handle).ifPresent(signal));
  }

  private Optional<RunningProcess> running() {
    return RunningProcess.of(pid)
        .filter(process -> process.startMark().filter(mark -> mark.equals(start)).isPresent());
  }
}
