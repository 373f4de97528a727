package dev.sessioncontrol.testkit;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Holds a resume command to the store that was read, in a shell that has none of our variables. */
record Resumes(SafetyFixture fixture, HarnessContext settings, Path emptyHome) {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  void assertCarriesItsHome(SessionControl control) throws Exception {
    SessionRef ref = fixture.create("target");
    if (Trial.hasNoDoor(() -> control.resumeCommand(ref))) {
      return;
    }
    Trial.assertFails(Reason.NOT_FOUND, () -> control.resumeCommand(fixture.unknown()));
    for (Map<String, String> variables : fixture.homeVariables()) {
      assertFoundWith(
          command(shell(variables), ref), ref, "a store named by " + variables.keySet());
    }
    if (settings.home().isPresent()) {
      assertFoundWith(
          command(shell(Map.of()).home(settings.home().get()), ref), ref, "a configured home");
    }
  }

  private ResumeCommand command(HarnessContext.Builder context, SessionRef ref) {
    try (Harness harness = fixture.adapter().open(context.build())) {
      Deadline deadline = Deadline.after(PATIENCE);
      SessionRow row =
          harness
              .find(ref, deadline)
              .orElseThrow(() -> new AssertionError("homeVariables() do not lead to the store"));
      return harness.resumeCommand(row, deadline);
    }
  }

  private void assertFoundWith(ResumeCommand command, SessionRef ref, String how) {
    try (Harness harness = fixture.adapter().open(shell(command.environment()).build())) {
      assertTrue(
          harness.find(ref, Deadline.after(PATIENCE)).isPresent(),
          "for " + how + ", this leads to the conversation in another shell: " + command);
    }
  }

  /** Keeps only what finds the program. */
  private HarnessContext.Builder shell(Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(settings.environment());
    environment.keySet().removeIf(name -> !name.equals("PATH") && !name.endsWith("_BIN"));
    environment.put("HOME", emptyHome.toString());
    environment.putAll(variables);
    return HarnessContext.builder(settings.harness())
        .environment(environment)
        .program(settings.program().orElse(null));
  }
}
