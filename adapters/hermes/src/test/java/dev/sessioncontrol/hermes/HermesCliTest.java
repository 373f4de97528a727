package dev.sessioncontrol.hermes;

import static dev.sessioncontrol.hermes.FakeHermes.failure;
import static dev.sessioncontrol.hermes.FakeHermes.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.support.fixtures.Calls;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Delete and rename. */
class HermesCliTest extends OnFakeHermes {
  private static final String DELETE = "hermes -p default sessions delete --yes -- ";

  @Test
  void deletingAChainTakesEverySegmentAndLeavesItsBranch() {
    database.addChainAndBranch();

    SessionMutationOutcome outcome = control.delete(ref("C"));

    assertThat(database.ids()).containsExactly("branch");
    assertThat(outcome.ran()).isEqualTo(DELETE + "A && " + DELETE + "B && " + DELETE + "C");
    assertThat(outcome.proof().evidence()).isEqualTo("session A, session B, session C gone");
    assertThat(outcome.affected()).isEmpty();
    assertThat(outcome.warnings()).anyMatch(warning -> warning.startsWith("branch came from"));
  }

  @ParameterizedTest
  @CsvSource({"1, DOOR_FAILED", "0, NOT_VERIFIED"})
  void aHalfDoneChainDeleteIsPartialAndCanBeFinished(int exitAtB, Reason reason) {
    database.addChainAndBranch();
    hermes.program.onRun(
        run -> {
          if (run.arguments().contains("B")) {
            run.exit(exitAtB);
          }
          FakeHermes.sessionsCommand(run);
        });

    assertThat(failure(reason, Effect.PARTIAL, () -> control.delete(ref("C"))))
        .contains("session B", "session C");
    assertThat(listed(SessionQuery.builder())).containsExactly("branch", "C");

    hermes.program.onRun(FakeHermes::sessionsCommand);
    control.delete(ref("C"));
    assertThat(database.ids()).containsExactly("branch");
  }

