package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The word by which a plan and an outcome say what a change does. */
class ChangeWordsTest extends WithBackups {
  @Test
  void anOrchestratorsNewEndsABinding() {
    InMemoryHarness orchestrator = InMemoryHarness.of(HarnessId.ORCHESTRATOR);
    harnesses.add(orchestrator);
    orchestrator.add(
        SessionRow.builder(SessionRef.of(orchestrator.id(), "binding"), Instant.EPOCH)
            .surface("telegram|dm|1")
            .build());
    type("y\n");

    assertThat(run("new", "orchestrator", "binding")).as(err).isZero();

    assertThat(err).startsWith("would end orchestrator binding");
    assertThat(out).startsWith("ended orchestrator binding");
  }

  @Test
  void anotherHarnesssNewStartsAConversation() {
    assertThat(run("new", "openclaw")).as(err).isZero();
    assertThat(out).startsWith("started openclaw ");
  }

  @Test
  void aTrashIsNotCalledADelete() {
    run("trash", "codex", "first", "--dry-run");
    assertThat(out).startsWith("would trash codex first");
    run("delete", "codex", "first", "--dry-run");
    assertThat(out).startsWith("would delete codex first");
  }
}
