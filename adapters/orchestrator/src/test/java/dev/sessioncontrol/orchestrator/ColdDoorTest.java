package dev.sessioncontrol.orchestrator;

import static dev.sessioncontrol.orchestrator.FakeHome.SURFACE;
import static dev.sessioncontrol.orchestrator.FakeHome.on;
import static dev.sessioncontrol.orchestrator.FakeHome.resetFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Availability;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The cold door, on a fake program, and the choice between it and the socket. */
class ColdDoorTest {
  private static final String VERSION = "{\"event\":\"version\",\"version\":\"0.1.2\"}";

  @TempDir Path folder;
  @AutoClose private FakeHome home;
  @AutoClose private SessionControl control;
  @AutoClose private FakeProgram program;
  private final Map<String, String> environment = new HashMap<>();
  private volatile Saved binding;

  @BeforeEach
  void install() throws Exception {
    home = new FakeHome(folder, Layout.BINDINGS_TABLE);
    binding = home.start("default", SURFACE);

    environment.put("PATH", FakeProgram.searchPath(folder));
    environment.put("SUPERCODE_ORCHESTRATOR_HOME", home.root.toString());
    control = home.control().environment(environment).build();
    program =
        FakeProgram.takingQuotes(
            folder.resolve("supercode-orchestrator"), VERSION, this::saveAndReply);
  }

  @Test
  void withNoLockTheCommandLineEndsTheBinding() {
    SessionMutationOutcome outcome = reset();

    assertThat(outcome.notices()).map(Notice::code).containsExactly(Notice.COPY_REMAINS);
    assertThat(outcome.changed()).isTrue();
    assertThat(outcome.ran())
        .isEqualTo("ended the conversation on loopback|dm|a|| in profile default (reset) [cold]");
    assertThat(arguments())
        .containsExactly(
            "sessions.reset",
            "--root",
            home.root.toString(),
            "--profile",
            "default",
            "--json",
            "{\"surface\":\"loopback|dm|a||\"}");
  }

  @Test
  @EnabledOnOs(OS.WINDOWS)
  void aBatchFileIsNotGivenTheRequest() throws IOException {
    try (FakeProgram shim =
            new FakeProgram(folder.resolve("npm/shim"), VERSION, this::saveAndReply);
        SessionControl throughShim =
            home.control()
                .environment(environment)
                .program(HarnessId.ORCHESTRATOR, shim.path())
                .build()) {
      assertThat(resetFails(throughShim, on(SURFACE), Reason.BAD_ARGUMENT, Effect.NONE))
          .hasMessageContaining("is a batch file");
      assertThat(shim.runs()).isEmpty();
    }
  }

  @Test
  void aSurfaceStaysTextInEveryLocale() throws Exception {
    String surface = "--x|dm|$(é) \"日本\" '😀' \\u0041||";
    binding = home.start("default", surface);

    assertThat(control.mutate(SessionVerb.RESET, on(surface).build()).changed()).isTrue();

    assertThat(arguments()).hasSize(7);
    assertThat(arguments().get(6)).matches("\\p{ASCII}+");
    assertThat(Json.parse(arguments().get(6)).path("surface").asText()).isEqualTo(surface);
  }

