package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.FakeOpenClaw.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import org.junit.jupiter.api.Test;

class LaterGenerationTest extends OpenClawTestBase {
  @Test
  void nothingIsCreatedInAnUpgradedStoreAndAnotherAgentsStillChanges() {
    state.add("agent:work:old", "old");
    state.sql("work", "CREATE TABLE session_nodes_v2 (session_key)");
    SessionRef other = state.add("agent:main:other", "other");
    SessionControl control = openClaw.control();
    SessionMutation create = SessionMutation.builder(HarnessId.OPENCLAW).profile("work").build();

    assertThat(
            failure(
                Reason.STORE_UNREADABLE,
                Effect.NONE,
                () -> control.mutate(SessionVerb.NEW, create)))
        .contains("session_nodes_v2");
    assertThat(gateway.changes).isEmpty();
    assertThat(control.archive(other).changed()).isTrue();
  }
}
