package dev.sessioncontrol.opencoderuns.internal;

import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.await;
import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunInput;
import dev.sessioncontrol.opencoderuns.RunOutcome;
import dev.sessioncontrol.opencoderuns.RunOutcome.Cause;
import dev.sessioncontrol.opencoderuns.RunRequest;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunStatus;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StartTest {
  @AutoClose private FakeOpenCode fake;
  private OpenCodeRuns runs;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    fake = new FakeOpenCode(folder);
    runs = fake.open();
  }

  private Path stateFile() {
    return fake.state().branchFile("OPS110-x", "json");
  }

  @Test
  void aFirstStartMakesADrivenRunThatOutlivesItsStarter() throws IOException {
    RunOutcome outcome = runs.start(fake.driven().issue("7").text("$(a) 'b' é").build());
    runs.close();
    assertThatIllegalStateException().isThrownBy(runs::list);
    Run run = outcome.run();
    assertThat(outcome.cause()).isEqualTo(Cause.MISSING);
    assertThat(outcome.warnings()).isEmpty();
    assertThat(run)
        .returns(RunStatus.WORKING, Run::status)
        .returns(Optional.of("OPS110"), Run::code)
        .returns(Optional.of(7), Run::issue);
    List<String> words =
        new ArrayList<>(
            List.of(
                "run",
                "--attach",
                "http://127.0.0.1:" + fake.port,
                "-s",
                "ses_0",
                "--dir",
                fake.project.toString(),
                "--model",
                "mock/echo",
                "--auto",
                "--command",
                "bug-fix"));
    if (OS.WINDOWS.isCurrentOs()) {
      // The program is a batch file there, which is given the text as its input.
      assertThat(Files.readString(fake.home.resolve("input"))).isEqualTo("\"$(a) 'b' é\"");
    } else {
      words.addAll(List.of("--", "$(a) 'b' é"));
    }
    assertThat(fake.arguments()).isEqualTo(words);
    assertThat(fake.state().read("OPS110-x").orElseThrow().saved().liveDriver()).isPresent();
    assertThat(fake.open().list().runs()).containsExactly(run);
  }

  @Test
  void withNoCommandThereIsNoDriverAndAnIdleRunIsReplaced() throws IOException {
    Run first = runs.start(fake.empty().build()).run();
    assertThat(first)
        .returns(RunStatus.IDLE, Run::status)
        .returns(Optional.empty(), Run::driverPid);
    RunOutcome second = runs.start(fake.empty().build());
    assertThat(second.cause()).isEqualTo(Cause.IDLE);
    assertThat(runs.list().runs()).containsExactly(second.run()).doesNotContain(first);
    assertThat(fake.arguments()).isEmpty();
  }

  @Test
  void aLiveDriverAloneOrABusyServerAloneMeansReuse() throws Exception {
    Run run = runs.start(fake.driven().build()).run();
    Files.delete(fake.busyMark(run.session()));
    assertThat(runs.start(fake.empty().build()))
        .returns(Cause.RUNNING, RunOutcome::cause)
        .returns(run, RunOutcome::run);
    ProcessIdentity.of(run.driverPid().orElseThrow()).end(Deadline.after(Duration.ofSeconds(60)));
    Files.createFile(fake.busyMark(run.session()));
    assertThat(runs.start(fake.empty().build()))
        .returns(true, RunOutcome::reused)
        .returns(run, RunOutcome::run);
    assertThat(runs.list().runs()).containsExactly(run);
  }

  @Test
  void eightThreadsGiveOneRun() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      Callable<RunOutcome> start = () -> fake.open().start(fake.driven().build());
      List<Cause> causes = new ArrayList<>();
      for (Future<RunOutcome> each : threads.invokeAll(Collections.nCopies(8, start))) {
        causes.add(each.get().cause());
      }
      assertThat(causes).containsOnlyOnce(Cause.MISSING).containsOnly(Cause.MISSING, Cause.RUNNING);
      assertThat(fake.folders).hasSize(1);
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void aForcedStartLeavesTheWorkingRunWithinReach() {
    Run old = runs.start(fake.driven().build()).run();
    RunOutcome forced = runs.start(fake.empty().forceNew(true).build());
    assertThat(forced.cause()).isEqualTo(Cause.FORCED);
    assertThat(forced.warnings()).singleElement().asString().contains("earlier run");
    assertThat(runs.list().runs()).containsExactlyInAnyOrder(forced.run(), old);
    runs.stop(RunSelector.of(old));
    assertThat(runs.list().runs()).containsExactly(forced.run());
  }

  @Test
  void anUnreadableFileIsKeptAndToldOfUnlessTheStartIsForced() throws IOException {
    runs.start(fake.empty().build());
    Files.writeString(stateFile(), "damaged");
    RunOutcome outcome = runs.start(fake.empty().build());
    Path kept = StoreFiles.entries(fake.state().root().resolve("replaced")).get(0);
    assertThat(outcome.cause()).isEqualTo(Cause.UNREADABLE);
    assertThat(outcome.warnings()).singleElement().asString().contains("not JSON", kept.toString());
    assertThat(kept).hasContent("damaged");

    Files.writeString(stateFile(), "damaged");
    RunOutcome forced = runs.start(fake.empty().forceNew(true).build());
    assertThat(forced.cause()).isEqualTo(Cause.FORCED);
    assertThat(forced.warnings()).noneMatch(warning -> warning.contains("JSON"));
    assertThat(runs.list().problems()).isEmpty();
  }

  @Test
  void aRunOnAnotherServerIsNotReused(@TempDir Path folder) throws IOException {
    runs.start(fake.driven().build());
    try (FakeOpenCode other = new FakeOpenCode(folder)) {
      assertThat(fake.open(builder -> builder.port(other.port)).start(fake.empty().build()).cause())
          .isEqualTo(Cause.SERVER_MISMATCH);
      assertThat(runs.list().runs())
          .extracting(Run::status)
          .containsExactlyInAnyOrder(RunStatus.IDLE, RunStatus.WORKING);
    }
  }

  @Test
  void aNamesakeInAnotherCheckoutIsNotThisOnesRun() throws IOException {
    runs.start(fake.driven().build());
    Path other = fake.checkout("other", "OPS110-x");
    failure(Reason.IN_USE, Effect.NONE, () -> runs.start(RunRequest.builder(other).build()));
    failure(
        Reason.NOT_FOUND, Effect.NONE, () -> runs.stop(RunSelector.builder().cwd(other).build()));
    assertThat(
            runs.start(
                    RunRequest.builder(Files.createDirectory(fake.project.resolve("sub"))).build())
                .reused())
        .isTrue();
  }

  @Test
  void theBranchOfAWorktreeOrOfAReftableIsFound() throws IOException {
    fake.checkout("elsewhere", "plans/a");
    Path worktree = Files.createDirectory(fake.home.resolve("100% é"));
    Files.writeString(worktree.resolve(".git"), "gitdir: ../elsewhere/.git\r\n");
    assertThat(runs.start(RunRequest.builder(worktree).build()).run())
        .returns("plans/a", Run::branch)
        .returns(worktree, Run::cwd);

    fake.script("echo from-git");
    fake.environment.put("SESSION_CONTROL_GIT_BIN", fake.program.toString());
    assertThat(
            fake.open()
                .start(RunRequest.builder(fake.checkout("reftable", ".invalid")).build())
                .run()
                .branch())
        .isEqualTo("from-git");
  }

  @Test
  void aBadRequestMakesNoConversation() throws IOException {
    Path detached = fake.checkout("detached", "x");
    Files.writeString(detached.resolve(".git/HEAD"), "0123abc\n");
    OpenCodeRuns configured =
        fake.open(builder -> builder.purpose("odd", "absent", RunInput.OPTIONAL_TEXT));
    Map.of(
            "not a folder",
            RunRequest.builder(fake.home.resolve("gone")),
            "not in a git checkout",
            RunRequest.builder(fake.home),
            "an escape",
            RunRequest.builder(fake.checkout("a%20b", "x")),
            "detached HEAD",
            RunRequest.builder(detached),
            "one line",
            fake.empty().branch("a\nb"),
            "no model 'mock/other'",
            fake.driven().model("mock/other"),
            "no command 'absent'",
            fake.driven().purpose("odd"))
        .forEach(
            (why, request) ->
                assertThat(
                        failure(
                            Reason.BAD_ARGUMENT,
                            Effect.NONE,
                            () -> configured.start(request.build())))
                    .hasMessageContaining(why));
    assertThat(fake.folders).isEmpty();
  }

  @Test
  void aDriversExitCodeProvesNothing() throws IOException {
    fake.script("exit 0");
    assertThat(failure(Reason.DOOR_FAILED, Effect.PARTIAL, () -> runs.start(fake.driven().build())))
        .hasMessageContainingAll("ses_0", ".log");
    fake.script(FakeOpenCode.reply("\"role\":\"assistant\"", ""));
    failure(Reason.DOOR_FAILED, Effect.PARTIAL, () -> runs.start(fake.driven().build()));
    fake.script(FakeOpenCode.reply("\"role\":\"assistant\",\"error\":{\"name\":\"APIError\"}", ""));
    assertThat(failure(Reason.DOOR_FAILED, Effect.PARTIAL, () -> runs.start(fake.driven().build())))
        .hasMessageContaining("APIError");
  }

  @Test
  void anInterruptedStartLeavesARunThatCanBeStopped() throws Exception {
    fake.script("exec sleep 100");
    CompletableFuture<SessionControlException> error = new CompletableFuture<>();
    Thread caller =
        new Thread(
            () ->
                error.complete(
                    catchThrowableOfType(
                        SessionControlException.class, () -> runs.start(fake.driven().build()))));
    caller.start();
    await(() -> !fake.arguments().isEmpty());
    caller.interrupt();
    assertThat(error.get())
        .returns(Reason.CANCELLED, SessionControlException::reason)
        .returns(Effect.UNKNOWN, SessionControlException::effect);
    Run stopped = runs.stop(RunSelector.builder().cwd(fake.project).build());
    assertThat(ProcessIdentity.of(stopped.driverPid().orElseThrow()).isAlive()).isFalse();
  }

  @Test
  void aServerThatCannotSayIsNotTakenForIdle() {
    runs.start(fake.empty().build());
    fake.brokenConfiguration = true;
    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> runs.start(fake.empty().build())))
        .hasMessageContaining("opencode.json")
        .hasMessageNotContaining("made-up");
    assertThat(runs.list().runs()).extracting(Run::status).containsExactly(RunStatus.UNKNOWN);
  }
}
