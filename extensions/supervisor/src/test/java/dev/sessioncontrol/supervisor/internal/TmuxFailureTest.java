package dev.sessioncontrol.supervisor.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A tmux program that misbehaves, which the real one cannot be made to. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "its tmux is a script for sh")
class TmuxFailureTest {
  @TempDir Path folder;

  private Supervisor onTmux(String script, Duration timeout) throws IOException {
    Path program = Files.writeString(folder.resolve("tmux"), "#!/bin/sh\n" + script + "\n");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    Supervisor supervisor =
        Supervisor.builder(Map.of("PATH", "/usr/bin:/bin"))
            .stateFolder(folder)
            .tmuxProgram(program)
            .timeout(timeout)
            .build();
    supervisor.register(Registration.builder("demo").build());
    return supervisor;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exit 0",
        "echo /socket",
        "echo nonsense; echo /socket",
        "echo '%1 1 $1 0 11 a'; echo /socket; exit 1"
      })
  void anAnswerThatIsNoWholeListingReapsNothing(String script) throws IOException {
    try (Supervisor supervisor = onTmux(script, Duration.ofMinutes(1))) {
      assertThat(supervisor.reap().skipped()).isPresent();
      assertThat(supervisor.list()).hasSize(1);
    }
  }

  @Test
  void tmuxGetsThePathAsItWasGiven() throws IOException {
    try (Supervisor supervisor = onTmux("echo $PATH >&2; exit 1", Duration.ofMinutes(1))) {
      assertThat(supervisor.reap().skipped()).contains("tmux failed: /usr/bin:/bin.");
    }
  }

  @Test
  void closingEndsATmuxThatHangsAndSaysSo() throws Exception {
    CompletableFuture<Throwable> failure;
    try (Supervisor supervisor = onTmux(": >$0.runs; exec sleep 100", Duration.ofMinutes(1))) {
      failure = CompletableFuture.supplyAsync(() -> catchThrowable(supervisor::reap));
      while (!Files.exists(folder.resolve("tmux.runs"))) {
        Thread.sleep(10);
      }
    }

    assertThat(failure.get()).hasMessage("The supervisor was closed.");
  }

  @Test
  void aTmuxThatHangsIsGivenUpOn() throws IOException {
    try (Supervisor supervisor = onTmux("exec sleep 100", Duration.ofMillis(200))) {
      assertThat(supervisor.reap().skipped().orElseThrow())
          .contains("Timed out while waiting for tmux list-panes");
    }
  }
}
