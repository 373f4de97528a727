package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.host.fixtures.ProcessTableContract;
import dev.sessioncontrol.host.internal.process.ProcessTable;
import dev.sessioncontrol.host.internal.process.ToolTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** How processes are seen on macOS, run here on pinned releases of ps and lsof. */
class ProcessToolsIT extends ProcessTableContract {
  @Override
  protected ProcessTable table() {
    return new ToolTable(
        Lab.installed("procps-4.0.4/bin/ps"),
        Lab.installed("lsof-4.99.6/bin/lsof"),
        Duration.ofSeconds(90));
  }

  @Test
  void codexHasAThreadsLockFileOpenOnlyWhileItHoldsTheLock() throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT)) {
      Path lock;
      try (CodexClient other = codex.client()) {
        String thread = other.start(codex.lab.project, "held");
        lock = codex.home.resolve("thread-writer-locks/" + thread + ".lock");

        Set<Long> locking = ProcessTable.current().holders(lock).orElseThrow();
        assertThat(locking).hasSize(1);
        assertThat(table().holders(lock)).contains(locking);
      }
      assertThat(table().holders(lock)).isEqualTo(ProcessTable.current().holders(lock));
    }
  }
}
