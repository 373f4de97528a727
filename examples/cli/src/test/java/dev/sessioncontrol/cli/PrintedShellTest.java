package dev.sessioncontrol.cli;

import static dev.sessioncontrol.cli.ResumeSessionCommand.usesPowerShell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.host.internal.process.Platform;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PrintedShellTest {
  @Test
  void aLineIsPrintedForPowerShellOnWindowsUnlessAPosixShellRuns() {
    assertThat(usesPowerShell(Platform.WINDOWS, Map.of())).isTrue();
    assertThat(usesPowerShell(Platform.WINDOWS, Map.of("SHELL", "bash"))).isFalse();
    assertThat(usesPowerShell(Platform.UNIX, Map.of())).isFalse();
  }
}
