package dev.sessioncontrol.orchestrator;

import static dev.sessioncontrol.orchestrator.FakeHome.SURFACE;
import static dev.sessioncontrol.orchestrator.FakeHome.on;
import static dev.sessioncontrol.orchestrator.FakeHome.resetFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Availability;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The cold door, on a shell script, and the choice between it and the socket. */
class ColdDoorTest {
  private static final String VERSION =
      "[ \"$1\" = --version ] && echo '{\"event\":\"version\",\"version\":\"0.1.2\"}' && exit\n";
  private static final String SAVE = "/bin/cp \"$WORK/ended.db\" \"$3/state.db\"\n";
  private static final String REPLY = "/bin/cat \"$WORK/reply\"\n";

  @TempDir Path folder;
  @AutoClose private FakeHome home;
  @AutoClose private SessionControl control;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void install() throws Exception {
    home = new FakeHome(folder, Layout.BINDINGS_TABLE);
    prepareToEnd(home.start("default", SURFACE));
    environment.put("WORK", folder.toString());
    environment.put("PATH", folder.toString());
    environment.put("SUPERCODE_ORCHESTRATOR_HOME", home.root.toString());
    control = home.control().environment(environment).build();
    entry(SAVE + REPLY);
  }

  @Test
  void withNoLockTheCommandLineEndsTheBinding() throws IOException {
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
  void aSurfaceStaysTextInEveryLocale() throws Exception {
    String surface = "--x|dm|$(é) \"日本\" '😀' \\u0041||";
    prepareToEnd(home.start("default", surface));

    assertThat(control.mutate(SessionVerb.RESET, on(surface).build()).changed()).isTrue();

    assertThat(arguments()).hasSize(7);
    assertThat(arguments().get(6)).matches("\\p{ASCII}+");
    assertThat(Json.parse(arguments().get(6)).path("surface").asText()).isEqualTo(surface);
  }

  @Test
  void aStaleLockAndItsSocketLeadToTheColdDoor() throws Exception {
    new FakeDaemon(home).close();
    Process gone = new ProcessBuilder("/bin/sh", "-c", ":").start();
    gone.waitFor();
    home.lockFor(gone.pid());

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
  void aDaemonThatStartsDuringTheRunIsWarnedOf() throws IOException {
    entry(
        SAVE
            + "echo '{\"pid\":"
            + ProcessHandle.current().pid()
            + "}' > \"$3/orchestrator.lock\"\n"
            + REPLY);

    assertThat(reset().warnings()).anyMatch(warning -> warning.contains("started meanwhile"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /bin/cat "$WORK/reply"                                 | NOT_VERIFIED  | NONE    | has binding live
          echo '{"ok":false,"error":"bad key"}'; exit 1          | DOOR_FAILED   | NONE    | bad key
          printf 'source\\nTypeError: oops\\n at x' >&2; exit 1   | DOOR_FAILED   | UNKNOWN | no reply: TypeError: oops.
          exit 0                                                 | DOOR_FAILED   | UNKNOWN | exited with 0
          echo 'Error [ERR_MODULE_NOT_FOUND]: sdk' >&2; exit 1   | NOT_INSTALLED | NONE    | Install its dependencies
          """)
  void aRunThatChangesNothingIsAFailure(String script, Reason reason, Effect effect, String words)
      throws IOException {
    entry(script);

    assertThat(resetFails(control, on(SURFACE), reason, effect)).hasMessageContaining(words);
  }

  @Test
  void aRunThatNeverEndsIsStopped() throws IOException {
    entry("echo $$ > \"$WORK/pid\"; while :; do echo flood; done");

    resetFails(
        control, on(SURFACE).timeout(Duration.ofSeconds(2)), Reason.TIMED_OUT, Effect.UNKNOWN);

    assertThat(ProcessHandle.of(Long.parseLong(Files.readString(folder.resolve("pid")).strip())))
        .isEmpty();
  }

  @Test
  void aCrashAfterTheSaveIsSettledByReadingBack() throws IOException {
    entry(SAVE + "exit 9");

    SessionMutationOutcome outcome = reset();

    assertThat(outcome.changed()).isTrue();
    assertThat(outcome.warnings()).anyMatch(warning -> warning.contains("exited with 9"));
  }

  @Test
  void aScriptThatTheDeploymentNamesIsRunByNode() throws IOException {
    Path script = Files.writeString(folder.resolve("orchestrator.mjs"), VERSION + SAVE + REPLY);
    executable("node", "exec /bin/sh \"$@\"");
    environment.put("SUPERCODE_ORCHESTRATOR_ENTRY", script.toString());

    try (SessionControl deployed = home.control().environment(environment).build()) {
      assertThat(deployed.mutate(SessionVerb.RESET, on(SURFACE).build()).changed()).isTrue();
    }
    assertNeverRan();
  }

  @Test
  void withNoDaemonAndNoProgramTheVerbsAreClosed() throws IOException {

    assertThat(FakeHome.info(control).version()).contains("0.1.2");
    Files.delete(folder.resolve("supercode-orchestrator"));

    assertThat(resetFails(control, on(SURFACE), Reason.NOT_INSTALLED, Effect.NONE))
        .hasMessageContaining("supercode-orchestrator");
    assertThat(FakeHome.info(control).availability(SessionVerb.RESET))
        .isNotEqualTo(Availability.available());
    resetFails(control, on("loopback|dm|other"), Reason.NOT_FOUND, Effect.NONE);
  }

  private SessionMutationOutcome reset() {
    return control.mutate(SessionVerb.RESET, on(SURFACE).build());
  }

  /** A shell cannot write SQLite, so the script gets the finished store and reply to copy. */
  private void prepareToEnd(Saved binding) throws Exception {
    Layout.BINDINGS_TABLE.write(folder, List.of(binding.ended("reset")));
    Files.move(
        folder.resolve("state.db"),
        folder.resolve("ended.db"),
        StandardCopyOption.REPLACE_EXISTING);
    Files.writeString(folder.resolve("reply"), binding.reply("reset") + "\n");
  }

  private void entry(String script) throws IOException {
    executable(
        "supercode-orchestrator",
        VERSION + "printf '%s\\n' \"$@\" > \"$WORK/arguments\"\n" + script);
  }

  private void executable(String name, String script) throws IOException {
    Files.setPosixFilePermissions(
        Files.writeString(folder.resolve(name), "#!/bin/sh\n" + script + "\n"),
        PosixFilePermissions.fromString("rwx------"));
  }

  private List<String> arguments() throws IOException {
    return Files.readAllLines(folder.resolve("arguments"));
  }

  private void assertNeverRan() {
    assertThat(folder.resolve("arguments")).doesNotExist();
  }
}
