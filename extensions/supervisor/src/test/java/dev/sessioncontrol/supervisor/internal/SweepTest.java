package dev.sessioncontrol.supervisor.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.supervisor.DiscoveryOutcome;
import dev.sessioncontrol.supervisor.ReapOutcome;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Origin;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reaping and discovering. */
class SweepTest extends OnFakeMachine {
  @Test
  void reapRemovesWhatTmuxLacksStopsWhatHasEndedAndSparesNativeSessions() {
    machine.run(50, 1, "/usr/bin/claude");
    SupervisedSession outside = supervisor.discover().adopted().get(0);
    machine.processes.remove(50L);
    SupervisedSession alive = launch("gone-not");
    SupervisedSession gone = register("gone");
    SupervisedSession ended = launch("ended");
    machine.processes.remove(ended.pid().orElseThrow());

    ReapOutcome reaped = supervisor.reap();

    SupervisedSession stopped = ended.toBuilder().status(Status.STOPPED).build();
    assertThat(reaped.removed()).containsExactly(gone);
    assertThat(reaped.stopped()).containsExactly(stopped);
    assertThat(supervisor.list())
        .containsExactly(outside.toBuilder().status(Status.STOPPED).build(), alive, stopped);
    assertThat(supervisor.reap().stopped()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"UNREACHABLE", "DOOR_FAILED", "TIMED_OUT", "NOT_INSTALLED"})
  void aFailedListingReapsNothingAndSaysSo(Reason reason) {
    List<SupervisedSession> sessions = List.of(register("named"), launch("launched"));
    machine.panes.clear();
    machine.failing.put("panes", reason);

    assertThat(supervisor.reap().skipped()).contains("tmux failed at panes.");
    assertThat(supervisor.list()).isEqualTo(sessions);
  }

  @Test
  void aSessionLaunchedDuringAReapIsKept() {
    launch("first");
    machine.whileListing = () -> launch("second");

    assertThat(supervisor.reap().removed()).isEmpty();
    assertThat(supervisor.list()).hasSize(2);
  }

  @Test
  void discoverAdoptsEachAgentOnce() {
    machine.session("just-a-shell");
    machine.run(20, machine.session("theirs").pid(), "/usr/bin/node", "/usr/bin/codex");
    machine.run(21, 20, "/vendor/codex");
    machine.run(30, 1, "/opt/claude-code");
    machine.run(31, FakeMachine.OWN_PID, "/usr/bin/opencode", "serve");
    machine.run(32, launch("ours").pid().orElseThrow(), "/usr/bin/claude");

    DiscoveryOutcome found = supervisor.discover();

    assertThat(found.skipped()).isEmpty();
    assertThat(found.adopted())
        .extracting(
            session ->
                List.of(
                    session.name(),
                    session.origin(),
                    session.status(),
                    session.pid().get(),
                    session.cwd().get()))
        .containsExactly(
            List.of("theirs", Origin.TMUX, Status.ACTIVE, 20L, "/in/pane"),
            List.of("claude-code-30", Origin.NATIVE, Status.ACTIVE, 30L, "/outside"));
    assertThat(supervisor.discover().adopted()).isEmpty();
    assertThat(supervisor.list()).hasSize(3);
  }

  @Test
  void aScratchHomeSearchesOnlyATmuxServerThatItWasGiven() {
    machine.run(20, machine.session("theirs").pid(), "/usr/bin/claude");
    machine.run(30, 1, "/usr/bin/claude");
    environment.put("HOME", "/tmp/scratch-home");
    restart();

    DiscoveryOutcome nothing = supervisor.discover();
    assertThat(nothing.adopted()).isEmpty();
    assertThat(nothing.skipped().orElseThrow()).contains("HOME is a temporary folder");

    environment.put("SESSION_CONTROL_TMUX_SOCKET", "/tmp/scratch-home/tmux");
    restart();
    assertThat(supervisor.discover().adopted())
        .extracting(SupervisedSession::name)
        .containsExactly("theirs");
  }

  @ParameterizedTest
  @CsvSource({
    "claude, /usr/bin/claude, , claude-code",
    "2.1.3, /home/u/.local/share/claude/versions/2.1.3, , claude-code",
    "opencode.exe, /x/opencode-ai/bin/opencode.exe, , opencode",
    "node, /usr/bin/node, --no-warnings /usr/bin/gemini, gemini",
    "hermes, /venv/bin/python3.11, /venv/bin/hermes chat, hermes",
    "MainThread, /x/@github/copilot-linux-x64/copilot, , copilot",
    "cline, /x/@cline/cli-linux-x64/bin/cline, , cline",
    "kilo, /x/@kilocode/cli-linux-x64/bin/kilo, , kilo",
    "node, /usr/bin/node, /usr/bin/kilocode, kilo",
    "MainThread, /usr/bin/node, /x/.bin/qwen, qwen",
    "vibe-rs, /venv/vibe/_bin/vibe-rs, , vibe",
    "kimi-code, /usr/bin/node, , kimi",
    "pi, /usr/bin/node, , pi",
    "vibe-app-server, /venv/bin/python3.13, /venv/bin/vibe-app-server, ",
    "vim, /usr/bin/vim, claude, ",
    "sh, /bin/sh, -c claude, ",
    "node, /usr/bin/node, server.js claude, ",
    "claude-monitor, /usr/bin/claude-monitor, , ",
    "pip, /usr/bin/pip, , "
  })
  void anAgentIsToldByItsExecutableItsScriptOrItsName(
      String name, String executable, String arguments, String harness) {
    List<String> words = arguments == null ? List.of() : List.of(arguments.split(" ", -1));

    assertThat(Agents.recognise(new Processes.Running(2, 1, name, executable, words)))
        .isEqualTo(Optional.ofNullable(harness).map(HarnessId::of));
  }

  @ParameterizedTest
  @ValueSource(strings = {"copilot", "cline", "kilo", "qwen", "vibe", "kimi"})
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a launch is a script for sh, in tmux")
  void anAgentWithNoHooksIsLaunchedFromThePathAsItIs(String name) throws IOException {
    Path program = Files.createFile(folder.resolve(name));
    assertThat(program.toFile().setExecutable(true)).isTrue();
    environment.put("PATH", folder.toString());
    restart();

    supervisor.register(
        Registration.builder("demo").cwd(folder).harness(HarnessId.of(name)).build());

    assertThat(machine.script).endsWith("exec " + program);
  }
}
