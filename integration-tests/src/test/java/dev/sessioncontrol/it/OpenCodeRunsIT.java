package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunOutcome;
import dev.sessioncontrol.opencoderuns.RunRequest;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunStatus;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs on a real OpenCode, which the library itself starts. */
class OpenCodeRunsIT {
  @AutoClose private RealRuns real;
  private RealOpenCode openCode;
  private Lab lab;

  @BeforeEach
  void install(@TempDir Path folder) throws Exception {
    real = new RealRuns(folder);
    openCode = real.openCode;
    lab = openCode.lab;
  }

  private JsonNode get(String route) throws Exception {
    return Lab.parse(real.send("someone", route + inProject(), null));
  }

  private String inProject() {
    return "?directory=" + URLEncoder.encode(lab.project.toString(), UTF_8);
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

    real.attachUntil("SLOW work on");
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

    real.send(
        "someone",
        "/session/" + id + "/prompt_async" + inProject(),
        "{\"parts\": [{\"type\": \"text\", \"text\": \"SLOW again\"}]}");
    Lab.await("the run to be taken up", () -> openCode.model.slowStreamsStarted.get() == 2);
    try (OpenCodeRuns runs = real.open()) {
      Run run = runs.list().runs().get(0);
      assertThat(run.status()).isEqualTo(RunStatus.WORKING);
      assertThat(RealRuns.logOf(runs, run)).contains("> build · echo");
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> runs.stopServer(WhenBusy.REFUSE));

      assertThat(runs("shutdown --force").path("changed").asBoolean()).isTrue();
      assertThat(real.processes()).isEmpty();
      assertThat(runs.list().server().healthy()).isFalse();
      assertThat(runs.list().runs().get(0).stoppedAt().orElseThrow())
          .isAfter(run.stoppedAt().orElseThrow());
    }
  }

  private static long sessionLeaderOf(ProcessHandle process) throws IOException {
    String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
    return Long.parseLong(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[3]);
  }

  /** The shim stands for npm's on Windows, whose arguments cmd.exe would read. */
  @Test
  void aBatchFileGetsTheTextAsItsInputAndTheModelReadsTheSame() throws Exception {
    RunRequest request =
        RunRequest.builder(lab.project).purpose("fix").text("100% of a & b!\nNext ^ é 日本").build();
    Path shim = lab.home.resolve("opencode.cmd");
    Files.writeString(shim, "#!/bin/sh\ncase $* in *100%*) exit 9;; esac\nexec opencode \"$@\"\n");
    assertThat(shim.toFile().setExecutable(true)).isTrue();

    runToItsEnd(request);
    lab.environment.put("SESSION_CONTROL_OPENCODE_BIN", shim.toString());
    runToItsEnd(request);

    assertThat(openCode.model.requests)
        .map(each -> each.at("/messages/1/content").toString())
        .hasSize(2)
        .containsOnly("\"mend 100% of a & b!\\nNext ^ é 日本.\"");
    assertThat(real.stateFiles()).noneMatch(file -> file.toString().endsWith(".input"));
  }

  private void runToItsEnd(RunRequest request) throws Exception {
    try (OpenCodeRuns runs = real.open()) {
      runs.start(request);
      Lab.await("the run to end", () -> runs.list().runs().get(0).status() == RunStatus.IDLE);
    }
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

    try (OpenCodeRuns runs = real.open()) {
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
      real.crash(runs);
      assertThat(runs.list().runs()).extracting(Run::status).containsExactly(RunStatus.UNKNOWN);
      assertThat(runs.stop(RunSelector.of(next.run())).status()).isEqualTo(RunStatus.STOPPED);
      assertThat(real.processes()).isEmpty();

      assertThat(runs.serve().pid().orElseThrow()).isNotEqualTo(crashed);
      assertThat(runs.attachCommand(RunSelector.of(next.run())).arguments())
          .endsWith(next.run().session());

      // Its turn is unfinished for ever, and the new server has the database open.
      try (SessionControl control = lab.control().timeout(Duration.ofMinutes(3)).build()) {
        control.delete(SessionRef.of(HarnessId.OPENCODE, next.run().session()));
      }
      assertThat(runs.list().runs()).isEmpty();
      assertTheManualsFirstCommandWorksWithNoConfiguration(runs);
    }
  }

  private void assertTheManualsFirstCommandWorksWithNoConfiguration(OpenCodeRuns runs)
      throws Exception {
    Path configuration = lab.home.resolve(".config/session-control/runs.json");
    Files.delete(configuration);
    Matcher first =
        Pattern.compile("```sh\n.*? runs (.*?) *[#\n]")
            .matcher(Files.readString(Path.of("../docs/opencode-runs.md")));
    assertThat(first.find()).isTrue();

    JsonNode started = runs(first.group(1));

    assertThat(started.path("warnings")).isEmpty();
    assertThat(get("/session/" + started.path("sessionID").asText()).path("title").asText())
        .isEqualTo("OPS110-login");
    assertThat(runs.start(RunRequest.builder(lab.project).purpose("next").build()).warnings())
        .singleElement()
        .asString()
        .contains(configuration.toString());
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
