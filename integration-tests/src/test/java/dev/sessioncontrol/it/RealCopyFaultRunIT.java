package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@link CopyFaultRun} on each real store, with the properties of {@link RealFaultRunIT}. By
 * default each verb meets each fault once.
 */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class RealCopyFaultRunIT {
  private static final int MUTATIONS = Integer.getInteger("faults.mutations", 24);
  private static final long SEED = Long.getLong("faults.seed", 1);

  @TempDir Path folder;

  private static void run(FaultStore store) throws Exception {
    try (store;
        CopyFaultRun run = new CopyFaultRun(store, SEED)) {
      run.run(MUTATIONS);
      System.out.println("Seed " + SEED + ", " + store.harness() + ": " + run.tally);
      assertThat(run.tally).containsKey("success").hasSizeGreaterThan(1);
    }
  }

  @Test
  void theNativeStore() throws Exception {
    run(NativeFaultStore.in(folder));
  }

  @Test
  void codex() throws Exception {
    run(new CodexFaultStore(new RealCodex(folder, RealCodex.CURRENT)));
  }

  @Test
  void openCode() throws Exception {
    run(new OpenCodeFaultStore(new RealOpenCode(folder)));
  }
}
