package dev.sessioncontrol.testkit;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the processes that were started after it was made, and still run. */
final class ProcessWatch {
  private final Set<ProcessHandle> earlier = ProcessHandle.current().descendants().collect(toSet());
  private final List<ProcessHandle> orphans = new ArrayList<>();

  /** Adds processes that may no longer descend from this JVM. */
  void add(List<ProcessHandle> processes) {
    orphans.addAll(processes);
  }

  void assertNoneIsLeft() {
    Stream<ProcessHandle> started =
        ProcessHandle.current().descendants().filter(process -> !earlier.contains(process));
    // One that has ended and is not yet reaped counts as alive, but has no command any more.
    assertEquals(
        List.of(),
        Stream.concat(orphans.stream(), started)
            .filter(ProcessHandle::isAlive)
            .flatMap(process -> process.info().command().stream())
            .toList(),
        "processes left behind: end a door's descendants too, when it times out and on close()");
  }
}
