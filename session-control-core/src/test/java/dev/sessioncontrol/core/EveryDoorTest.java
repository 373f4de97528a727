package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor.Kind;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Receipt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The same pipeline on each kind of door, as the door table gives them out. */
class EveryDoorTest {
  record Case(HarnessId harness, SessionVerb verb, Kind door, String evidence) {}

  static Stream<Case> cases() {
    return Stream.of(
        new Case(HarnessId.CODEX, SessionVerb.ARCHIVE, Kind.CLI, "row archived, file archived"),
        new Case(HarnessId.GEMINI, SessionVerb.DELETE, Kind.CLI, "row, file gone"),
        new Case(HarnessId.OPENCODE, SessionVerb.DELETE, Kind.HTTP, "row, file gone"),
        new Case(HarnessId.HERMES, SessionVerb.RESET, Kind.LIVE, "revision 1"),
        new Case(HarnessId.OPENCLAW, SessionVerb.NEW, Kind.LIVE, "revision 1"),
        new Case(HarnessId.OPENCLAW, SessionVerb.RESET, Kind.RPC, "revision 1"),
        new Case(HarnessId.ORCHESTRATOR, SessionVerb.NEW, Kind.DAEMON, "revision 1"),
        new Case(
            HarnessId.SUPERCODE, SessionVerb.ARCHIVE, Kind.STORE, "row archived, file archived"),
        new Case(HarnessId.PI, SessionVerb.RENAME, Kind.RPC, "the stored title is the new one"),
        new Case(HarnessId.of("third-party"), SessionVerb.DELETE, Kind.CLI, "row, file gone"));
  }

  static SessionConnection connectionTo(SessionRef ref) {
    SessionConnection connection = mock(SessionConnection.class);
    when(connection.ref()).thenReturn(ref);
    return connection;
  }

  private FakeHarness harness;

  private SessionMutationOutcome run(Case given, FakeHarness.Door door) {
    harness = new FakeHarness(given.harness());
    harness.door = door;
    SessionRef ref = harness.add("target", stored -> stored.surface = "chat|dm");
    SessionMutation.Builder mutation =
        SessionMutation.builder(given.harness()).timeout(Duration.ofMillis(500));
    switch (given.door()) {
      case LIVE -> mutation.connection(connectionTo(ref));
      case DAEMON -> mutation.surface("chat|dm");
      default ->
          mutation.session(ref.id()).title(given.verb() == SessionVerb.RENAME ? "new" : null);
    }
    try (SessionControl control = FakeHarness.builder(harness).build()) {
      return control.mutate(given.verb(), mutation.build());
    }
  }

  @AfterEach
  void theDoorWasOpenedOnceAndEverythingIsClosed() {
    assertThat(harness.opened).hasSize(1);
    assertThat(harness.openAttempts).hasValue(0);
    assertThat(harness.closed).isTrue();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aSoundDoorIsProven(Case given) {
    SessionMutationOutcome outcome = run(given, (work, deadline) -> work.get());

    assertThat(outcome.door().kind()).isEqualTo(given.door());
    assertThat(outcome.proof())
        .isEqualTo(
            Proof.of(
                given.door() == Kind.LIVE ? Proof.Source.HARNESS : Proof.Source.STORE,
                given.evidence()));
    assertThat(outcome.session()).isEqualTo("target");
    assertThat(outcome.changed()).isTrue();
    assertThat(outcome.row().isEmpty()).isEqualTo(outcome.deleted());
    assertThat(outcome.warnings()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void anOkWithNothingDoneIsNotVerified(Case given) {
    assertThat(
            failure(
                    Reason.NOT_VERIFIED,
                    Effect.NONE,
                    () -> run(given, (work, deadline) -> Receipt.ok()))
                .ran())
        .isPresent();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aRefusalKeepsItsReason(Case given) {
    assertThat(
            failure(
                Reason.UNAUTHORIZED,
                Effect.NONE,
                () ->
                    run(
                        given,
                        (work, deadline) -> Receipt.refused(Reason.UNAUTHORIZED, "Bad token."))))
        .hasMessage("Bad token. Now target has row active, file active.");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void whatWasNeverSentHasNoEffectAndTriesNoOtherDoor(Case given) {
    assertThat(
            failure(
                    Reason.UNREACHABLE,
                    Effect.NONE,
                    () ->
                        run(
                            given,
                            (work, deadline) -> Receipt.notSent(Reason.UNREACHABLE, "Down.")))
                .ran())
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void sentUnansweredAndUnchangedIsUnknown(Case given) {
    failure(
        Reason.TIMED_OUT,
        Effect.UNKNOWN,
        () -> run(given, (work, deadline) -> FakeHarness.hang(deadline)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aLostReplyWithTheFullEffectSucceedsWithAWarning(Case given) {
    SessionMutationOutcome outcome =
        run(
            given,
            (work, deadline) -> {
              assertThat(work.get().status()).isEqualTo(Receipt.Status.OK);
              throw new IllegalStateException("a bug in the adapter, with a secret");
            });

    assertThat(outcome.changed()).isTrue();
    assertThat(outcome.warnings())
        .singleElement()
        .asString()
        .contains("No proper answer")
        .doesNotContain("secret");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aRefusalWithTheFullEffectIsSomeoneElsesChange(Case given) {
    SessionMutationOutcome outcome =
        run(
            given,
            (work, deadline) -> {
              assertThat(work.get().status()).isEqualTo(Receipt.Status.OK);
              return Receipt.refused(Reason.IN_USE, "Held.");
            });

    assertThat(outcome.changed()).isFalse();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aStoreThatBreaksAfterTheDoorProvesNothing(Case given) {
    failure(
        Reason.NOT_VERIFIED,
        Effect.UNKNOWN,
        () ->
            run(
                given,
                (work, deadline) -> {
                  harness.onRead =
                      () -> {
                        throw new UncheckedIOException(new IOException("gone"));
                      };
                  return work.get();
                }));
  }
}
