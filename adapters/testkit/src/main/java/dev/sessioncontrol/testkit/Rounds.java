package dev.sessioncontrol.testkit;

import dev.sessioncontrol.SessionControl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Runs a test's steps on a new fixture for each round of verbs that the harness needs. */
record Rounds(Path folder, Fixtures fixtures) {
  interface Fixtures {
    HarnessFixture in(Path emptyFolder) throws Exception;
  }

  interface Steps {
    void run(Trial trial) throws Exception;
  }

  void run(Function<HarnessFixture, SessionControl> open, Steps steps) throws Exception {
    boolean last = false;
    for (int round = 0; !last; round++) {
      Path own = Files.createTempDirectory(folder, "fixture");
      ProcessWatch processes = new ProcessWatch();
      List<ProcessHandle> orphans;
      try (HarnessFixture fixture = fixtures.in(own)) {
        try (SessionControl control = open.apply(fixture)) {
          Trial trial = new Trial(fixture, control, own, round);
          last = trial.isLastRound();
          steps.run(trial);
        }
        orphans = List.copyOf(fixture.doorProcesses());
      }
      processes.assertNoneIsLeft(orphans);
    }
  }
}
