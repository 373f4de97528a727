package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@link FaultRun} on each real store. {@code -Dfaults.mutations} is the count for each, and
 * {@code -Dfaults.seed} picks other scripts. The default is enough for every fault to have a turn.
 */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class RealFaultRunIT {
  private static final int MUTATIONS = Integer.getInteger("faults.mutations", 33);
  private static final long SEED = Long.getLong("faults.seed", 1);

  @TempDir Path folder;

  private static void run(FaultStore store) throws Exception {
    try (store;
        FaultRun run = new FaultRun(store, () -> store.lab().control().build(), SEED)) {
      run.run(MUTATIONS);
      System.out.println("Seed " + SEED + ", " + store.harness() + ": " + run.tally);
      assertThat(run.tally).containsKeys("success", "repeated");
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

  @Test
  void theOracleCatchesAControlThatWorksOnACopyOfTheStore() throws Exception {
    NativeFaultStore store = NativeFaultStore.in(folder.resolve("real"));
    Path copy = folder.resolve("copy");
    Supplier<SessionControl> misled =
        () -> store.lab().control().home(HarnessId.SUPERCODE, copy).build();
    try (FaultRun run = new FaultRun(store, misled, SEED)) {
      run.fill();
      store
          .lab()
          .run(Path.of("/bin/cp"), "-R", store.store().folder().toString(), copy.toString())
          .succeeded();

      assertThatThrownBy(() -> run.run(1)).hasMessageContaining("whether a success is true");
    }
  }
}
