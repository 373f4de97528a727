package dev.sessioncontrol.testkit;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the processes that were started after it was made, and still run. */
final class ProcessWatch {
  private static final Pattern LAUNCHER = Pattern.compile(".*/(jspawnhelper|setsid|perl)");

  private static final boolean HAS_GROUPS = !Platform.isWindows();

  private final RunningProcess self = RunningProcess.current();
  private final Set<ProcessHandle> earlier = self.handle().descendants().collect(toSet());

  /**
   * Returns, for each program that has been started and runs now, whether it would get the signals
   * of this JVM's terminal. Windows has no such groups, so there none would.
   */
  Map<String, Boolean> sharingOurGroup() {
    Map<String, Boolean> sharing = new TreeMap<>();
    for (ProcessHandle process : started().toList()) {
      // Until a process has become its program, it has had no chance to leave the group.
      Optional<String> command =
          process.info().command().filter(LAUNCHER.asMatchPredicate().negate());
      Optional<String> group = RunningProcess.of(process.pid()).flatMap(RunningProcess::group);
      if (command.isPresent()
          && (group.isPresent() || !HAS_GROUPS)
          && !command.equals(self.info().command())) {
        sharing.merge(command.get(), HAS_GROUPS && group.equals(self.group()), Boolean::logicalOr);
      }
    }
    return sharing;
  }

  boolean anyRuns() {
    return started().findAny().isPresent();
  }

  private Stream<ProcessHandle> started() {
    return self.handle().descendants().filter(process -> !earlier.contains(process));
  }

  /** Also looks at the orphans, which may no longer descend from this JVM. */
  void assertNoneIsLeft(List<ProcessHandle> orphans) {

    // One that has ended and is not yet reaped counts as alive, but has no command any more.
    assertEquals(
        List.of(),
        Stream.concat(orphans.stream(), started())
            .filter(ProcessHandle::isAlive)
            .flatMap(process -> process.info().command().stream())
            .toList(),
        "processes left behind: end a door's descendants too, when it times out and on close()");
  }
}
