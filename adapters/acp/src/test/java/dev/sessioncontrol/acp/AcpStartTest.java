package dev.sessioncontrol.acp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AcpStartTest extends OnFakeAgent {
  private LiveConnection start() {
    return control.start(FakeAgent.ID, agent.home);
  }

  @Test
  void itIsFoundInAnAgentThatListsOnlyTheFolderThatItIsAskedFor() {
    agent.mostListed = 0;
    agent.newId = "new";

    try (LiveConnection connection = start()) {
      assertThat(connection.ref()).isEqualTo(SessionRef.of(FakeAgent.ID, "new"));
      assertThat(control.find(connection.ref()).orElseThrow().cwd())
          .contains(agent.home.toString());
    }
  }

  @Test
  void anAgentWithNoListIsSentNothing() {
    agent.greeting = "{\"protocolVersion\": 1}";

    assertThat(failure(Reason.NO_DOOR, Effect.NONE, this::start))
        .hasMessageContaining("session/list");
    assertThat(agent.sent("session/new")).isEmpty();
  }

  @Test
  void aConversationThatCouldNotBeLookedUpIsNotHandedOut() {
    agent.newId = "";
    assertThat(failure(Reason.DOOR_FAILED, Effect.UNKNOWN, this::start))
        .hasMessageContaining("did not name it");

    agent.newId = "two\nlines";
    assertThat(failure(Reason.DOOR_FAILED, Effect.UNKNOWN, this::start))
        .hasMessageContaining("no id of fake");
    assertThat(agent.doorProcesses()).noneMatch(ProcessHandle::isAlive);
  }

  @Test
  void aFailedTurnRepeatsNoSecret() {
    use(agent.adapter().withEnvironment(Map.of("KEY", "sk-made-up")));

    try (LiveConnection connection = start()) {
      assertThatThrownBy(() -> connection.send("hi", Duration.ofMinutes(1)))
          .isInstanceOf(IOException.class)
          .hasStackTraceContaining("bad key $KEY")
          .rootCause()
          .hasMessageNotContaining("sk-made-up");
    }
  }
}
