package dev.sessioncontrol.it;

import static dev.sessioncontrol.supervisor.PaneInput.key;
import static dev.sessioncontrol.supervisor.PaneInput.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.PaneOutput.InputBox;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped hook settings, and the reading of the input box, on a real Claude Code. */
class SupervisedClaudeIT {
  @Test
  void reportsItsHooksAndShowsItsInputBox(@TempDir Path folder) throws Exception {
    try (RealClaude claude = new RealClaude(folder);
        RealTmux tmux = new RealTmux(waitingForItsLastHook(claude.lab));
        Supervisor supervisor = tmux.supervisor()) {
      Lab lab = claude.lab;
      skipFirstRunQuestions(lab);
      supervisor.listen();

      SupervisedSession session =
          supervisor.register(Registration.builder("demo").name("claude").cwd(lab.project).build());
      UUID id = session.id();
      LaunchClaim claim = RealTmux.claimOf(session);
      RealTmux.awaitOutput(supervisor, id, "❯");
      Lab.await("SessionStart", () -> supervisor.verify(claim).isPresent());
      assertThat(supervisor.output(id, 50).inputBox())
          .as(supervisor.output(id, 50).text())
          .get()
          .isNotEqualTo(InputBox.DRAFT);

      supervisor.command(id, "a private prompt");
      RealTmux.awaitOutput(supervisor, id, MockAnthropic.ANSWER);
      Lab.await("Stop", () -> supervisor.events(0).size() == 3);
      assertThat(supervisor.output(id, 50).inputBox()).get().isNotEqualTo(InputBox.DRAFT);
      assertThat(supervisor.discover().adopted()).isEmpty();

      tmux.run("send-keys", "-t", "=claude:", "-l", "/exit").succeeded();
      Lab.await(
          "a draft",
          () -> supervisor.output(id, 50).inputBox().equals(Optional.of(InputBox.DRAFT)));
      assertThat(supervisor.verify(claim)).isPresent();
      tmux.assertNowhere(claim.token());
      supervisor.command(id, "");
      Lab.await("the agent to lose its authority", () -> supervisor.verify(claim).isEmpty());

      assertThat(supervisor.events(id, 0))
          .allSatisfy(
              event ->
                  assertThat(event.payload())
                      .contains("session_id")
                      .doesNotContain("private prompt", MockAnthropic.ANSWER))
          .extracting(HookEvent::type)
          .containsExactly(
              HookType.SESSION_START,
              HookType.USER_PROMPT_SUBMIT,
              HookType.STOP,
              HookType.SESSION_END);

      tmux.run("new-session", "-d", "-s", "by-hand", claude.program.toString()).succeeded();
      Lab.await("the other one", () -> !supervisor.discover().adopted().isEmpty());
      assertThat(supervisor.resolve("by-hand").harness()).contains(HarnessId.CLAUDE_CODE);
    }
  }

  @Test
  void theCallersOwnSettingsHoldBesideTheHooksAndAPromptCanHaveTwoLines(@TempDir Path folder)
      throws Exception {
    try (RealClaude claude = new RealClaude(folder);
        RealTmux tmux = new RealTmux(claude.lab);
        Supervisor supervisor = tmux.supervisor()) {
      Path project = claude.lab.project;
      skipFirstRunQuestions(claude.lab);
      supervisor.listen();
      String mine =
          """
          {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "cat > prompt"}]}]}}
          """;
      Files.writeString(project.resolve("mine.json"), mine);

      for (List<String> arguments :
          List.of(List.of("--settings", "mine.json"), List.of("--settings=" + mine))) {
        UUID id =
            supervisor
                .register(Registration.builder("demo").cwd(project).arguments(arguments).build())
                .id();
        RealTmux.awaitOutput(supervisor, id, "❯");
        Lab.await("SessionStart", () -> !supervisor.events(id, 0).isEmpty());

        supervisor.type(id, List.of(text("Up"), key("Newline"), text("second"), key("Enter")));

        Lab.await("Stop", () -> supervisor.events(id, 0).size() >= 3);
        assertThat(supervisor.events(id, 0))
            .extracting(HookEvent::type)
            .containsExactly(HookType.SESSION_START, HookType.USER_PROMPT_SUBMIT, HookType.STOP);
        assertThat(Lab.parse(Files.readString(project.resolve("prompt"))).path("prompt").asText())
            .isEqualTo("Up\nsecond");
        Files.delete(project.resolve("prompt"));
      }
    }
  }

  private static void skipFirstRunQuestions(Lab lab) throws IOException {
    Lab.JSON.writeValue(
        lab.home.resolve(".claude.json").toFile(),
        Map.of(
            "hasCompletedOnboarding", true,
            "customApiKeyResponses",
                Map.of("approved", List.of(lab.environment.get("ANTHROPIC_API_KEY"))),
            "projects", Map.of(lab.project.toString(), Map.of("hasTrustDialogAccepted", true))));
  }

  /** Claude Code gives the hook of its own end less time than a busy machine needs. */
  private static Lab waitingForItsLastHook(Lab lab) {
    lab.environment.put("CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS", "60000");
    return lab;
  }
}
