package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.FakeOpenClaw.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResumeTest extends OpenClawTestBase {
  private SessionRef target;

  @BeforeEach
  void install() throws IOException {
    openClaw.installProgram();
    target = state.add("agent:work:it's here", Json.object().put("spawnedCwd", "/work/project"));
  }

  @Test
  void theCommandNamesTheKeyAndTheStateFolderAndNeedsNoGatewayYet() {
    gateway.close();

    ResumeCommand command = openClaw.control().resumeCommand(target);

    assertThat(command.arguments()).containsExactly("tui", "--session=agent:work:it's here");
    assertThat(command.cwd()).contains("/work/project");
    assertThat(command.environment())
        .isEqualTo(
            Map.of(
                "OPENCLAW_STATE_DIR",
                state.path.toString(),
                "OPENCLAW_GATEWAY_PORT",
                Integer.toString(gateway.port())));
  }

  @Test
  void theVariablesThatMoveTheConfigGoAlong() {
    openClaw.environment.putAll(Map.of("OPENCLAW_HOME", "~", "OPENCLAW_CONFIG_PATH", "~/own.json"));

    assertThat(openClaw.control().resumeCommand(target).environment())
        .containsEntry("OPENCLAW_HOME", home.toString())
        .containsEntry("OPENCLAW_CONFIG_PATH", home.resolve("own.json").toString());
  }

  @Test
  void aGivenGatewayIsNamedWithoutItsSecret() {
    assertThat(openClaw.control(true).resumeCommand(target).environment())
        .containsEntry("OPENCLAW_GATEWAY_PORT", Integer.toString(gateway.port()))
        .doesNotContainKey("OPENCLAW_GATEWAY_URL");

    openClaw.environment.remove("OPENCLAW_GATEWAY_PORT");
    assertThat(openClaw.control(true).resumeCommand(target).toShellLine())
        .contains("OPENCLAW_GATEWAY_URL=", gateway.url().toString())
        .doesNotContain(FakeGateway.SECRET);
  }

  @Test
  void aGatewayOfAnotherFolderWouldOpenAnotherConversation() {
    gateway.servedFolder = home;

    failure(Reason.UNREACHABLE, Effect.NONE, () -> openClaw.control().resumeCommand(target));
  }

  @Test
  void aKeyThatTheGatewayTakesForAnotherIsStale() {
    SessionRef folded = state.add("agent:work:IT'S HERE", "another");

    failure(Reason.STALE, Effect.NONE, () -> openClaw.control().resumeCommand(folded));
  }

  @Test
  void aKeyThatTheTerminalReadsAsAnotherIsRefused() {
    SessionRef global = state.add("global", "the real one");
    SessionRef lookalike = state.add("agent:main:global", "another");
    SessionControl control = openClaw.control();

    assertThat(control.resumeCommand(global).arguments()).endsWith("--session=agent:main:global");
    failure(Reason.NO_DOOR, Effect.NONE, () -> control.resumeCommand(lookalike));
  }
}
