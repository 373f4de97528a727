package dev.sessioncontrol.supervisor.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EventsTest extends OnFakeMachine {
  @Test
  void aPollConsumesNothingAndACursorSkipsWhatWasSeen() {
    assertThat(supervisor.events(0)).isEmpty();
    UUID mine = register("mine").id();
    HookEvent first = supervisor.ingest(mine, HookType.PRE_TOOL_USE, "\uFEFF{\"tool\":\r\n \"é\"}");
    HookEvent other = supervisor.ingest(UUID.randomUUID(), HookType.STOP, "null");
    HookEvent last = supervisor.ingest(mine, HookType.STOP, "[]");

    assertThat(first.payload()).isEqualTo("{\"tool\":\"é\"}");
    assertThat(supervisor.events(0))
        .containsExactly(first, other, last)
        .isEqualTo(supervisor.events(0));
    assertThat(supervisor.events(mine, 0)).containsExactly(first, last);
    assertThat(supervisor.events(mine, first.sequence())).containsExactly(last);
    assertThat(supervisor.list()).as("only SessionStart registers").hasSize(1);
  }

  @Test
  void theRingKeepsTheLast1024() {
    UUID id = UUID.randomUUID();
    new Database(new SupervisorFolder(state), Duration.ofMinutes(1))
        .run(
            store ->
                IntStream.range(0, 1030)
                    .forEach(i -> store.events().append(id, HookType.STOP, Instant.EPOCH, "{}")));

    assertThat(supervisor.events(0)).hasSize(1024).first().returns(7L, HookEvent::sequence);
  }

  @Test
  void sessionStartRegistersAnUnknownId() {
    UUID id = UUID.randomUUID();

    supervisor.ingest(id, HookType.SESSION_START, "{\"cwd\":\"/work\"}");

    assertThat(supervisor.get(id))
        .returns(Status.ACTIVE, SupervisedSession::status)
        .returns(Optional.of("/work"), SupervisedSession::cwd);
  }

  @Test
  void eventsMoveTheStatusButNeverEndAPause() {
    UUID id = register("agent").id();

    supervisor.ingest(id, HookType.SUBAGENT_START, "{}");
    supervisor.ingest(id, HookType.NOTIFICATION, "{\"notification_type\":\"permission_prompt\"}");
    assertThat(supervisor.get(id))
        .returns(Status.AWAITING_APPROVAL, SupervisedSession::status)
        .returns(1, SupervisedSession::activeDelegations);
    supervisor.ingest(id, HookType.SUBAGENT_STOP, "{}");
    assertThat(supervisor.get(id))
        .returns(Status.ACTIVE, SupervisedSession::status)
        .returns(0, SupervisedSession::activeDelegations);

    supervisor.pause(id, "");
    HookEvent event = supervisor.ingest(id, HookType.SESSION_START, "{}");
    assertThat(supervisor.get(id))
        .returns(Status.PAUSED, SupervisedSession::status)
        .returns(event.time(), SupervisedSession::lastSeen);
  }

  @Test
  void aBadPayloadAppendsNothing() {
    for (String payload : List.of("", "{", "\"" + "x".repeat(65_536) + "\"")) {
      failure(
          Reason.BAD_ARGUMENT,
          () -> supervisor.ingest(UUID.randomUUID(), HookType.SESSION_START, payload));
    }
    assertThat(supervisor.events(0)).isEmpty();
    assertThat(supervisor.list()).isEmpty();
  }

  @Test
  void thereAre32TypesKnownByTheirExactNames() {
    assertThat(HookType.values()).hasSize(32);
    assertThat(HookType.fromWireName("McpServerDisconnected"))
        .contains(HookType.MCP_SERVER_DISCONNECTED);
    assertThat(HookType.fromWireName("sessionstart")).isEmpty();
  }
}
