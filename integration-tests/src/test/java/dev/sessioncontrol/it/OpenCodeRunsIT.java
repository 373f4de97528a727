package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunOutcome;
import dev.sessioncontrol.opencoderuns.RunRequest;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunStatus;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs on a real OpenCode, which the library itself starts. */
class OpenCodeRunsIT {
  @AutoClose private RealRuns real;
  private RealOpenCode openCode;
  private Lab lab;
  private int port;

  @BeforeEach
  void install(@TempDir Path folder) throws Exception {
    real = new RealRuns(folder);
    openCode = real.openCode;
    lab = openCode.lab;
    port = real.port;
  }

  private JsonNode get(String route) throws Exception {
    String basic =
        Base64.getEncoder().encodeToString(("someone:" + RealRuns.PASSWORD).getBytes(UTF_8));
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://127.0.0.1:"
                        + port
                        + route
                        + "?directory="
                        + URLEncoder.encode(lab.project.toString(), UTF_8)))
            .header("Authorization", "Basic " + basic)
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    return Lab.parse(
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  private JsonNode runs(String line) throws Exception {
    return lab.cliJson(("runs " + line + " --timeout 3m").split(" ", -1));
  }

  private List<JsonNode> startEightAtOnce() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      Callable<JsonNode> start = () -> runs("start --purpose next --issue 1019");
      List<JsonNode> outcomes = new ArrayList<>();
      for (Future<JsonNode> each : threads.invokeAll(Collections.nCopies(8, start))) {
        outcomes.add(each.get());
      }
      return outcomes;
    } finally {
      threads.shutdownNow();
    }
  }

  /** Attaches in a terminal until the screen shows the words, and then closes that terminal. */
  private void attachUntil(String words) throws Exception {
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
          .anyMatch(line -> line.contains(" attach http://127.0.0.1:" + port))
          .noneMatch(line -> line.contains("made-up"));
    } finally {
      Lab.stop(terminal);
    }
  }

  @Test
  void eightStartsGiveOneRunThatOutlivesThemUntilItIsStopped() throws Exception {
    List<JsonNode> outcomes = startEightAtOnce();
    String id = outcomes.get(0).path("sessionID").asText();
    assertThat(outcomes).extracting(each -> each.path("sessionID").asText()).containsOnly(id);
    assertThat(outcomes)
        .extracting(each -> each.path("reason").asText())
        .containsOnlyOnce("missing")
        .containsOnly("missing", "running");
    assertThat(get("/session"))
        .extracting(session -> session.path("id").asText())
        .containsExactly(id);
    Lab.await("the model to stream", () -> openCode.model.slowStreamsStarted.get() > 0);
    assertThat(openCode.model.requests)
        .singleElement()
        .asString()
        .contains("SLOW work on \\\"--issue 1019\\\"");

    assertThat(real.processes())
        .as("the server and the driver")
        .hasSize(2)
        .allSatisfy(process -> assertThat(RealRuns.commandLine(process)).doesNotContain("made-up"))
        .allSatisfy(process -> assertThat(sessionLeaderOf(process)).isEqualTo(process.pid()));
    assertThat(real.stateFiles())
        .hasSize(7)
        .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain("made-up"));

    attachUntil("SLOW work on");
    assertThat(lab.cli("runs", "list").succeeded().out())
        .containsPattern("working +OPS110 +#1019 +" + id + " +OPS110-login");
    assertThat(lab.cli("runs", "stop", "--session", id + "x").exitCode()).isEqualTo(2);
    assertThat(openCode.model.slowStreamsCut).hasValue(0);

    assertThat(runs("stop").path("status").asText()).isEqualTo("stopped");
    assertThat(get("/session/status")).isEmpty();
    Lab.await("the stream to be cut", () -> openCode.model.slowStreamsCut.get() == 1);
    assertThat(get("/session/" + id + "/message").at("/1/info/error/name").asText())
        .isEqualTo("MessageAbortedError");
    assertThat(openCode.model.slowStreamsStarted).hasValue(1);
    assertThat(real.processes())
        .extracting(ProcessHandle::pid)
        .containsExactly(runs("serve").path("pid").asLong());
  }

  private static long sessionLeaderOf(ProcessHandle process) throws IOException {
    String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
    return Long.parseLong(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[3]);
  }

  @Test
  void aRunFailsOrEndsByItselfOrEndsWithItsServer() throws Exception {
    ObjectNode configuration =
        (ObjectNode) Lab.parse(lab.environment.get("OPENCODE_CONFIG_CONTENT"));
    configuration.withArrayProperty("enabled_providers").add("broken");
    configuration
        .withObjectProperty("provider")
        .set(
            "broken",
            Lab.parse(configuration.at("/provider/mock").toString().replace("/v1", "/absent")));
    lab.environment.put("OPENCODE_CONFIG_CONTENT", configuration.toString());

    try (OpenCodeRuns runs =
        OpenCodeRuns.builder(lab.environment).timeout(Duration.ofSeconds(90)).build()) {
      RunRequest.Builder fix = RunRequest.builder(lab.project).purpose("fix").text("404");
      assertThat(
              Lab.failure(
                  Reason.BAD_ARGUMENT,
                  Effect.NONE,
                  () -> runs.start(fix.model("mock/absent").build())))
          .hasMessageContaining("mock/absent");
      assertThat(get("/session")).isEmpty();

      assertThat(
              Lab.failure(
                  Reason.DOOR_FAILED,
                  Effect.PARTIAL,
                  () -> runs.start(fix.model("broken/echo").build())))
          .hasMessageContaining("APIError");
      Lab.await(
          "the failed run to end", () -> runs.list().runs().get(0).status() == RunStatus.IDLE);

      runs.start(fix.model(null).build());
      Lab.await("the run to end", () -> runs.list().runs().get(0).status() == RunStatus.IDLE);
      assertThat(openCode.model.requests).singleElement().asString().contains("mend 404");

      RunOutcome next =
          runs.start(RunRequest.builder(lab.project).purpose("next").issue("7").build());
      assertThat(next.cause()).isEqualTo(RunOutcome.Cause.IDLE);
      long crashed = runs.serve().pid().orElseThrow();
      ProcessHandle.of(crashed).orElseThrow().destroyForcibly();
      Lab.await(
          "the server to end",
          () -> runs.list().server().pid().isEmpty() && runs.list().problems().isEmpty());
      assertThat(runs.list().runs()).extracting(Run::status).containsExactly(RunStatus.UNKNOWN);
      assertThat(runs.stop(RunSelector.of(next.run())).status()).isEqualTo(RunStatus.STOPPED);
      assertThat(real.processes()).isEmpty();

      assertThat(runs.serve().pid().orElseThrow()).isNotEqualTo(crashed);
      assertThat(runs.attachCommand(RunSelector.of(next.run())).arguments())
          .endsWith(next.run().session());
    }
  }

  @Test
  void aBindBeyondLoopbackWithNoPasswordIsRefusedBeforeAnythingStarts() throws Exception {
    lab.environment.remove("OPENCODE_SERVER_PASSWORD");
    Lab.Run refused =
        lab.cli("runs", "start", "--hostname", "0.0.0.0", "--purpose", "next", "--issue", "1");
    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).contains("OPENCODE_SERVER_PASSWORD");
    assertThat(lab.home.resolve(".local"))
        .as("where both the runs and OpenCode would write")
        .doesNotExist();
  }
}
