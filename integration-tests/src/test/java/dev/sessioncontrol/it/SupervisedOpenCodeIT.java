package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.Supervisor;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real OpenCode's whole life in a real tmux, through the CLI. */
class SupervisedOpenCodeIT {
  private static final String API_KEY = "made-up-key-8c41f0";

  @Test
  void isLaunchedReportsTakesACommandExitsLosesItsAuthorityAndIsReaped(@TempDir Path folder)
      throws Exception {
    try (RealOpenCode openCode = new RealOpenCode(folder);
        RealTmux tmux = new RealTmux(openCode.lab);
        Supervisor supervisor = tmux.supervisor()) {
      Lab lab = openCode.lab;
      lab.environment.compute(
          "OPENCODE_CONFIG_CONTENT", (name, config) -> config.replace("made-up", API_KEY));
      Process listener = listen(lab, supervisor);
      try {
        String id = lab.cliJson("terminals", "launch", "opencode").path("id").asText();
        SupervisedSession session = supervisor.resolve(id);
        LaunchClaim claim = RealTmux.claimOf(session);
        assertThat(tmux.sessions()).containsExactly("tm-project");
        RealTmux.awaitOutput(supervisor, session.id(), "Ask anything");
        assertThat(supervisor.verify(claim)).as("before any hook").isEmpty();

        String prompt = "Enter C-c $(date) ; é";
        lab.cliJson("terminals", "send", "tm-project", prompt);
        Lab.await("the turn's end", () -> types(supervisor).contains(HookType.STOP));
        assertThat(types(supervisor))
            .containsExactly(HookType.SESSION_START, HookType.USER_PROMPT_SUBMIT, HookType.STOP);
        assertThat(supervisor.events(0).get(0).payload()).contains("\"session_id\":\"ses_");
        assertThat(openCode.model.requests)
            .anySatisfy(request -> assertThat(request.toString()).contains(prompt));
        Lab.await(
            "the reply",
            () ->
                supervisor
                    .output(session.id(), 50)
                    .text()
                    .lines()
                    .anyMatch(line -> line.strip().matches("ok\\b.*")));
        assertThat(lab.cliJson("terminals", "output", id).path("output").asText()).contains(prompt);
        assertThat(supervisor.verify(claim)).map(SupervisedSession::id).contains(session.id());
        tmux.assertNowhere(claim.token(), API_KEY);

        // The agent finds the next listener by itself, and its authority outlives the first.
        Lab.stop(listener);
        assertThat(supervisor.hasListener()).isFalse();
        assertThat(supervisor.verify(claim)).isPresent();
        supervisor.listen();

        supervisor.command(session.id(), "/exit");
        Lab.await("the agent to lose its authority", () -> supervisor.verify(claim).isEmpty());
        assertThat(types(supervisor)).endsWith(HookType.SESSION_END);
        assertThat(Lab.sql(tmux.state.resolve("registry.db"), "SELECT * FROM launches")).isEmpty();
        assertThat(lab.cliJson("terminals", "reap").at("/stopped/0/id").asText()).isEqualTo(id);

        tmux.run("new-session", "-d", "-s", "tm-project-2", "cat").succeeded();
        tmux.run("kill-session", "-t", "=tm-project").succeeded();
        assertThat(supervisor.reap().removed())
            .extracting(SupervisedSession::id)
            .containsExactly(session.id());
        assertThat(supervisor.list()).isEmpty();
        assertThat(tmux.sessions()).containsExactly("tm-project-2");
      } finally {
        Lab.stop(listener);
      }
    }
  }

  private static Process listen(Lab lab, Supervisor supervisor) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process listener =
        lab.process(
                List.of(
                    java,
                    "-Duser.home=" + lab.home,
                    "-jar",
                    System.getProperty("cli.jar"),
                    "terminals",
                    "listen"))
            .start();
    Lab.await("the listener", () -> supervisor.hasListener() || !listener.isAlive());
    return listener;
  }

  private static List<HookType> types(Supervisor supervisor) {
    return supervisor.events(0).stream().map(HookEvent::type).toList();
  }
}
