package dev.sessioncontrol.testkit;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionControl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Runs a test's steps on a new fixture for each round of verbs that the harness needs. */
record Rounds(Path folder, Fixtures fixtures) {
  interface Fixtures {
    HarnessFixture in(Path emptyFolder) throws Exception;
  }

  interface Steps {
    void run(Trial trial) throws Exception;
  }

  interface SpiedSteps {
    void run(Trial trial, SafetyFixture fixture, SpyAdapter spy) throws Exception;
  }

  /** Runs the steps with the adapter in a wrapper. The fixtures must be {@link SafetyFixture}s. */
  void runSpied(SpiedSteps steps) throws Exception {
    AtomicReference<SpyAdapter> spy = new AtomicReference<>();
    run(
        given -> {
          SafetyFixture fixture = (SafetyFixture) given;
          SpyAdapter wrapped = new SpyAdapter(fixture.adapter());
          spy.set(wrapped);
          return fixture.open(wrapped);
        },
        trial -> steps.run(trial, (SafetyFixture) trial.fixture(), requireNonNull(spy.get())));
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
