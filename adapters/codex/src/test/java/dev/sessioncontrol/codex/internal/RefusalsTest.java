package dev.sessioncontrol.codex.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.spi.Receipt;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RefusalsTest {
  private static final String ID = "019b0000-0000-7000-8000-000000000001";
  private static final String OLDER = "rollout-2026-01-02T03-04-05-" + ID + ".jsonl";
  private static final String NEWEST = "rollout-2026-01-03T03-04-05-" + ID + "_" + ID + ".jsonl";

  @Test
  void aStrandedThreadIsNamedAsTheCauseWithNoGuess() {
    assertThat(silentRefusal(SessionVerb.ARCHIVE, false, archived(NEWEST)).message())
        .startsWith("The thread is stranded")
        .doesNotContain("Likely causes");
  }

  @Test
  void whatCodexCopesWithIsNotBlamed() {
    assertThat(
            List.of(
                silentRefusal(SessionVerb.DELETE, false, archived(NEWEST)),
                silentRefusal(SessionVerb.ARCHIVE, false, archived(OLDER), active(NEWEST)),
                silentRefusal(SessionVerb.ARCHIVE, false, archived(NEWEST), active(NEWEST))))
        .allSatisfy(receipt -> assertThat(receipt.message()).contains("Likely causes"));
  }

  @Test
  void aThreadThatAnotherCodexIsMovingIsInUse() {
    assertThat(silentRefusal(SessionVerb.ARCHIVE, true, archived(NEWEST)).reason())
        .isEqualTo(Reason.IN_USE);
  }

  /** Returns the receipt for a thread whose row is active, and names the newest rollout. */
  private static Receipt silentRefusal(SessionVerb verb, boolean held, Rollout... rollouts) {
    SessionRow row = SessionRow.builder(StoredThread.ref(ID), Instant.EPOCH).build();
    StoredThread thread =
        new StoredThread(
            ID, new ThreadIndex.Entry(row, NEWEST, "", false, true, false), List.of(rollouts));
    return new Refusals(verb, thread, held ? List.of("Another Codex has it open.") : List.of())
        .ofExit(new ChildProcesses.Exit(1, "", "Error: failed to " + verb.wireName() + " session"));
  }

  private static Rollout active(String name) {
    return rollout(name, false);
  }

  private static Rollout archived(String name) {
    return rollout(name, true);
  }

  private static Rollout rollout(String name, boolean archived) {
    return new Rollout(
        RolloutName.parse(name).orElseThrow(), Path.of(name), archived, 1, Instant.EPOCH);
  }
}
