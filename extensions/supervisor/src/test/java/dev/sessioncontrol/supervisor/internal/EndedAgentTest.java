package dev.sessioncontrol.supervisor.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.supervisor.PaneInput;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import dev.sessioncontrol.supervisor.internal.Tmux.Pane;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An agent that has ended is stopped for every verb, before a reap as after one. */
class EndedAgentTest extends OnFakeMachine {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nothingRevivesAnAgentWhoseProcessHasEnded(boolean wasPaused) {
    SupervisedSession session = launch("agent");
    if (wasPaused) {
      supervisor.pause(session.id(), "half way");
    }

    machine.processes.remove(session.pid().orElseThrow());

    assertStaysStopped(session.id());
    assertThat(supervisor.reap().stopped()).hasSize(1);
    assertStaysStopped(session.id());
  }

  @Test
  void aDeadPaneTellsWhereTheProcessIdIsAnothersByNow() {
    UUID id = launch("agent").id();

    machine.panes.replaceAll(
        pane -> new Pane(pane.ref(), pane.sessionId(), pane.sessionName(), true, true));

    assertStaysStopped(id);
  }

  @Test
  void aTmuxThatCannotBeAskedStopsNoAgentThatRuns() {
    SupervisedSession session = launch("agent");
    machine.failing.put("panes", Reason.DOOR_FAILED);

    assertThat(supervisor.list()).containsExactly(session);
  }

  @Test
  void theNextAgentInAPaneIsDiscoveredWithNoReap() {
    long shell = machine.session("theirs").pid();
    machine.run(20, shell, "/usr/bin/claude");
    supervisor.discover();
    machine.processes.remove(20L);
    machine.run(21, shell, "/usr/bin/claude");

    supervisor.discover();

    assertThat(supervisor.list())
        .extracting(SupervisedSession::status)
        .containsExactly(Status.STOPPED, Status.ACTIVE);
  }

  private void assertStaysStopped(UUID id) {
    Stream.<Executable>of(
            () -> supervisor.pause(id, "again"),
            () -> supervisor.resume(id),
            () -> supervisor.command(id, "hello"),
            () -> supervisor.type(id, List.of(PaneInput.key("Enter"))))
        .forEach(
            call ->
                assertThat(failure(Reason.BLOCKED, call))
                    .hasMessageEndingWith("(status: Stopped)"));
    supervisor.ingest(id, HookType.STOP, "{}");

    assertThat(List.of(supervisor.list().get(0), supervisor.get(id), supervisor.resolve("agent")))
        .extracting(SupervisedSession::status)
        .containsOnly(Status.STOPPED);
    assertThat(machine.actions).isEmpty();
  }
}
