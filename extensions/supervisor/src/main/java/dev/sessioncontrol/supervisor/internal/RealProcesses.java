package dev.sessioncontrol.supervisor.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The processes that the JDK sees. */
final class RealProcesses implements Processes {
  @Override
  public long ownPid() {
    return ProcessHandle.current().pid();
  }

  @Override
  public Optional<Long> startOf(long pid) {
    // The JDK would cut a larger number down to some other process's.
    return pid < 1 || pid > Integer.MAX_VALUE
        ? Optional.empty()
        : ProcessHandle.of(pid)
            .map(process -> process.info().startInstant().map(Instant::getEpochSecond).orElse(0L));
  }

  @Override
  public List<Running> under(@Nullable Long root) {
    Optional<String> user = ProcessHandle.current().info().user();
    Stream<ProcessHandle> processes =
        root == null
            ? ProcessHandle.allProcesses()
            : ProcessHandle.of(root).stream()
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()));
    List<Running> found = new ArrayList<>();
    processes.forEach(
        process -> {
          ProcessHandle.Info info = process.info();
          if (info.user().equals(user)) {
            found.add(
                new Running(
                    process.pid(),
                    process.parent().map(ProcessHandle::pid).orElse(0L),
                    info.command().orElse(""),
                    info.arguments().map(List::of).orElse(List.of())));
          }
        });
    return found;
  }

  @Override
  public Optional<String> folderOf(long pid) {
    try {
      return Optional.of(
          Files.readSymbolicLink(Path.of("/proc", Long.toString(pid), "cwd")).toString());
    } catch (IOException e) {
      // Only Linux tells.
      return Optional.empty();
    }
  }
}
