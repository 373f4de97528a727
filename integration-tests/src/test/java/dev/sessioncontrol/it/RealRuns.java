package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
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
    this(new RealOpenCode(folder));
  }

  RealRuns(RealOpenCode openCode) throws Exception {
    this.openCode = openCode;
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

  OpenCodeRuns open() {
    return OpenCodeRuns.builder(openCode.lab.environment).timeout(Duration.ofMinutes(3)).build();
  }

  static List<String> logOf(OpenCodeRuns runs, Run run) {
    List<String> lines = new ArrayList<>();
    runs.readLog(RunSelector.of(run), lines::add);
    return lines;
  }

  /** Sends the runs' server a request, as an attached terminal would. With a body it is a POST. */
  String send(String user, String route, String body) throws Exception {
    String basic = Base64.getEncoder().encodeToString((user + ":" + PASSWORD).getBytes(UTF_8));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + route))
            .header("Authorization", "Basic " + basic)
            .version(HttpClient.Version.HTTP_1_1);
    if (body != null) {
      request
          .header("Content-Type", "application/json")
          .POST(HttpRequest.BodyPublishers.ofString(body));
    }
    return HttpClient.newHttpClient()
        .send(request.build(), HttpResponse.BodyHandlers.ofString())
        .body();
  }

  /** Kills the runs' server, as a crash would, and waits until its drivers have ended too. */
  void crash(OpenCodeRuns runs) throws Exception {
    ProcessHandle.of(runs.serve().pid().orElseThrow()).orElseThrow().destroyForcibly();
    Lab.await(
        "the server to end",
        () ->
            processes().isEmpty()
                && runs.list().server().pid().isEmpty()
                && runs.list().problems().isEmpty());
    // Linux gives its boot in whole seconds, so a server that starts sooner can seem older than the
    // turn that died.
    Thread.sleep(1_100);
  }

  /** Attaches in a terminal until the screen shows the words, and then closes that terminal. */
  void attachUntil(String words) throws Exception {
    Lab lab = openCode.lab;
    Path screen = lab.home.resolve("screen");
    ProcessBuilder builder =
        lab.process(
            List.of(
                "/usr/bin/script",
                "-qfc",
                "stty rows 40 cols 120; exec \"$JAVA\" -jar \"$JAR\" runs attach --timeout 3m",
                "/dev/null"));
    builder
        .environment()
        .put("JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    builder.environment().put("JAR", System.getProperty("cli.jar"));
    Process terminal = builder.redirectErrorStream(true).redirectOutput(screen.toFile()).start();
    try {
      Callable<String> shown = () -> new String(Files.readAllBytes(screen), UTF_8);
      Lab.await(
          "the conversation on the screen",
          () -> !terminal.isAlive() || shown.call().contains(words));
      assertThat(shown.call()).contains(words);
      assertThat(terminal.descendants().map(RealRuns::commandLine))
          .anyMatch(line -> line.contains(" http://127.0.0.1:" + port))
          .noneMatch(line -> line.contains("made-up"));
    } finally {
      Lab.stop(terminal);
    }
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
    Lab.kill(
        Stream.concat(left.stream().flatMap(ProcessHandle::descendants), left.stream()).toList());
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
    return LiveFolder.files(state);
  }

  static String commandLine(ProcessHandle process) {
    return process.info().commandLine().orElse("");
  }
}
