package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** A real tmux server of a lab's own, with the supervisor's state in the lab's home. */
final class RealTmux implements AutoCloseable {
  final Lab lab;
  final Path program = Lab.installed("tmux-3.6a/bin/tmux");
  final Path socket;
  // Whatever tmux, a shell or a URL might take for syntax.
  final Path state;

  RealTmux(Lab lab) {
    this.lab = lab;
    socket = lab.home.resolveSibling("tmux");
    state = lab.home.resolve("state #{pid} %H 'é' $x;");
    lab.environment.put("SESSION_CONTROL_TMUX_BIN", program.toString());
    lab.environment.put("SESSION_CONTROL_TMUX_SOCKET", socket.toString());
    lab.environment.put("SESSION_CONTROL_SUPERVISOR_DIR", state.toString());
    lab.environment.put("SHELL", "/bin/sh");
  }

  Supervisor supervisor() {
    return Supervisor.builder(lab.environment).timeout(Duration.ofSeconds(90)).build();
  }

  Lab.Run run(String... arguments) throws IOException, InterruptedException {
    return lab.run(
        program,
        Stream.concat(Stream.of("-u", "-S", socket.toString()), Stream.of(arguments))
            .toArray(String[]::new));
  }

  List<String> sessions() throws IOException, InterruptedException {
    return run("list-sessions", "-F", "#{session_name}").out().lines().toList();
  }

  /** Returns the claim in the environment of an agent that a test launched. */
  static LaunchClaim claimOf(SupervisedSession session) throws Exception {
    // Read once: while a program replaces itself with another, its environment shows as empty.
    AtomicReference<LaunchClaim> claim = new AtomicReference<>();
    Lab.await(
        "the agent to start",
        () -> {
          LaunchClaim.fromEnvironment(environmentOf(session)).ifPresent(claim::set);
          return claim.get() != null;
        });
    return claim.get();
  }

  static Map<String, String> environmentOf(SupervisedSession session) throws IOException {
    Map<String, String> variables = new HashMap<>();
    for (String variable :
        Files.readString(Path.of("/proc/" + session.pid().orElseThrow() + "/environ"))
            .split("\0", -1)) {
      int equals = variable.indexOf('=');
      if (equals > 0) {
        variables.put(variable.substring(0, equals), variable.substring(equals + 1));
      }
    }
    return variables;
  }

  static void awaitOutput(Supervisor supervisor, UUID id, String text) throws Exception {
    try {
      Lab.await("the pane to show " + text, () -> supervisor.output(id, 200).text().contains(text));
    } catch (AssertionError e) {
      throw new AssertionError("The pane shows:\n" + supervisor.output(id, 200).text(), e);
    }
  }

  /**
   * Looks in the state folder, in what tmux holds, and in the arguments of the server's processes.
   */
  void assertNowhere(String... secrets) throws Exception {
    assertThat(LiveFolder.filesHolding(state, secrets)).as("files with a secret").isEmpty();
    assertThat(run("list-buffers").succeeded().out()).isEmpty();
    assertThat(run("show-messages", ";", "list-panes", "-a", "-F", "#{pane_start_command}").out())
        .doesNotContain(secrets);
    for (String pane :
        run("list-panes", "-a", "-F", "#{pane_id}").succeeded().out().lines().toList()) {
      assertThat(run("capture-pane", "-p", "-J", "-S", "-", "-t", pane).succeeded().out())
          .doesNotContain(secrets);
    }
    assertThat(family().stream().flatMap(process -> process.info().commandLine().stream()))
        .isNotEmpty()
        .allSatisfy(line -> assertThat(line).doesNotContain(secrets));
  }

  /** Kills the server and all that runs in it, as a crash would. */
  void kill() throws Exception {
    Lab.kill(family());
    Lab.await("the server to end", () -> run("list-sessions").exitCode() != 0);
  }

  @Override
  public void close() {
    try {
      kill();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private List<ProcessHandle> family() throws IOException, InterruptedException {
    String pid = run("display-message", "-p", "#{pid}").out().strip();
    return pid.isEmpty()
        ? List.of()
        : ProcessHandle.of(Long.parseLong(pid)).stream()
            .flatMap(server -> Stream.concat(Stream.of(server), server.descendants()))
            .toList();
  }
}
