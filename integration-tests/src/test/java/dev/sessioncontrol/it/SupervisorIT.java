package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.PaneInput;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The supervisor on a real tmux, with shell scripts for agents. */
class SupervisorIT {
  private static final HarnessId SCRIPT = HarnessId.of("script");
  private static final String REPORT =
      "sh \"$SESSION_CONTROL_SUPERVISOR_DIR/scripts-v1/report.sh\" script ";

  private Lab lab;
  private RealTmux tmux;
  private Supervisor supervisor;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    lab = new Lab(folder);
    tmux = new RealTmux(lab);
    lab.environment.put("SESSION_CONTROL_SCRIPT_BIN", "/bin/sh");
    supervisor = tmux.supervisor();
  }

  @AfterEach
  void close() {
    supervisor.close();
    tmux.close();
  }

  private SupervisedSession launch(String name, String script) {
    return supervisor.register(
        Registration.builder("demo")
            .name(name)
            .cwd(lab.project)
            .harness(SCRIPT)
            .arguments(List.of("-c", script))
            .build());
  }

  private SupervisedSession register(String name) {
    return supervisor.register(Registration.builder("demo").name(name).build());
  }

  private LaunchClaim attested(SupervisedSession session) throws Exception {
    LaunchClaim claim = RealTmux.claimOf(session);
    Lab.await("the first hook", () -> supervisor.verify(claim).isPresent());
    return claim;
  }

  @Test
  void typedTextStaysText() throws Exception {
    SupervisedSession session = launch("scribe", "echo ready; cat > typed");
    RealTmux.awaitOutput(supervisor, session.id(), "ready");
    // In copy mode, keys would go to tmux and not to the agent.
    tmux.run("copy-mode", "-t", "=scribe:").succeeded();
    List<String> lines =
        List.of("C-c", "", "-t x; kill-server;", "$(touch made) `id` #{pid} \\; 'a' \"日本語\" 🙂");

    lines.forEach(line -> supervisor.command(session.id(), line));

    Lab.await(
        "every line",
        () -> Files.readAllLines(lab.project.resolve("typed")).size() == lines.size());
    assertThat(Files.readAllLines(lab.project.resolve("typed"))).isEqualTo(lines);
    assertThat(lab.project.resolve("made")).doesNotExist();
    assertThat(supervisor.output(session.id(), 1).text()).isEqualTo(lines.get(3));
  }

  @Test
  void theCliPressesKeysAsTheAgentAskedForThemAndTextStaysText() throws Exception {
    // It asks for application cursor keys and bracketed paste, as full-screen programs do.
    launch("scribe", "stty raw -echo; printf '\\033[?1h\\033[?2004hready'; cat > typed");
    RealTmux.awaitOutput(supervisor, supervisor.resolve("scribe").id(), "ready");
    String words =
        "terminals send scribe --key Down --key Escape --text Enter --key Newline --text é;"
            + " --key Shift-Tab --key Backspace --key Delete --key PageUp --key Ctrl-C --key ;"
            + " --key Enter";

    lab.cli(words.split(" ", -1)).succeeded();

    Path typed = lab.project.resolve("typed");
    Lab.await("the last key", () -> Files.readString(typed).endsWith("\r"));
    assertThat(Files.readString(typed).replace('\u001b', '^'))
        .isEqualTo("^OB^^[200~Enter^[201~\n^[200~é;^[201~^[Z\u007f^[3~^[5~\u0003;\r");
  }

  @Test
  void aKeyThatWouldStrayIsRefused() throws Exception {
    UUID id = launch("agent", "cat").id();
    List<PaneInput> down = List.of(PaneInput.key("Down"));

    tmux.run("copy-mode", "-t", "=agent:").succeeded();
    Lab.failure(Reason.BLOCKED, Effect.NONE, () -> supervisor.type(id, down));
    tmux.run("copy-mode", "-q", "-t", "=agent:").succeeded();
    supervisor.type(id, down);
    tmux.run("set-option", "-w", "-t", "=agent:", "synchronize-panes", "on").succeeded();
    Lab.failure(Reason.BLOCKED, Effect.NONE, () -> supervisor.type(id, down));
  }

  @Test
  void anAgentGetsItsArgumentsItsFolderAndOnlyTheGivenEnvironment() throws Exception {
    lab.environment.put("ONLY_THE_SERVERS", "1");
    tmux.run("new-session", "-d", "-s", "earlier", "cat").succeeded();
    lab.environment.remove("ONLY_THE_SERVERS");
    lab.environment.putAll(
        Map.of("API_KEY", "it's\na $ecret 7d1e", "SESSION_CONTROL_SERVER_TOKEN", "of-the-server"));
    Path workdir = Files.createDirectory(lab.project.resolve("a #(touch made) 'b' é;"));
    List<String> arguments =
        List.of(
            "-c", "printf '<%s>' \"$PWD\" \"$@\"; read line", "sh", "a;", "#{pid}", "", "$HOME");

    try (Supervisor other = tmux.supervisor()) {
      SupervisedSession session =
          other.register(
              Registration.builder("demo")
                  .projectPath(workdir)
                  .cwd(workdir)
                  .harness(SCRIPT)
                  .arguments(arguments)
                  .build());

      RealTmux.awaitOutput(other, session.id(), "<" + workdir + "><a;><#{pid}><><$HOME>");
      assertThat(tmux.sessions()).contains(session.name());
      assertThat(RealTmux.environmentOf(session))
          .containsEntry("API_KEY", "it's\na $ecret 7d1e")
          .doesNotContainKeys("ONLY_THE_SERVERS", "SESSION_CONTROL_SERVER_TOKEN");
    }
  }

  @Test
  void noSecretIsInAnyArgumentListOfTmuxOrCurl() throws Exception {
    Path log = lab.home.resolve("arguments");
    Path spies = Files.createDirectory(lab.home.resolve("spies"));
    for (Path real : List.of(tmux.program, Path.of("/usr/bin/curl"))) {
      Path spy = spies.resolve(real.getFileName());
      Files.writeString(
          spy, "#!/bin/sh\nprintf '%s\\n' \"$*\" >> '" + log + "'\nexec '" + real + "' \"$@\"\n");
      assertThat(spy.toFile().setExecutable(true)).isTrue();
    }
    lab.putFirstOnPath(spies);
    lab.environment.remove("SESSION_CONTROL_TMUX_BIN");
    lab.environment.put("API_KEY", "made-up-key-51c9");
    supervisor.close();
    supervisor = tmux.supervisor();
    supervisor.listen();

    SupervisedSession session =
        launch(
            "spied",
            "echo \"\\\"$SESSION_CONTROL_LAUNCH_TOKEN\\\"\" | " + REPORT + "SessionStart; cat");
    LaunchClaim claim = attested(session);
    supervisor.command(session.id(), "a private prompt");

    assertThat(Files.readString(log))
        .contains("new-session", "save-buffer", "paste-buffer", "/hook/script")
        .doesNotContain(claim.token(), "made-up-key-51c9", "private prompt");
    tmux.assertNowhere(claim.token(), "made-up-key-51c9");
  }

  @Test
  void aNameNeverReachesASessionThatOnlyStartsWithIt() throws Exception {
    tmux.run("new-session", "-d", "-s", "work-of-somebody-else", "echo theirs; cat").succeeded();
    SupervisedSession mine = register("work");

    assertThat(supervisor.output(mine.id(), 50).text()).isEmpty();
    Lab.failure(Reason.UNREACHABLE, Effect.NONE, () -> supervisor.command(mine.id(), "hello"));
    assertThat(supervisor.delete(mine.id())).isFalse();
    assertThat(tmux.sessions()).containsExactly("work-of-somebody-else");

    tmux.run("new-session", "-d", "-s", "work", "cat").succeeded();
    assertThat(supervisor.delete(register("work").id())).isTrue();
    assertThat(tmux.sessions()).containsExactly("work-of-somebody-else");
  }

  @Test
  void aFailedListingReapsNothingAndANewServersPaneIsNotMistaken() throws Exception {
    register("never-started");
    assertThat(supervisor.reap().skipped()).as("no server has ever run").isPresent();
    SupervisedSession session = launch("first", "cat");
    tmux.kill();

    assertThat(supervisor.reap().skipped()).as("the server is dead").isPresent();
    assertThat(supervisor.list()).hasSize(2);

    // The same name, and the same pane id.
    tmux.run("new-session", "-d", "-s", "first", "cat").succeeded();
    Lab.failure(Reason.UNREACHABLE, Effect.NONE, () -> supervisor.command(session.id(), "hello"));
    assertThat(supervisor.reap().removed()).hasSize(2);
    assertThat(tmux.sessions()).containsExactly("first");
  }

  @Test
  void aCommandFailsWhenThePaneTakesNone() throws Exception {
    SupervisedSession deaf = launch("deaf", "cat");
    tmux.run("select-pane", "-d", "-t", "=deaf:").succeeded();
    Lab.failure(Reason.BLOCKED, Effect.NONE, () -> supervisor.command(deaf.id(), "hello"));
    assertThat(tmux.run("list-buffers").succeeded().out()).isEmpty();

    SupervisedSession ended = launch("ended", "echo last words; read line");
    supervisor.command(ended.id(), "");
    Lab.await("the agent to end", () -> supervisor.get(ended.id()).status() == Status.STOPPED);
    Lab.failure(Reason.BLOCKED, Effect.NONE, () -> supervisor.pause(ended.id(), null));
    assertThat(supervisor.reap().stopped()).hasSize(1);
    assertThat(supervisor.output(ended.id(), 100).text()).contains("last words");
  }

  @Test
  void aFailedLaunchLeavesNothing() throws Exception {
    launch("taken", "cat");
    Lab.failure(Reason.IN_USE, Effect.NONE, () -> launch("taken", "cat"));

    lab.environment.put(
        "SESSION_CONTROL_TMUX_SOCKET", lab.home.resolve("no/such/folder").toString());
    try (Supervisor astray = tmux.supervisor()) {
      Registration request = Registration.builder("demo").cwd(lab.project).harness(SCRIPT).build();
      assertThat(assertThrows(SessionControlException.class, () -> astray.register(request)))
          .hasMessageContaining("no/such/folder");
    }
    assertThat(supervisor.list()).hasSize(1);
    assertThat(tmux.sessions()).containsExactly("taken");
  }

  @Test
  void aSplitMarkRetiresALaunchWhileNoSupervisorRuns() throws Exception {
    supervisor.listen();
    SupervisedSession session =
        launch(
            "marked",
            REPORT
                + "SessionStart </dev/null; read line; printf '\\033]0;title\\007\\033]13'; sleep"
                + " 0.2; printf '3;D;0\\007'; read line; "
                + REPORT
                + "SessionStart </dev/null; echo reported; cat");
    LaunchClaim claim = attested(session);
    supervisor.close();

    tmux.run("send-keys", "-t", "=marked:", "Enter").succeeded();
    Lab.await("the lease to go", () -> !Files.exists(tmux.state.resolve("leases/" + session.id())));

    supervisor = tmux.supervisor();
    supervisor.listen();
    supervisor.command(session.id(), "");
    RealTmux.awaitOutput(supervisor, session.id(), "reported");
    assertThat(supervisor.verify(claim)).isEmpty();
    assertThat(supervisor.events(0)).hasSize(1);
  }

  @Test
  void aPaneThatIsNoLongerWatchedLosesItsAuthority() throws Exception {
    supervisor.listen();
    LaunchClaim claim = attested(launch("piped", REPORT + "SessionStart </dev/null; cat"));

    tmux.run("pipe-pane", "-t", "=piped:").succeeded();

    Lab.await("the retirement", () -> supervisor.verify(claim).isEmpty());
  }

  @Test
  void thePanesEndRetiresALaunchAtOnceEvenIfTheAgentLivesOn() throws Exception {
    supervisor.listen();
    launch("other", "cat");
    SupervisedSession session =
        launch("stubborn", "trap '' HUP; " + REPORT + "SessionStart </dev/null; exec sleep 120");
    LaunchClaim claim = attested(session);
    ProcessHandle agent = ProcessHandle.of(session.pid().orElseThrow()).orElseThrow();
    try {
      tmux.run("rename-session", "-t", "=stubborn", "renamed").succeeded();
      assertThat(supervisor.verify(claim)).isPresent();
      tmux.run("kill-session", "-t", "=renamed").succeeded();

      assertThat(supervisor.verify(claim)).isEmpty();
      assertThat(agent.isAlive()).isTrue();
    } finally {
      agent.destroyForcibly();
    }
  }

  @Test
  void discoverAdoptsAnAgentOnceAndNeverTypesIntoTheShellThatItLeaves() throws Exception {
    Path agent = Files.writeString(lab.home.resolve("codex"), "echo started; read line\n");
    tmux.run("new-session", "-d", "-s", "plain", "cat").succeeded();
    tmux.run("new-session", "-d", "-s", "theirs", "sh '" + agent + "'; exec sh").succeeded();
    tmux.run("new-window", "-t", "=theirs:", "cat").succeeded();

    Lab.await("the agent", () -> !supervisor.discover().adopted().isEmpty());
    SupervisedSession session = supervisor.resolve("theirs");
    assertThat(session.harness()).contains(HarnessId.CODEX);
    assertThat(session.cwd()).contains(lab.project.toString());
    assertThat(supervisor.discover().adopted()).isEmpty();

    supervisor.command(session.id(), "bye");
    Lab.await("its end", () -> ProcessHandle.of(session.pid().orElseThrow()).isEmpty());
    Lab.failure(Reason.BLOCKED, Effect.NONE, () -> supervisor.command(session.id(), "touch made"));
    assertThat(supervisor.delete(session.id())).as("the shell is the user's").isFalse();

    tmux.run("send-keys", "-t", "=theirs:0", "sh '" + agent + "'", "Enter").succeeded();
    Lab.await("the next agent", () -> !supervisor.discover().adopted().isEmpty());
    assertThat(supervisor.delete(supervisor.resolve("theirs").id())).isTrue();
    assertThat(tmux.sessions()).as("its other window stays").containsExactly("plain", "theirs");
  }
}
