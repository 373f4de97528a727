package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.spi.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NoticesTest {
  private final FakeHarness harness = new FakeHarness(HarnessId.CODEX);
  @AutoClose private final SessionControl control = FakeHarness.builder(harness).build();

  private static List<String> codes(List<Notice> notices) {
    return notices.stream().map(Notice::code).toList();
  }

  private SessionControlException stopAndDelete(SessionRef ref, Reason reason) {
    SessionMutation mutation = SessionMutation.builder(ref).whenBusy(WhenBusy.STOP).build();
    return failure(reason, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, mutation));
  }

  @Test
  void aTurnThatWasStoppedIsToldWhenTheDoorThenRefuses() {
    SessionRef ref = harness.add("a", stored -> stored.activity = Activity.BUSY);
    harness.canStop = true;
    harness.door = (work, deadline) -> Receipt.refused(Reason.DOOR_FAILED, "No.");

    SessionControlException error = stopAndDelete(ref, Reason.DOOR_FAILED);

    assertThat(error).hasMessageContaining("A running turn was stopped");
    assertThat(codes(error.notices())).containsExactly("turn_stopped");
  }

  @Test
  void aTurnThatCouldNotBeStoppedIsNotSaidToBe() {
    SessionRef ref = harness.add("a", stored -> stored.activity = Activity.BUSY);

    assertThat(stopAndDelete(ref, Reason.IN_USE).notices()).isEmpty();
  }

  @Test
  void unknownUseHasItsCodeAndIsStillAWarning() {
    SessionMutationOutcome outcome =
        control.delete(harness.add("a", stored -> stored.activity = Activity.UNKNOWN));

    assertThat(codes(outcome.notices())).containsExactly("use_unknown");
    assertThat(outcome.warnings()).containsExactly(outcome.notices().get(0).message());
  }

  @Test
  void aNewerProgramIsANoticeOnTheSurveyPlansOutcomesAndErrors() {
    SessionRef ref = harness.add("a");
    harness.version = "codex-cli 1.10.0";
    Notice untested =
        Notice.of(
            "untested_version",
            "codex 1.10.0 is newer than 1.2.3, the newest that this library was tested on.");

    assertThat(control.harnesses().get(0).notices()).containsExactly(untested);
    assertThat(control.plan(SessionVerb.ARCHIVE, SessionMutation.of(ref)).notices())
        .containsExactly(untested);
    assertThat(control.archive(ref).notices()).containsExactly(untested);
    harness.door = (work, deadline) -> Receipt.ok();
    assertThat(failure(Reason.NOT_VERIFIED, Effect.NONE, () -> control.delete(ref)).notices())
        .containsExactly(untested);
  }

  @Test
  void aVersionThatCannotBeToldIsAskedForOnceAndAfterTheDoor() {
    List<Integer> doorsOpenedByThen = new ArrayList<>();
    harness.onVersion =
        () -> {
          doorsOpenedByThen.add(harness.opened.size());
          throw SessionControlException.of(Reason.TIMED_OUT, "Slow.");
        };

    assertThat(
            control.mutateAll(
                SessionVerb.DELETE,
                Stream.of("a", "b").map(harness::add).map(SessionMutation::of).toList()))
        .allMatch(result -> result.orElseThrow().deleted());
    assertThat(doorsOpenedByThen).containsExactly(1);
  }

  @Test
  void anItemThatTimesOutDoesNotCostTheLaterOnesTheirNotice() {
    harness.version = "9.0.0";
    harness.door =
        (work, deadline) ->
            deadline.remaining().toSeconds() == 0 ? FakeHarness.hang(deadline) : work.get();
    SessionMutation slow =
        SessionMutation.builder(harness.add("a")).timeout(Duration.ofMillis(200)).build();

    SessionMutationOutcome later =
        control
            .mutateAll(SessionVerb.DELETE, List.of(slow, SessionMutation.of(harness.add("b"))))
            .get(1)
            .orElseThrow();

    assertThat(codes(later.notices())).containsExactly("untested_version");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.2.3", "1.0.0", "0.1.0", "nightly"})
  void noOtherVersionIsANotice(String version) {
    harness.version = version;

    assertThat(control.archive(harness.add("a")).notices()).isEmpty();
  }
}
