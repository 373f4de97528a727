package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs on a real OpenCode 2, which the library itself starts. */
class OpenCode2RunsIT {
  @AutoClose private RealRuns real;
  @AutoClose private OpenCodeRuns runs;
  private Lab lab;
  private MockModel model;

  @BeforeEach
  void install(@TempDir Path folder) throws Exception {
    real = new RealRuns(new RealOpenCode2(folder));
    lab = real.openCode.lab;
    model = real.openCode.model;
    Files.writeString(
        lab.project.resolve("opencode.json"),
        """
        {"commands": {"work-issue": {"template": "SLOW work on $ARGUMENTS"}, "bug-fix": {"template": "mend $1."}},
         "permissions": [{"action": "shell", "resource": "*", "effect": "ask"}]}
        """);
    runs = real.open();
  }

  private RunRequest.Builder fix(String text) {
    return RunRequest.builder(lab.project).purpose("fix").text(text);
  }

  private RunRequest endless() {
    return RunRequest.builder(lab.project).purpose("next").issue("1019").build();
  }

  private void prompt(Run run, String text) throws Exception {
    real.send(
        "opencode", "/api/session/" + run.session() + "/prompt", "{\"text\": \"" + text + "\"}");
  }

  private RunStatus status(Run run) {
    return runs.get(RunSelector.of(run)).status();
  }

  @Test
  void aRunIsStartedAttachedStoppedTakenUpAndRemoved() throws Exception {
    Run run = runs.start(endless()).run();
    RunSelector it = RunSelector.of(run);
    assertThat(runs.serve().version()).hasValue(RealOpenCode2.VERSION_2);
    assertThat(model.requests).singleElement().asString().contains("SLOW work on --issue 1019");
    assertThat(runs.start(endless()).run()).isEqualTo(run);
    assertThat(runs.list().runs()).containsExactly(run);
    real.attachUntil("SLOW work on");
    Lab.failure(Reason.IN_USE, Effect.NONE, () -> runs.remove(it));
    Lab.failure(Reason.IN_USE, Effect.NONE, () -> runs.stopServer(WhenBusy.REFUSE));

    List<String> followed = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> following =
        CompletableFuture.runAsync(() -> runs.followLog(it, followed::add));
    Lab.await("the log", () -> !followed.isEmpty());
    runs.stop(it);
    following.get();
    Lab.await("the stream to be cut", () -> model.slowStreamsCut.get() == 1);
    assertThat(followed).startsWith("> SLOW work on --issue 1019");
    assertThat(followed).isEqualTo(RealRuns.logOf(runs, run));
    assertThat(status(run)).isEqualTo(RunStatus.STOPPED);

    // Enough for the log to have a second page.
    for (int turn = 1; turn <= 7; turn++) {
      String answer = "answer " + turn;
      model.chatAnswer = answer;
      prompt(run, "again");
      Lab.await(
          "the turn to end",
          () -> RealRuns.logOf(runs, run).contains(answer) && status(run) == RunStatus.IDLE);
    }
    assertThat(RealRuns.logOf(runs, run))
        .filteredOn(line -> line.startsWith("answer"))
        .containsExactly(
            IntStream.rangeClosed(1, 7).mapToObj(turn -> "answer " + turn).toArray(String[]::new));

    Path work = Files.writeString(lab.project.resolve("work"), "uncommitted");
    assertThat(lab.cli("runs", "rm", "--delete", "--timeout", "3m").err()).contains("--yes");
    lab.environment.put("OPENCODE_DB", lab.home.resolve("another.db").toString());
    assertThat(lab.cli("runs", "rm", "--delete", "--yes", "--timeout", "3m").err())
        .as("in a database that lacks the conversation")
        .contains("the run stays");
    lab.environment.remove("OPENCODE_DB");
    lab.cli("runs", "rm", "--trash", "--yes", "--timeout", "3m").succeeded();
    assertThat(real.send("opencode", "/api/session/" + run.session(), null))
        .contains("SessionNotFoundError");
    Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> runs.get(it));
    assertThat(work).hasContent("uncommitted");

    assertThat(runs.stopServer(WhenBusy.REFUSE)).isPresent();
    assertThat(real.processes()).isEmpty();
    assertThat(lab.home.resolve(".local/state/opencode/service.json")).doesNotExist();
    assertThat(real.stateFiles())
        .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain("made-up"));
  }

  @Test
  void aRunFailsOrWaitsForAPermissionOrEndsWithItsServer() throws Exception {
    Lab.failure(
        Reason.BAD_ARGUMENT, Effect.NONE, () -> runs.start(fix("x").model("mock/absent").build()));
    model.refusals.add("made_up_refusal");
    Lab.failure(Reason.DOOR_FAILED, Effect.PARTIAL, () -> runs.start(fix("x").build()));
    Run failed = runs.list().runs().get(0);
    Lab.await("the failed run to end", () -> status(failed) == RunStatus.IDLE);
    assertThat(RealRuns.logOf(runs, failed)).containsExactly("> mend x.", "Error: made_up_refusal");

    model.script.when("ASK", Script.Reply.text("").calling("shell", "{\"command\": \"true\"}"));
    RunOutcome asking = runs.start(fix("ASK").build());
    assertThat(asking.warnings()).singleElement().asString().contains("permission");
    Lab.await("the request", () -> runs.list().problems().toString().contains("permission"));
    assertThat(RealRuns.logOf(runs, asking.run())).anyMatch(line -> line.startsWith("shell {"));

    real.crash(runs);
    runs.serve();
    assertThat(status(asking.run())).isEqualTo(RunStatus.IDLE);
    try (SessionControl control = lab.control().timeout(Duration.ofMinutes(3)).build()) {
      control.delete(SessionRef.of(HarnessId.OPENCODE, asking.run().session()));
    }
    assertThat(runs.list().runs()).isEmpty();
    runs.stopServer(WhenBusy.REFUSE);
    assertThat(runs.list().runs()).as("by the database").isEmpty();
  }
}
