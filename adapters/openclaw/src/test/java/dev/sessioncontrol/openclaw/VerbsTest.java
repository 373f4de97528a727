package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.FakeOpenClaw.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerbsTest extends OpenClawTestBase {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void newWithoutAKeyCreatesAConversation(boolean throughGateway) throws IOException {
    state.add("agent:main:main", "main");
    SessionControl control = openClaw.control(throughGateway);
    SessionMutation mutation =
        SessionMutation.builder(HarnessId.OPENCLAW)
            .profile("work")
            .title("fresh")
            .cwd(home)
            .build();

    SessionMutationOutcome outcome = control.mutate(SessionVerb.NEW, mutation);

    assertThat(outcome.ref().profile()).contains("work");
    assertThat(outcome.row().flatMap(SessionRow::cwd)).contains(home.toRealPath().toString());
    assertThat(state.keys()).containsExactlyInAnyOrder("agent:main:main", outcome.session());

    gateway.fault = DoorFault.CLAIMS_SUCCESS;
    failure(Reason.NOT_VERIFIED, Effect.UNKNOWN, () -> control.mutate(SessionVerb.NEW, mutation));
  }

  @ParameterizedTest
  @CsvSource({"NEW,true", "NEW,false", "RESET,true", "RESET,false"})
  void aRestartIsProvenEachTimeByAMarkThatMoved(SessionVerb verb, boolean throughGateway) {
    SessionRef target = state.add("agent:main:target", "target");
    SessionControl control = openClaw.control(throughGateway);

    for (int time = 0; time < 2; time++) {
      SessionMutationOutcome outcome = control.mutate(verb, SessionMutation.of(target));
      JsonNode entry = state.entry(target.id()).orElseThrow();
      assertThat(outcome.proof().evidence()).contains(entry.path("lifecycleRevision").asText());
      assertThat(outcome.ran())
          .isEqualTo(
              "sessions.reset %s"
                  + " {\"key\":\"agent:main:target\",\"reason\":\"%s\",\"expectedSessionId\":%s}",
              gateway.url(), verb.wireName(), entry.path("sessionId"));
    }
    gateway.fault = DoorFault.CLAIMS_SUCCESS;
    failure(
        Reason.NOT_VERIFIED, Effect.NONE, () -> control.mutate(verb, SessionMutation.of(target)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMarkThatVanishesIsNoReset(boolean throughGateway) {
    SessionRef target = state.add("agent:main:target", "target");
    gateway.sessions.reset(target.id());
    gateway.fault = DoorFault.CLAIMS_SUCCESS;
    gateway.beforeChange =
        Executors.callable(
            () ->
                state.save(
                    target.id(),
                    state
                        .entry(target.id())
                        .orElseThrow()
                        .without(List.of("marker", "lifecycleRevision"))));

    failure(Reason.NOT_VERIFIED, Effect.NONE, () -> openClaw.control(throughGateway).reset(target));
  }

  @Test
  void aRestartIsRefusedWhereItCannotDoAsAsked() {
    SessionRef archived = state.add("agent:main:archived", Json.object().put("archivedAt", 1));
    SessionControl control = openClaw.control();

    assertThat(failure(Reason.BLOCKED, Effect.NONE, () -> control.reset(archived)))
        .contains("Unarchive");
    failure(
        Reason.BAD_ARGUMENT,
        Effect.NONE,
        () -> control.mutate(SessionVerb.NEW, SessionMutation.builder(archived).cwd(home).build()));
    assertThat(gateway.changes).isEmpty();
  }

  @Test
  void aConversationThatTakesTheKeyMeanwhileIsNotHit() {
    SessionRef target = state.add("agent:main:target", "target");
    gateway.beforeChange = () -> state.add(target.id(), "successor");

    assertThatThrownBy(() -> openClaw.control().archive(target))
        .isInstanceOfSatisfying(
            SessionControlException.class,
            error -> assertThat(error.reason()).isEqualTo(Reason.STALE));
    assertThat(state.entry(target.id()).orElseThrow().has("archivedAt")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRunningTurnIsInUseUntilItIsStopped(boolean throughGateway) {
    SessionRef target = state.add("agent:main:target", "target");
    gateway.sessions.running.add(target.id());
    SessionControl control = openClaw.control(throughGateway);

    failure(Reason.IN_USE, Effect.NONE, () -> control.archive(target));
    assertThat(gateway.changes).isEmpty();

    control.mutate(
        SessionVerb.ARCHIVE, SessionMutation.builder(target).whenBusy(WhenBusy.STOP).build());
    assertThat(gateway.changes)
        .extracting(change -> change.split(" ", -1)[0])
        .containsExactly("sessions.abort", "sessions.patch");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRunThatTheGatewayDoesNotListIsDeletedAndItsJobKeepsTheirTranscript(boolean throughGateway) {
    SessionRef job = state.add("agent:main:cron:job1", Json.object().put("sessionId", "shared"));
    SessionRef run =
        state.add("agent:main:cron:job1:run:r1", Json.object().put("sessionId", "shared"));

    SessionMutationOutcome outcome = openClaw.control(throughGateway).delete(run);

    assertThat(outcome.warnings())
        .singleElement()
        .asString()
        .contains("keeps a copy", "shared.jsonl.deleted");
    assertThat(state.keys()).containsExactly(job.id());
  }

  @Test
  void aDeleteThatLeavesTheTranscriptIsPartial() {
    SessionRef target = state.add("agent:main:target", "target");
    gateway.fault = DoorFault.CLAIMS_SUCCESS;
    gateway.beforeChange = Executors.callable(() -> state.leaveTombstone(target.id()));

    assertThat(
            failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> openClaw.control().delete(target)))
        .contains("has transcript");
  }

  @Test
  void aPlanTellsOfAWorktreeThatGoesToo() {
    SessionRef target =
        state.add(
            "agent:main:target", Json.object().set("worktree", Json.object().put("id", "w1")));

    assertThat(openClaw.control().plan(SessionVerb.DELETE, SessionMutation.of(target)).warnings())
        .anyMatch(warning -> warning.contains("worktree"));
  }

  @Test
  void theMainConversationIsRefusedInTheGatewaysWords() {
    SessionRef main = state.add("agent:main:main", "main");

    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> openClaw.control().delete(main)))
        .contains("Cannot delete the main session", "Reset it");
  }
}
