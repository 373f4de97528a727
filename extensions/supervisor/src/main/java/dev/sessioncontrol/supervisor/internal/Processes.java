package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.host.internal.process.RunningProcess;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the machine's processes, and never signals one. Tests put a fake in its place. */
class Processes {
  /**
   * A process of this user.
   *
   * @param name what it calls itself, or nothing where the system does not tell
   */
  record Running(long pid, long parent, String name, String executable, List<String> arguments) {}

  long ownPid() {
    return RunningProcess.current().pid();
  }

  /** Returns when a process started, in epoch seconds, or nothing if it has ended. */
  Optional<Long> startOf(long pid) {
    return RunningProcess.of(pid)
        .map(process -> process.info().startInstant().map(Instant::getEpochSecond).orElse(0L));
  }

  final boolean isAlive(long pid) {
    return startOf(pid).isPresent();
  }

  /** Returns a process and its descendants, or with null, all of this user's. */
  List<Running> under(@Nullable Long root) {
    Optional<String> user = RunningProcess.current().info().user();
    Stream<RunningProcess> processes =
        root == null
            ? RunningProcess.all()
            : RunningProcess.of(root).stream()
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()));
    return processes
        .filter(process -> process.info().user().equals(user))
        .map(Processes::describe)
        .toList();
  }

  Optional<String> folderOf(long pid) {
    return RunningProcess.of(pid).flatMap(RunningProcess::folder);
  }

  private static Running describe(RunningProcess process) {
    ProcessHandle.Info info = process.info();
    return new Running(
        process.pid(),
        process.parent().map(RunningProcess::pid).orElse(0L),
        process.name().orElse(""),
        info.command().orElse(""),
        info.arguments().map(List::of).orElse(List.of()));
  }
}
