package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.supervisor.internal.Processes.Running;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads this machine's table of processes. */
final class RealProcesses implements Processes {
  @Override
  public long ownPid() {
    return RunningProcess.current().pid();
  }

  @Override
  public Optional<Long> startOf(long pid) {
    return RunningProcess.of(pid)
        .map(process -> process.info().startInstant().map(Instant::getEpochSecond).orElse(0L));
  }

  @Override
  public List<Running> under(@Nullable Long root) {
    Optional<String> user = RunningProcess.current().info().user();
    Stream<RunningProcess> processes =
        root == null
            ? RunningProcess.all()
            : RunningProcess.of(root).stream()
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()));
    return processes
        .filter(process -> process.info().user().equals(user))
        .map(RealProcesses::describe)
        .toList();
  }

  @Override
  public Optional<String> folderOf(long pid) {
    return RunningProcess.of(pid).flatMap(RunningProcess::folder);
  }

  private static Running describe(RunningProcess process) {
    ProcessHandle.Info info = process.info();
    return new Running(
        process.pid(),
        process.parent().map(RunningProcess::pid).orElse(0L),
        info.command().orElse(""),
        info.arguments().map(List::of).orElse(List.of()));
  }
}
