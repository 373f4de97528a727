package dev.sessioncontrol.support.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.spi.HarnessContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GateFileTest {
  @TempDir Path folder;

  private final ChildProcesses children = new ChildProcesses();
  private final AtomicInteger readers = new AtomicInteger();

  private GateFile gate() throws IOException {
    return GateFile.open(
        folder.resolve("gate"),
        GateFile.maker(HarnessContext.builder(HarnessId.GEMINI).build()),
        children,
        () -> "reader " + readers.incrementAndGet(),
        Shell.patient());
  }

  @Test
  void decidesTheTextWhenTheReaderComes() throws Exception {
    GateFile gate = gate();
    try (gate) {
      assertThat(readers).hasValue(0);
      assertThat(children.run(Shell.script(folder, "cat gate"), Shell.patient()).stdout())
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