  @ParameterizedTest
  @ValueSource(strings = {"nope", "20260315", "20260315_092437_C9A6FF"})
  void anIdThatIsNotExactIsNotFoundAndTheCliNeverStarts(String id) {
    database.add("20260315_092437_c9a6ff", 100);

    failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(ref(id)));
    assertThat(hermes.program.runs()).isEmpty();
  }

  @Test
  void anEarlierSegmentsIdIsStaleAndNamesTheNewest() {
    database.addChainAndBranch();

    assertThat(failure(Reason.STALE, Effect.NONE, () -> control.delete(ref("B")))).contains("'C'");
    assertThat(hermes.program.runs()).isEmpty();
  }

  @Test
  void subagentsGoAlongWithTheirOwnContinuations() {
    database
        .addChainAndBranch()
        .addSubagent("helper", "A")
        .addSubagent("nested", "helper")
        .addSubagent("unlinked", "C");
    database.add("helper-goes-on", 600, "parent_session_id", "helper");
    database.sql("UPDATE sessions SET end_reason = 'compression' WHERE id = 'helper'");
    database.sql("UPDATE sessions SET parent_session_id = NULL WHERE id = 'unlinked'");

    assertThat(control.delete(ref("C")).affected())
        .containsExactlyInAnyOrder(ref("helper-goes-on"), ref("nested"), ref("unlinked"));
    assertThat(database.ids()).containsExactly("branch");
  }

  @Test
  void aRowThatHermesTookForThePrefixIsReportedLost() {
    database.add("job", 100).add("job-2", 200);
    hermes.program.onRun(
        run -> {
          database.delete("job");
          FakeHermes.sessionsCommand(run);
        });

    assertThat(failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.delete(ref("job"))))
        .contains("job-2");
  }

  @Test
  void aFileThatOutlivesItsRowIsNotDeleted() throws IOException {
    database.add("A", 100).addFile("request_dump_A_1.json");

    assertThat(failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.delete(ref("A"))))
        .contains("request_dump_A_1.json");
  }

  @Test
  void theCopyThatHermesNeverDeletesIsNamed() throws IOException {
    Path copy = database.add("A", 100).addFile("session_A.json");
    database.addFile("A.jsonl");

    SessionMutationOutcome outcome = control.delete(ref("A"));

    assertThat(outcome.proof().evidence()).isEqualTo("session A, file A.jsonl gone");
    assertThat(besidesUse(outcome))
        .singleElement()
        .asString()
        .contains(Notice.COPY_REMAINS, copy.toString());
  }

  @Test
  void snapshotsAreNamedAndSoIsTheLogThatHasItsPromptsButNoOther() throws IOException {
    database.add("A", 100);
    Path logs = Files.createDirectory(database.home().resolve("logs"));
    Files.writeString(logs.resolve("agent.log"), "conversation turn: session=AB msg='other'\n");
    Path log =
        Files.writeString(logs.resolve("agent.log.1"), "conversation turn: session=A msg='mine'\n");
    Path snapshots =
        Files.createDirectories(database.home().resolve("state-snapshots/1")).getParent();
    Path backup =
        Files.copy(
            database.file(), database.home().resolve("state.db.malformed-backup-20260315_092437"));

    assertThat(besidesUse(control.delete(ref("A"))))
        .allMatch(notice -> notice.code().equals(Notice.COPY_REMAINS))
        .map(notice -> notice.message().replaceFirst(".* in ", ""))
        .containsExactly(log + ".", snapshots + ".", backup + ".");
  }

  @Test
  void aRepeatNamesTheFilesThatAKilledDoorLeft() throws IOException {
    Path dump = database.add("A", 100).addFile("request_dump_A_20260315_092437_000001.json");
    hermes.program.onRun(
        run -> {
          database.delete("A");
          run.die();
        });

    assertThat(
            Calls.failure(Reason.DOOR_FAILED, Effect.PARTIAL, () -> control.delete(ref("A")))
                .notices())
        .singleElement()
        .asString()
        .contains(Notice.COPY_REMAINS, dump.toString());
    assertThat(failure(Reason.NO_DOOR, Effect.NONE, () -> control.delete(ref("A"))))
        .contains("\nrm " + ShellWords.quote(dump.toString()) + "\n");

    Files.delete(dump);
    failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(ref("A")));
  }

  @ParameterizedTest
  @CsvSource({
    "sessions, sessions.json",
    "session_A_1, session_A_1.json",
    "A, request_dump_A_1_20260315_092437_000001.json"
  })
  void anUnknownIdIsNotToldToRemoveAnothersFile(String id, String file) throws IOException {
    database.add("A_1", 100).addFile(file);

    failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(ref(id)));
  }

  @Test
  void theProgramIsAskedForItsVersionOnce() throws IOException {
    hermes.program.keepVersionRuns();
    database.add("A", 100);
    hermes.program.setVersion("9.0.0");

    assertThat(control.rename(ref("A"), "x").notices())
        .map(Notice::code)
        .containsExactly(Notice.UNTESTED_VERSION);
    assertThat(besidesUse(control.delete(ref("A"))))
        .map(Notice::code)
        .containsExactly(Notice.UNTESTED_VERSION);
    assertThat(hermes.program.versionRuns()).hasSize(1);
  }

  @Test
  void aRunningTurnIsInUse() {
    database.add("A", 100).startTurn("A");

    failure(Reason.IN_USE, Effect.NONE, () -> control.delete(ref("A")));
    failure(Reason.IN_USE, Effect.NONE, () -> control.archive(ref("A")));
  }

  @Test
  void aRefusalWithExitCodeZeroIsPassedOn() {
    database.add("A", 100);
    hermes.program.onRun(run -> run.print("Error: Title 'x' is already in use by session B"));

    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.rename(ref("A"), "x")))
        .contains("already in use by session B");
  }

  @Test
  void anIdAndATitleThatLookLikeOptionsStayText() {
    database.add("-p", 100);

    control.rename(ref("-p"), "--profile=work");

    assertThat(hermes.program.runs().get(0).arguments())
        .containsExactly("-p", "default", "sessions", "rename", "--", "-p", "--profile=work");
  }

  @Test
  void aTitleThatHermesWouldAlterIsRefusedBeforehand() {
    database.add("A", 100);

    for (String title :
        List.of("two  spaces", "no\u00a0break", "zero\u200bwidth", "x".repeat(101))) {
      failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.rename(ref("A"), title));
    }
    assertThat(hermes.program.runs()).isEmpty();
    assertThat(control.rename(ref("A"), "😀".repeat(100)).changed()).isTrue();
  }

  @Test
  void theLocalStoreIsNotChangedInPlaceOfAnotherMachines() {
    database.add("A", 100);
    SessionMutation elsewhere =
        SessionMutation.builder(ref("A")).baseUrl(URI.create("https://hermes.invalid")).build();

    assertThat(
            failure(
                Reason.BAD_ARGUMENT,
                Effect.NONE,
                () -> control.mutate(SessionVerb.DELETE, elsewhere)))
        .contains("baseUrl");
    assertThat(database.ids()).containsExactly("A");
  }

  @Test
  void aProbeRunsInAScratchHomeAndSaysWhatIsClosed() throws IOException {
    hermes.program.keepVersionRuns();
    hermes.program.onVersion(
        run -> {
          Files.createFile(Path.of(run.environment().get("HERMES_HOME"), "log"));
          run.print("0.19.0");
        });

    try (SessionControl plain = hermes.control().build()) {
      HarnessInfo info = plain.harnesses().get(0);

      assertThat(info.version()).contains("0.19.0");
      assertThat(info.availability(SessionVerb.DELETE).isAvailable()).isTrue();
      assertThat(info.availability(SessionVerb.ARCHIVE).reason().orElseThrow()).contains("baseUrl");
    }
    assertThat(database.home()).doesNotExist();
    assertThat(Path.of(hermes.program.versionRuns().get(0).environment().get("HERMES_HOME")))
        .doesNotExist();
  }

  @Test
  void withoutTheProgramDeleteIsNotInstalled() {
    database.add("A", 100);
    hermes.environment.remove("PATH");

    try (SessionControl plain = hermes.control().build()) {
      failure(Reason.NOT_INSTALLED, Effect.NONE, () -> plain.delete(ref("A")));
      assertThat(plain.harnesses().get(0).availability(SessionVerb.DELETE).isAvailable()).isFalse();
    }
  }
}
