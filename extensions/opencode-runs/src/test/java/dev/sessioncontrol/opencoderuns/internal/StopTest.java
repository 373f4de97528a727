package dev.sessioncontrol.opencoderuns.internal;

import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Choosing a run, and stopping it. */
class StopTest {
  @AutoClose private FakeOpenCode fake;
  private OpenCodeRuns runs;
  private Run run;
  private ProcessIdentity driver;

  @BeforeEach
  void startARun(@TempDir Path folder) throws IOException {
    fake = new FakeOpenCode(folder);
    runs = fake.open();
    run = runs.start(fake.driven().issue("1").build()).run();
    driver = ProcessIdentity.of(run.driverPid().orElseThrow());
  }

  private String chosen(RunSelector.Builder selector) {
    return runs.attachCommand(selector.build()).arguments().get(5);
  }

  @Test
  void theFirstSelectorThatIsGivenDecides() {
    List<String> ids =
        Stream.of("2", "3", "4")
            .map(n -> runs.start(fake.empty().branch("b" + n).issue(n).build()).run().session())
            .toList();
    RunSelector.Builder selector = RunSelector.builder();
    failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> chosen(selector));
    assertThat(chosen(selector.cwd(fake.project))).isEqualTo(run.session());
    assertThat(chosen(selector.issue(2))).isEqualTo(ids.get(0));
    assertThat(chosen(selector.branch("b3"))).isEqualTo(ids.get(1));
    assertThat(chosen(selector.session(ids.get(2)))).isEqualTo(ids.get(2));
  }

  @Test
  void aSelectorThatMissesStopsNoOtherRun() {
    Stream.of(
            RunSelector.builder().session("ses_typo").branch(run.branch()),
            RunSelector.builder().session("ses_"),
            RunSelector.builder().session(""),
            RunSelector.builder().branch("ops110-x").issue(1),
            RunSelector.builder().branch(""),
            RunSelector.builder().issue(9))
        .forEach(
            selector ->
                failure(
                    Reason.NOT_FOUND,
                    Effect.NONE,
                    () -> runs.stop(selector.cwd(fake.project).build())));
    assertThat(runs.list().runs()).containsExactly(run);
  }

  @Test
  void anIssueWithTwoRunsIsNoChoice() {
    runs.start(fake.empty().branch("second").issue("1").build());
    assertThat(
            failure(
                Reason.BAD_ARGUMENT,
                Effect.NONE,
                () -> runs.stop(RunSelector.builder().issue(1).build())))
        .hasMessageContaining("OPS110-x, second");
  }

  @Test
  void anUnreadableFileIsAProblemAndNeverAbsent() throws IOException {
    Files.writeString(fake.state().branchFile("other", "json"), "{");
    failure(
        Reason.STORE_UNREADABLE, Effect.NONE, () -> chosen(RunSelector.builder().branch("other")));
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> chosen(RunSelector.builder().issue(9)));
    assertThat(runs.list().runs()).containsExactly(run);
    assertThat(runs.list().problems()).singleElement().asString().contains("other-");
  }

  @Test
  void attachGivesACommandOnlyForAConversationThatIsThere() {
    assertThat(runs.attachCommand(RunSelector.of(run)))
        .returns(fake.program.toString(), ResumeCommand::program)
        .returns(
            List.of(
                "attach", run.url().toString(), "--dir", fake.project.toString(), "-s", "ses_0"),
            ResumeCommand::arguments);
    fake.folders.clear();
    failure(Reason.NOT_FOUND, Effect.NONE, () -> runs.attachCommand(RunSelector.of(run)));
    fake.stopListening();
    failure(Reason.UNREACHABLE, Effect.NONE, () -> runs.attachCommand(RunSelector.of(run)));
  }

  @Test
  void stopEndsTheDriverAndTheTurnsOfTheFamilyAlone() throws IOException {
    for (String id : List.of("ses_child", "ses_grandchild", "ses_bystander")) {
      fake.folders.put(id, fake.project.toString());
      Files.createFile(fake.busyMark(id));
    }
    fake.parents.putAll(Map.of("ses_child", run.session(), "ses_grandchild", "ses_child"));
    Run stopped = runs.stop(RunSelector.of(run));
    assertThat(stopped.status()).isEqualTo(RunStatus.STOPPED);
    assertThat(driver.isAlive()).isFalse();
    assertThat(fake.folders.keySet())
        .filteredOn(id -> Files.exists(fake.busyMark(id)))
        .containsExactly("ses_bystander");
    assertThat(runs.list().runs()).containsExactly(stopped);
    assertThat(runs.stop(RunSelector.of(run))).isEqualTo(stopped);
  }

  @Test
  void aStoppedRunThatIsTakenUpIsWorkingAndThenIdleUntilItIsStoppedAgain() throws Exception {
    RunSelector it = RunSelector.of(run);
    long prompted = runs.stop(it).stoppedAt().orElseThrow().toEpochMilli() + 1;
    Files.createFile(fake.busyMark(run.session()));
    Files.writeString(
        fake.home.resolve("reply-" + run.session()),
        "{\"info\":{\"time\":{\"created\":" + prompted + "}}}");

    assertThat(runs.list().runs()).extracting(Run::status).containsExactly(RunStatus.WORKING);
    assertThat(runs.start(fake.driven().build()).run().status()).isEqualTo(RunStatus.WORKING);

    Files.delete(fake.busyMark(run.session()));
    assertThat(runs.get(it).status()).isEqualTo(RunStatus.IDLE);
    runs.stop(it);
    assertThat(runs.get(it).status()).isEqualTo(RunStatus.STOPPED);
  }

  @Test
  void aRunWorksWhileItsSubagentDoes() throws IOException {
    runs.stop(RunSelector.of(run));
    fake.folders.put("ses_child", fake.project.toString());
    Files.createFile(fake.busyMark("ses_child"));
    assertThat(runs.get(RunSelector.of(run)).status()).isEqualTo(RunStatus.STOPPED);
    fake.parents.put("ses_child", run.session());
    assertThat(runs.get(RunSelector.of(run)).status()).isEqualTo(RunStatus.WORKING);
  }

  @Test
  void anAbortThatOnlySaysYesIsNoStop() {
    fake.obeysAbort = false;
    OpenCodeRuns impatient = fake.open(builder -> builder.timeout(Duration.ofSeconds(1)));
    assertThatThrownBy(() -> impatient.stop(RunSelector.of(run)))
        .hasFieldOrPropertyWithValue("reason", Reason.TIMED_OUT);
    assertThat(runs.list().runs()).containsExactly(run);
  }

  @Test
  void aRefusedPasswordLeavesTheDriverAlone() {
    fake.authorization = "Basic other";
    failure(Reason.UNAUTHORIZED, Effect.NONE, () -> runs.stop(RunSelector.of(run)));
    assertThat(driver.isAlive()).isTrue();
    assertThat(runs.list().problems()).singleElement().asString().contains("401");
  }

  @Test
  void aRunWhoseServerIsGoneIsUnknownUntilItIsStopped() {
    fake.stopListening();
    assertThat(runs.list().runs()).extracting(Run::status).containsExactly(RunStatus.UNKNOWN);
    assertThat(runs.stop(RunSelector.of(run)).status()).isEqualTo(RunStatus.STOPPED);
    assertThat(driver.isAlive()).isFalse();
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "the start of an earlier process")
  void aRecycledPidIsNeitherADriverNorSignalled(String recordedStart) throws IOException {
    fake.state()
        .write(
            fake.state().branchFile(run.branch(), "json"),
            new SavedRun(run, recordedStart).toJson());
    Files.delete(fake.busyMark(run.session()));
    assertThat(runs.list().runs()).extracting(Run::status).containsExactly(RunStatus.IDLE);
    runs.stop(RunSelector.of(run));
    assertThat(driver.isAlive()).isTrue();
  }
}
