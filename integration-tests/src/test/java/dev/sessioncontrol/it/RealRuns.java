package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real OpenCode, a git checkout and the settings for runs in it. Closing ends what they started.
 */
final class RealRuns implements AutoCloseable {
  static final String PASSWORD = "made-up pässword:1";

  final RealOpenCode openCode;
  final int port;
  private final Path state;

  RealRuns(Path folder) throws Exception {
    openCode = new RealOpenCode(folder);
    Lab lab = openCode.lab;
    state = lab.home.resolve(".local/state/session-control/opencode-runs");
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    lab.environment.put("SESSION_CONTROL_RUNS_PORT", Integer.toString(port));
    lab.environment.put("OPENCODE_SERVER_USERNAME", "someone");
    lab.environment.put("OPENCODE_SERVER_PASSWORD", PASSWORD);
    lab.environment.put("TERM", "xterm-256color");
    lab.run(Path.of("/usr/bin/git"), "init", "--initial-branch", "OPS110-login").succeeded();
    Files.writeString(
        lab.project.resolve("opencode.json"),
        """
        {"command": {"work-issue": {"template": "SLOW work on $ARGUMENTS"}, "bug-fix": {"template": "mend $1."}}}
        """);
    Files.writeString(
        Files.createDirectories(lab.home.resolve(".config/session-control")).resolve("runs.json"),
        """
        {"version": 1, "model": "mock/echo", "purposes": {
          "next": {"command": "work-issue", "input": "issue"}, "fix": {"command": "bug-fix", "input": "text"}}}
        """);
  }

  @Override
  public void close() {
    try (openCode) {
      endWhatTheRunsStarted();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private void endWhatTheRunsStarted() throws Exception {
    List<ProcessHandle> left = processes();
    left.stream()
        .flatMap(ProcessHandle::descendants)
        .toList()
        .forEach(ProcessHandle::destroyForcibly);
    left.forEach(ProcessHandle::destroyForcibly);
    Lab.await("the processes to end", () -> processes().isEmpty());
  }

  /** Returns the live processes that the state files name. Their starters have ended. */
  List<ProcessHandle> processes() throws IOException {
    List<ProcessHandle> recorded = new ArrayList<>();
    for (Path file : stateFiles()) {
      if (file.toString().endsWith(".json")) {
        JsonNode saved = Lab.parse(Files.readString(file));
        ProcessHandle.of(saved.path(saved.has("pid") ? "pid" : "driverPid").asLong(-1))
            .filter(process -> commandLine(process).matches(".*opencode.*[ :]" + port + " .*"))
            .ifPresent(recorded::add);
      }
    }
    return recorded;
  }

  List<Path> stateFiles() throws IOException {
    if (!Files.exists(state)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(state)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  static String commandLine(ProcessHandle process) {
    return process.info().commandLine().orElse("");
  }
}
