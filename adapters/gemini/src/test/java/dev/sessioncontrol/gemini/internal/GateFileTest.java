package dev.sessioncontrol.gemini.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.spi.HarnessContext;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it needs a named pipe")
class GateFileTest {
  private ScratchHome home;

  private final ChildProcesses processes = new ChildProcesses();
  private final AtomicInteger readers = new AtomicInteger();

  @BeforeEach
  void makeHome() throws IOException {
    home = ScratchHome.create();
  }

  @AfterEach
  void removeHome() {
    home.close();
  }

  private GateFile gate() throws IOException {
    return GateFile.open(
        home,
        "gate",
        GateFile.maker(HarnessContext.builder(HarnessId.GEMINI).build()),
        processes,
        () -> "reader " + readers.incrementAndGet(),
        Shell.patient());
  }

  @Test
  void decidesTheTextWhenTheReaderComes() throws Exception {
    GateFile gate = gate();
    try (gate) {
      assertThat(readers).hasValue(0);
      assertThat(processes.run(Shell.script(home.folder(), "cat gate"), Shell.patient()).stdout())
          .isEqualTo("reader 1");
    }
  }

  @Test
  void closesWithNoReaderAndKeepsAnInterrupt() throws IOException {
    GateFile gate = gate();
    Thread.currentThread().interrupt();
    gate.close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(readers).hasValue(0);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("session-control-gate"));
  }
}
