package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.FakeOpenClaw.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Gateways that are down, deaf, old or somebody else's. */
class GatewayTest extends OpenClawTestBase {
  private SessionRef target;

  @BeforeEach
  void addTarget() {
    target = state.add("agent:main:target", "target");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGatewayThatIsDownIsUnreachable(boolean throughGateway) {
    SessionControl control = openClaw.control(throughGateway);
    gateway.close();

    assertThat(failure(Reason.UNREACHABLE, Effect.NONE, () -> control.archive(target)))
        .contains(gateway.url().toString(), "openclaw gateway");
  }

  @Test
  void whatNeedsNoChangeNeedsNoGateway() {
    gateway.close();

    assertThat(openClaw.control().unarchive(target).changed()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWrongTokenIsUnauthorizedAndIsNotRepeated(boolean throughGateway) {
    SessionControl control = openClaw.control(throughGateway);
    SessionMutation mutation =
        SessionMutation.builder(target).credentials(Credentials.bearer("wr0ng-token")).build();

    assertThat(
            failure(
                Reason.UNAUTHORIZED,
                Effect.NONE,
                () -> control.mutate(SessionVerb.DELETE, mutation)))
        .doesNotContain("wr0ng-token");
    assertThat(gateway.logins).hasSize(1);
  }

  @Test
  @Timeout(10)
  void aSocketThatAcceptsAndNeverAnswersTimesOut() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      SessionMutation mutation =
          SessionMutation.builder(target)
              .baseUrl(URI.create("http://127.0.0.1:" + silent.getLocalPort()))
              .timeout(Duration.ofMillis(500))
              .build();

      failure(
          Reason.TIMED_OUT,
          Effect.NONE,
          () -> openClaw.control().mutate(SessionVerb.DELETE, mutation));
    }
  }

  @Test
  void anInterruptAfterTheRequestLeftIsOfUnknownEffect() {
    Thread caller = Thread.currentThread();
    gateway.fault = DoorFault.HANGS;
    gateway.beforeChange = Executors.callable(caller::interrupt);

    failure(Reason.CANCELLED, Effect.UNKNOWN, () -> openClaw.control().delete(target));

    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void oneSocketServesEveryCallAndEndsWithTheControl() throws InterruptedException {
    SessionControl control = openClaw.control();
    control.archive(target);
    control.delete(target);
    control.close();

    assertThat(gateway.logins).hasSize(1);
    assertThat(gateway.socketEnded.await(10, TimeUnit.SECONDS)).isTrue();
  }

  @Test
  void aLostReplyIsSettledOnANewSocketAndNeverSentAgain() {
    gateway.fault = DoorFault.LOSES_REPLY;

    assertThat(openClaw.control(true).reset(target).warnings())
        .singleElement()
        .asString()
        .contains("No proper answer");
    assertThat(gateway.changes).hasSize(1);
    assertThat(gateway.logins).hasSize(2);
  }

  @Test
  void theGatewayOfAnotherFolderIsSentNothingThoughItsIdsAreTheSame() throws IOException {
    StateFolder copy = new StateFolder(home.resolve("backup"));
    copy.add(target.id(), state.entry(target.id()).orElseThrow());
    SessionControl control =
        openClaw.open(openClaw.builder(false).home(HarnessId.OPENCLAW, copy.path));

    assertThat(failure(Reason.UNREACHABLE, Effect.NONE, () -> control.delete(target)))
        .contains(state.path.toString(), copy.path.toString());
    failure(
        Reason.UNREACHABLE,
        Effect.NONE,
        () -> control.mutate(SessionVerb.NEW, SessionMutation.builder(HarnessId.OPENCLAW).build()));
    assertThat(gateway.changes).isEmpty();

    gateway.servedFolder = Links.create(home.resolve("link"), copy.path);
    copy.add(target.id(), "another conversation");
    SessionControl later =
        openClaw.open(openClaw.builder(false).home(HarnessId.OPENCLAW, copy.path));
    failure(Reason.STALE, Effect.NONE, () -> later.delete(target));
    assertThat(gateway.changes).isEmpty();
  }

  @Test
  void aMethodThatIsNotListedIsTooOld() {
    gateway.methods.remove("sessions.delete");
    SessionControl control = openClaw.control();

    assertThat(failure(Reason.TOO_OLD, Effect.NONE, () -> control.delete(target)))
        .contains("2026.9.6", "sessions.delete");
    assertThat(control.archive(target).changed()).isTrue();
    HarnessInfo info = probe(control);
    assertThat(info.version()).contains("2026.9.6");
    assertThat(info.availability(SessionVerb.DELETE).toString()).contains("sessions.delete");
    assertThat(info.availability(SessionVerb.ARCHIVE).isAvailable()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026.7.1", "2026.7.1-2", "2026.2.9"})
  void anOldReleaseIsTooOldThoughItListsTheMethods(String version) {
    gateway.version = version;

    assertThat(failure(Reason.TOO_OLD, Effect.NONE, () -> openClaw.control().archive(target)))
        .contains(version);
    assertThat(gateway.changes).isEmpty();
  }

  @Test
  void aParameterThatIsNotKnownIsTooOld() {
    gateway.beforeChange =
        () -> {
          throw new FakeSessions.Refused(
              "invalid params: unexpected property 'expectedSessionId'", "{}");
        };

    assertThat(failure(Reason.TOO_OLD, Effect.NONE, () -> openClaw.control().reset(target)))
        .contains("2026.9.6");
  }

  @Test
  void withoutAStateFolderNoPortIsTried() {
    SessionControl control =
        openClaw.open(openClaw.builder(false).home(HarnessId.OPENCLAW, home.resolve("none")));

    failure(
        Reason.NOT_INSTALLED,
        Effect.NONE,
        () -> control.mutate(SessionVerb.NEW, SessionMutation.builder(HarnessId.OPENCLAW).build()));
    assertThat(probe(control).availability(SessionVerb.DELETE).toString())
        .contains("no state folder");
    assertThat(gateway.logins).isEmpty();
  }

  private static HarnessInfo probe(SessionControl control) {
    return control.harnesses().stream()
        .filter(info -> info.id().equals(HarnessId.OPENCLAW))
        .findFirst()
        .orElseThrow();
  }
}