  @Test
  void aStaleLockAndItsSocketLeadToTheColdDoor() throws Exception {
    new FakeDaemon(home).close();
    home.lockFor(Integer.MAX_VALUE);

    SessionMutationOutcome outcome = reset();

    assertThat(outcome.ran()).endsWith("[cold]");
    assertThat(outcome.notices())
        .map(Notice::code)
        .as("the process may be another machine's")
        .contains(Notice.USE_UNKNOWN);
    assertThat(home.lock()).exists();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"pid\":",
        "{\"pid\":\"1\"}",
        "{\"pid\":0}",
        "{\"pid\":-1}",
        "{\"pid\":1.5}",
        "{\"pid\":4294967297}"
      })
  void aLockThatNamesNoProcessLeadsToTheColdDoor(String lock) throws IOException {
    Files.writeString(home.lock(), lock);

    assertThat(reset().ran()).endsWith("[cold]");
  }

  @Test
  void aLiveLockWithNoSocketOrADeadOneIsUnreachableAndNeverGoesCold() throws IOException {
    home.lockFor(ProcessHandle.current().pid());
    SessionControlException absent =
        resetFails(control, on(SURFACE), Reason.UNREACHABLE, Effect.NONE);
    new FakeDaemon(home).close();
    resetFails(control, on(SURFACE), Reason.UNREACHABLE, Effect.NONE);

    assertThat(absent)
        .hasMessageContainingAll(
            "Process " + ProcessHandle.current().pid(), home.lock().toString());
    assertThat(absent.ran()).isEmpty();
    assertNeverRan();
  }

  @Test
  void aDaemonThatDiesOnTheRequestIsNotFollowedByAColdRun() throws IOException {
    try (FakeDaemon daemon = new FakeDaemon(home)) {
      daemon.behaviour = call -> Files.delete(home.lock());

      resetFails(control, on(SURFACE), Reason.DOOR_FAILED, Effect.UNKNOWN);
    }
    assertNeverRan();
  }

  @Test
  void aLockThatIsBeingTakenOrCannotBeReadNeverGoesCold() throws IOException {
    Files.createDirectory(home.root.resolve("orchestrator.acquire"));
    resetFails(control, on(SURFACE), Reason.UNREACHABLE, Effect.NONE);
    Files.move(home.root.resolve("orchestrator.acquire"), home.lock());
    resetFails(control, on(SURFACE), Reason.STORE_UNREADABLE, Effect.NONE);

    assertNeverRan();
  }

  @Test
  void aDaemonThatStartsDuringTheRunIsWarnedOf() {
    program.onRun(
        run -> {
          home.lockFor(ProcessHandle.current().pid());
          saveAndReply(run);
        });

    assertThat(reset().warnings()).anyMatch(warning -> warning.contains("started meanwhile"));
  }

  @Test
  void aReplyWithNoSaveIsNotVerified() {
    program.onRun(run -> run.print(binding.reply("reset")));

    assertThat(resetFails(control, on(SURFACE), Reason.NOT_VERIFIED, Effect.NONE))
        .hasMessageContaining("has binding live");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      nullValues = "-",
      textBlock =
          """
          {"ok":false,"error":"bad key"} | -                                 | 1 | DOOR_FAILED   | NONE    | bad key
          -                              | source~TypeError: oops~ at x      | 1 | DOOR_FAILED   | UNKNOWN | no reply: TypeError: oops.
          -                              | -                                 | 0 | DOOR_FAILED   | UNKNOWN | exited with 0
          -                              | Error [ERR_MODULE_NOT_FOUND]: sdk | 1 | NOT_INSTALLED | NONE    | Install its dependencies
          """)
  void aRunThatChangesNothingIsAFailure(
      String reply, String errorLines, int code, Reason reason, Effect effect, String words) {
    program.onRun(
        run -> {
          if (reply != null) {
            run.print(reply);
          }
          if (errorLines != null) {
            run.fail(code, errorLines.replace('~', '\n'));
          }
          run.exit(code);
        });

    assertThat(resetFails(control, on(SURFACE), reason, effect)).hasMessageContaining(words);
  }

  @Test
  void aRunThatNeverEndsIsStopped() {
    program.onRun(FakeRun::flood);

    // On a slow machine the time may be up before the program has started, and then more is given.
    for (Duration wait = Duration.ofSeconds(1);
        program.runs().isEmpty();
        wait = wait.multipliedBy(2)) {
      resetFails(control, on(SURFACE).timeout(wait), Reason.TIMED_OUT, Effect.UNKNOWN);
    }

    assertThat(program.runs()).hasSize(1);
    assertThat(program.processes()).isEmpty();
  }

  @Test
  void aCrashAfterTheSaveIsSettledByReadingBack() {
    program.onRun(
        run -> {
          save(run);
          run.exit(9);
        });

    SessionMutationOutcome outcome = reset();

    assertThat(outcome.changed()).isTrue();
    assertThat(outcome.warnings()).anyMatch(warning -> warning.contains("exited with 9"));
  }

  @Test
  void aScriptThatTheDeploymentNamesIsRunByNode() throws IOException {
    Path script = Files.writeString(folder.resolve("orchestrator.mjs"), "");
    environment.put("SUPERCODE_ORCHESTRATOR_ENTRY", script.toString());

    try (FakeProgram node =
            FakeProgram.takingQuotes(folder.resolve("node"), VERSION, this::saveAndReply);
        SessionControl deployed = home.control().environment(environment).build()) {
      assertThat(deployed.mutate(SessionVerb.RESET, on(SURFACE).build()).changed()).isTrue();
      assertThat(node.runs().get(0).arguments()).startsWith(script.toString(), "sessions.reset");
    }
    assertNeverRan();
  }

  @Test
  void withNoDaemonAndNoProgramTheVerbsAreClosed() throws IOException {

    assertThat(FakeHome.info(control).version()).contains("0.1.2");
    Files.delete(program.path());

    assertThat(resetFails(control, on(SURFACE), Reason.NOT_INSTALLED, Effect.NONE))
        .hasMessageContaining("supercode-orchestrator");
    assertThat(FakeHome.info(control).availability(SessionVerb.RESET))
        .isNotEqualTo(Availability.available());
    resetFails(control, on("loopback|dm|other"), Reason.NOT_FOUND, Effect.NONE);
  }

  private SessionMutationOutcome reset() {
    return control.mutate(SessionVerb.RESET, on(SURFACE).build());
  }

  private void save(FakeRun run) throws Exception {
    Path root = Path.of(run.arguments().get(run.arguments().indexOf("--root") + 1));
    run.step(
        () -> {
          Layout.BINDINGS_TABLE.write(folder, List.of(binding.ended("reset")));
          Files.write(root.resolve("state.db"), Files.readAllBytes(folder.resolve("state.db")));
        });
  }

  private void saveAndReply(FakeRun run) throws Exception {
    save(run);
    run.print(binding.reply("reset"));
  }

  private List<String> arguments() {
    return program.runs().get(0).arguments();
  }

  private void assertNeverRan() {
    assertThat(program.runs()).isEmpty();
  }
}
