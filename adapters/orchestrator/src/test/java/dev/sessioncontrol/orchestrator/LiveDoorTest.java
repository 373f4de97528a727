package dev.sessioncontrol.orchestrator;

import static dev.sessioncontrol.orchestrator.FakeHome.SURFACE;
import static dev.sessioncontrol.orchestrator.FakeHome.on;
import static dev.sessioncontrol.orchestrator.FakeHome.resetFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Availability;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class LiveDoorTest {
  private FakeHome home;
  private FakeDaemon daemon;
  private SessionControl control;
  private Saved binding;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    home = new FakeHome(folder, Layout.ROUTING_TABLE);
    binding = home.start("default", SURFACE);
    daemon = new FakeDaemon(home);
    control = home.control().build();
  }

  @AfterEach
  void stop() throws IOException {
    // Where the test was skipped for want of a socket, only the home was made.
    if (daemon != null) {
      control.close();
      daemon.close();
    }
    home.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"NEW", "RESET"})
  void endsTheBindingOnAShortKey(SessionVerb verb) {
    String word = verb.wireName();
    SessionRow listed = FakeHome.allRows(control).get(0);
    SessionPlan plan = control.plan(verb, on("loopback|dm|a").build());

    SessionMutationOutcome outcome =
        control.mutate(verb, on("loopback|dm|a").expecting(plan).build());

    assertThat(plan.wouldRun())
        .isEqualTo("sessions." + word + " on loopback|dm|a|| in profile default [live]");
    assertThat(plan.activity()).isEqualTo(Activity.UNKNOWN);
    assertThat(daemon.requests)
        .containsExactly(
            Json.parse(
                "{\"op\":\"sessions."
                    + word
                    + "\",\"profile\":\"default\",\"args\":{\"surface\":\"loopback|dm|a||\"}}"));
    assertThat(outcome.ran())
        .isEqualTo(
            "ended the conversation on loopback|dm|a|| in profile default (" + word + ") [live]");
    assertThat(outcome.proof())
        .isEqualTo(
            Proof.of(
                Proof.Source.STORE,
                "in profile default, binding ended (" + word + ") at " + Saved.ENDED_AT));
    assertThat(outcome.row()).contains(listed.toBuilder().archived(true).build());
  }

  @ParameterizedTest
  @EnumSource(names = {"NEW", "RESET"})
  void theListedIdIsEnough(SessionVerb verb) {
    SessionRef listed = FakeHome.allRows(control).get(0).ref();
    SessionMutation.Builder byId = SessionMutation.builder(listed).profile(null);

    SessionPlan plan = control.plan(verb, byId.build());

    assertThat(control.mutate(verb, byId.expecting(plan).build()).ref()).isEqualTo(listed);
    assertThat(home.live("default", SURFACE)).isEmpty();
    assertThat(resetFails(control, SessionMutation.builder(listed), Reason.NOT_FOUND, Effect.NONE))
        .hasMessageContaining(listed.id() + " has ended (" + verb.wireName() + ")");
  }

  @Test
  void anIdNeverEndsAnotherBindingOfItsSurface() throws Exception {
    SessionRef earlier = FakeHome.allRows(control).get(0).ref();
    home.end(binding, "idle");
    Saved later = home.start("default", SURFACE);

    resetFails(control, SessionMutation.builder(earlier), Reason.NOT_FOUND, Effect.NONE);

    assertThat(daemon.requests).isEmpty();
    assertThat(home.live("default", SURFACE)).contains(later);
  }

  @Test
  void anIdIsLookedForInItsProfile() throws Exception {
    home.start("coder", SURFACE);
    SessionRef listed =
        control.list(SessionQuery.builder().profile("coder").build()).sessions().get(0).ref();

    assertThat(
            resetFails(
                control,
                SessionMutation.builder(listed).profile(null),
                Reason.NOT_FOUND,
                Effect.NONE))
        .hasMessageContaining("in profile 'default'");
    control.reset(listed);

    assertThat(home.live("coder", SURFACE)).isEmpty();
    assertThat(home.live("default", SURFACE)).contains(binding);
  }

  @Test
  void theSameSurfaceInAnotherProfileIsLeftAlone() throws Exception {
    home.start("coder", SURFACE);

    SessionMutationOutcome outcome =
        control.mutate(SessionVerb.RESET, on(SURFACE).profile("coder").build());

    assertThat(outcome.ref().profile()).contains("coder");
    assertThat(home.live("coder", SURFACE)).isEmpty();
    assertThat(home.live("default", SURFACE)).contains(binding);
    resetFails(control, on(SURFACE).profile("coder"), Reason.NOT_FOUND, Effect.NONE);
  }

  @Test
  void anEndingInAnotherProfileIsNoProof() throws Exception {
    home.start("coder", SURFACE);
    daemon.behaviour =
        call -> {
          home.end(binding, "reset");
          call.reply(binding.reply("reset"));
        };

    resetFails(control, on(SURFACE).profile("coder"), Reason.NOT_VERIFIED, Effect.UNKNOWN);
  }

  @Test
  void aSurfaceWithNoLiveBindingIsNotFoundAndNothingIsSent() throws Exception {
    home.end(binding, "idle");

    assertThat(resetFails(control, on(SURFACE), Reason.NOT_FOUND, Effect.NONE))
        .hasMessageContainingAll("no live binding on 'loopback|dm|a||'", "profile 'default'");
    assertThat(daemon.requests).isEmpty();
  }

  @Test
  void anIdOrAPlanOfAnEarlierBindingDoesNotEndItsSuccessor() throws Exception {
    SessionPlan plan = control.plan(SessionVerb.RESET, on(SURFACE).build());
    String id = plan.row().orElseThrow().ref().id();
    home.end(binding, "idle");
    home.start("default", SURFACE);

    resetFails(control, on(SURFACE).expecting(plan), Reason.STALE, Effect.NONE);
    assertThat(resetFails(control, on(SURFACE).session(id), Reason.NOT_FOUND, Effect.NONE))
        .hasMessageContaining("not " + id);
    assertThat(daemon.requests).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "loopback|dm|a|||",
        "loopback|dm|a|||x",
        "loopback",
        "|dm|a",
        "loopback||a",
        "agent:main:loopback:dm:a",
        "loopback|dm|a||\u00a0",
        "\uFEFFloopback|dm|a"
      })
  void aKeyThatTheOrchestratorWouldRefuseOrShortenIsABadArgument(String surface) {
    assertThat(resetFails(control, on(surface), Reason.BAD_ARGUMENT, Effect.NONE))
        .hasMessageContaining("platform|kind|chat_id|thread_id|participant_id");
    assertThat(daemon.requests).isEmpty();
  }

  @Test
  void settingsThatCouldNotBeHonouredAreBadArguments() {
    for (SessionMutation.Builder mutation :
        List.of(
            on(SURFACE).profile(".."),
            on(SURFACE).profile(".trash"),
            on(SURFACE).profile("--root"),
            on(SURFACE).profile(""),
            on(SURFACE).title("title"),
            on(SURFACE).cwd(home.root),
            on(SURFACE).baseUrl(URI.create("http://127.0.0.1:1")))) {
      resetFails(control, mutation, Reason.BAD_ARGUMENT, Effect.NONE);
    }
    assertThat(daemon.requests).isEmpty();
  }

  @Test
  void aSocketThatAcceptsAndNeverAnswersTimesOutAfterOneRequest() {
    daemon.behaviour = FakeDaemon.Call::hang;
    Instant start = Instant.now();

    SessionControlException error =
        resetFails(
            control, on(SURFACE).timeout(Duration.ofSeconds(1)), Reason.TIMED_OUT, Effect.UNKNOWN);

    assertThat(Duration.between(start, Instant.now())).isLessThan(Duration.ofSeconds(7));
    assertThat(error.ran()).contains("sessions.reset on loopback|dm|a|| in profile default [live]");
    assertThat(daemon.requests).hasSize(1);
  }

  @Test
  void anInterruptEndsTheWaitAndIsKept() {
    Thread caller = Thread.currentThread();
    daemon.behaviour =
        call -> {
          caller.interrupt();
          call.hang();
        };

    resetFails(control, on(SURFACE), Reason.CANCELLED, Effect.UNKNOWN);

    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void closingTheControlEndsTheWait() {
    daemon.behaviour =
        call -> {
          control.close();
          call.hang();
        };

    resetFails(control, on(SURFACE), Reason.CANCELLED, Effect.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          {"ok":false,"error":"no live conversation on it"}; NOT_FOUND;    NONE
          {"ok":false,"error":"unknown profile"};            NOT_FOUND;    NONE
          {"ok":false,"error":"unknown operator op"};        DOOR_FAILED;  NONE
          {"ok":false,"error":"disk is full"};               DOOR_FAILED;  UNKNOWN
          {"ok":true};                                       NOT_VERIFIED; NONE
          {"ok":"true"};                                     DOOR_FAILED;  UNKNOWN
          <html>;                                            DOOR_FAILED;  UNKNOWN
          """)
  void aReplyWithNoChangeIsAFailure(String reply, Reason reason, Effect effect) {
    daemon.behaviour = call -> call.reply(reply);

    resetFails(control, on(SURFACE), reason, effect);

    assertThat(daemon.requests).hasSize(1);
  }

  @Test
  void aLockSavedWithAByteOrderMarkAndCarriageReturnsStillNamesTheDaemon() throws IOException {
    Files.writeString(home.lock(), "\uFEFF" + Files.readString(home.lock()).replace("\n", "\r\n"));

    assertThat(control.mutate(SessionVerb.RESET, on(SURFACE).build()).ran()).endsWith("[live]");
  }

  @ParameterizedTest
  @EnumSource(names = {"ARCHIVE", "UNARCHIVE", "DELETE", "RENAME"})
  void theOtherVerbsAreRefusedInFavourOfTheWorker(SessionVerb verb) {
    SessionMutation mutation = SessionMutation.of(FakeHome.allRows(control).get(0).ref());

    assertThat(
            catchThrowableOfType(
                SessionControlException.class, () -> control.mutate(verb, mutation)))
        .returns(Reason.NO_DOOR, SessionControlException::reason)
        .hasMessageContaining("worker");
    assertThat(daemon.requests).isEmpty();
  }

  @Test
  void aRunningDaemonNeedsNoProgramButAnEndedBindingHasNoVerb() {
    HarnessInfo info = FakeHome.info(control);
    SessionRow row = FakeHome.allRows(control).get(0);

    assertThat(info.store()).contains(home.root.toString());
    assertThat(info.availability(SessionVerb.RESET, row)).isEqualTo(Availability.available());
    assertThat(info.availability(SessionVerb.RESET, row.toBuilder().archived(true).build()))
        .isEqualTo(Availability.unavailable("This binding has ended."));
  }
}
