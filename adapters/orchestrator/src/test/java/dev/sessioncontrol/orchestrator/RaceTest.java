package dev.sessioncontrol.orchestrator;

import static dev.sessioncontrol.orchestrator.FakeHome.SURFACE;
import static dev.sessioncontrol.orchestrator.FakeHome.on;
import static dev.sessioncontrol.orchestrator.FakeHome.resetFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A surface lives on while it is being reset: bindings expire, and messages start new ones. */
class RaceTest {
  @TempDir Path folder;
  private FakeHome home;
  private FakeDaemon daemon;
  private SessionControl control;
  private Saved observed;

  static Stream<Arguments> layoutsWithAndWithoutAReply() {
    return Stream.of(Layout.values())
        .flatMap(layout -> Stream.of(Arguments.of(layout, true), Arguments.of(layout, false)));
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
  @MethodSource("layoutsWithAndWithoutAReply")
  void aNewerLiveBindingIsNoFailure(Layout layout, boolean replies) throws Exception {
    start(
        layout,
        call -> {
          String reply = call.apply();
          home.start("default", SURFACE);
          call.send(replies ? reply + "\n" : "");
        });
    SessionRef ref = FakeHome.allRows(control).get(0).ref();

    SessionMutationOutcome outcome = control.mutate(SessionVerb.RESET, on(SURFACE).build());

    assertThat(outcome.ref()).isEqualTo(ref);
    assertThat(outcome.changed()).isTrue();
    assertThat(outcome.proof().evidence()).contains("binding ended");
    assertThat(outcome.warnings().toString().contains("No proper answer")).isEqualTo(!replies);
    assertThat(outcome.warnings().toString().contains("no longer says why"))
        .isEqualTo(!replies && layout == Layout.ROUTING_TABLE);
    assertThat(home.live("default", SURFACE)).isPresent();
    assertThat(daemon.requests).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("layoutsWithAndWithoutAReply")
  void endingANewerBindingIsNoSuccess(Layout layout, boolean replies) throws Exception {
    start(
        layout,
        call -> {
          // As by a /reset in the chat, so the observed binding looks just as if the call had ended
          // it.
          home.end(observed, "reset");
          home.start("default", SURFACE);
          String reply = call.apply();
          call.send(replies ? reply + "\n" : "");
        });

    assertThat(
            resetFails(
                control,
                on(SURFACE),
                replies ? Reason.NOT_VERIFIED : Reason.DOOR_FAILED,
                Effect.PARTIAL))
        .hasMessageContaining("met a newer conversation");
  }

  @ParameterizedTest
  @EnumSource
  void aBindingThatExpiredFirstWasNotChangedByTheCall(Layout layout) throws Exception {
    start(
        layout,
        call -> {
          home.end(observed, "idle");
          call.reply(call.apply());
        });

    SessionMutationOutcome outcome = control.mutate(SessionVerb.RESET, on(SURFACE).build());

    assertThat(outcome.changed()).isFalse();
    assertThat(outcome.proof().evidence()).contains("ended (idle)");
  }

  @ParameterizedTest
  @EnumSource
  void anExpiryDoesNotSettleALostReply(Layout layout) throws Exception {
    start(layout, call -> home.end(observed, "idle"));

    assertThat(resetFails(control, on(SURFACE), Reason.DOOR_FAILED, Effect.PARTIAL))
        .hasMessageContaining("ended (idle)");
  }

  @ParameterizedTest
  @EnumSource
  void aBindingThatVanishedHasNotEnded(Layout layout) throws Exception {
    start(
        layout,
        call -> {
          layout.write(home.root, List.of());
          call.reply(observed.reply("reset"));
        });

    assertThat(resetFails(control, on(SURFACE), Reason.NOT_VERIFIED, Effect.PARTIAL))
        .hasMessageContaining("is gone");
  }

  /** The surface has an earlier reset in its history, which must prove and disprove nothing. */
  private void start(Layout layout, FakeDaemon.Behaviour behaviour) throws Exception {
    home = new FakeHome(folder, layout);
    home.end(home.start("default", SURFACE), "reset");
    observed = home.start("default", SURFACE);
    daemon = new FakeDaemon(home);
    daemon.behaviour = behaviour;
    control = home.control().build();
  }
}
