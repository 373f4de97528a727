package dev.sessioncontrol.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InMemoryHarnessTest {
  private final InMemoryFixture fixture = new InMemoryFixture();
  private final InMemoryHarness harness = fixture.harness;
  @AutoClose private final SessionControl control = fixture.open();

  @Test
  void canBeScriptedToBeBusy() {
    SessionRef ref = harness.add("busy");
    harness.setActivity(ref, Activity.BUSY);

    assertThat(
            catchThrowableOfType(SessionControlException.class, () -> control.delete(ref)).reason())
        .isEqualTo(Reason.IN_USE);
    control.mutate(
        SessionVerb.DELETE, SessionMutation.builder(ref).whenBusy(WhenBusy.STOP).build());
    assertThat(harness.row(ref)).isEmpty();
  }

  @Test
  void childrenGoAlongAndForksBlock() {
    SessionRef parent = harness.add("parent");
    SessionRef child =
        harness.add(
            SessionRow.builder(SessionRef.of(harness.id(), "child"), Instant.EPOCH)
                .parent(parent)
                .build());
    SessionRef fork = harness.add("fork");
    harness.addFork(fork, child);

    assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(parent)).blockers())
        .containsExactly(fork);
    control.delete(fork);
    assertThat(control.delete(parent).affected()).containsExactly(child);
  }

  @Test
  void startsAndResets(@TempDir Path project) throws IOException {
    SessionMutationOutcome created = control.newSession(harness.id(), project);

    assertThat(harness.row(created.ref()).flatMap(SessionRow::cwd))
        .contains(project.toRealPath().toString());
    assertThat(control.reset(created.ref()).proof().evidence()).isEqualTo("revision 1");
  }
}
