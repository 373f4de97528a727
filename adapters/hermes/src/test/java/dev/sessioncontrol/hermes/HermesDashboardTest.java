package dev.sessioncontrol.hermes;

import static dev.sessioncontrol.hermes.FakeHermes.failure;
import static dev.sessioncontrol.hermes.FakeHermes.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Archive and unarchive. */
class HermesDashboardTest extends OnFakeHermes {
  @BeforeEach
  void addConversations() {
    database.addChainAndBranch();
  }

  @Test
  void aChainIsArchivedWholeAndItsBranchIsNot() {
    SessionMutationOutcome outcome = control.archive(ref("C"));

    assertThat(outcome.ran())
        .isEqualTo(
            "PATCH "
                + hermes.dashboard.url()
                + "/api/sessions/C {\"archived\":true,\"profile\":\"default\"}");
    assertThat(outcome.proof())
        .isEqualTo(
            Proof.of(
                Proof.Source.HARNESS,
                "session A archived, session B archived, session C archived"));
    assertThat(listed(SessionQuery.builder())).containsExactly("branch");
    assertThat(hermes.dashboard.requests)
        .allMatch(request -> request.matches(".*profile.{1,3}default.*"));
  }

  @Test
  void aBranchThatTakesItsSourceAlongSaysSo() {
    assertThat(control.plan(SessionVerb.ARCHIVE, SessionMutation.of(ref("branch"))).affected())
        .extracting(SessionRow::ref)
        .containsExactly(ref("C"));
    assertThat(control.archive(ref("branch")).affected()).containsExactly(ref("C"));
    assertThat(listed(SessionQuery.builder())).isEmpty();

    assertThat(control.unarchive(ref("C")).changed()).isTrue();
    assertThat(listed(SessionQuery.builder())).containsExactly("C");
  }

  @Test
  void theProofComesFromTheDashboardsStoreNotTheLocalOne(@TempDir Path elsewhere)
      throws IOException {
    FakeDatabase theirs = new FakeDatabase(elsewhere).add("theirs", 100);
    try (FakeDashboard other = new FakeDashboard(theirs)) {
      Credentials token = Credentials.bearer(FakeDashboard.TOKEN);
      assertThat(
              archive(
                      SessionMutation.builder(ref("theirs"))
                          .baseUrl(other.url())
                          .credentials(token))
                  .changed())
          .isTrue();
      failure(
          Reason.NOT_FOUND,
          Effect.NONE,
          () -> archive(SessionMutation.builder(ref("C")).baseUrl(other.url()).credentials(token)));
    }
  }

  @Test
  void withNoDashboardThereIsNoDoor() {
    try (SessionControl plain = hermes.control().build()) {
      assertThat(failure(Reason.NO_DOOR, Effect.NONE, () -> plain.archive(ref("C"))))
          .contains("baseUrl", "bulk filter");
      failure(Reason.NO_DOOR, Effect.NONE, () -> plain.unarchive(ref("C")));
    }
  }

  @Test
  void aDashboardThatIsDownIsUnreachable() {
    hermes.dashboard.close();

    failure(Reason.UNREACHABLE, Effect.NONE, () -> control.archive(ref("C")));
  }

  @Test
  void aWrongTokenIsUnauthorizedAndIsNotRepeated() {
    assertThat(
            failure(
                Reason.UNAUTHORIZED,
                Effect.NONE,
                () ->
                    archive(
                        SessionMutation.builder(ref("C"))
                            .credentials(Credentials.bearer("mistaken")))))
        .contains("HERMES_DASHBOARD_SESSION_TOKEN")
        .doesNotContain("mistaken");
  }

  @Test
  void theDashboardsOwnVariableServesAsTheToken() {
    hermes.environment.put("HERMES_DASHBOARD_SESSION_TOKEN", FakeDashboard.TOKEN);

    try (SessionControl plain =
        hermes.control().endpoint(HarnessId.HERMES, hermes.dashboard.url()).build()) {
      assertThat(plain.archive(ref("C")).changed()).isTrue();
    }
  }

  @Test
  void theVariableIsNotSentToAnotherOriginThanTheConfiguredOne() throws IOException {
    hermes.environment.put("HERMES_DASHBOARD_SESSION_TOKEN", FakeDashboard.TOKEN);

    try (FakeDashboard other = new FakeDashboard(database);
        SessionControl configured =
            hermes.control().endpoint(HarnessId.HERMES, hermes.dashboard.url()).build();
        SessionControl plain = hermes.control().build()) {
      SessionMutation there = SessionMutation.builder(ref("C")).baseUrl(other.url()).build();

      failure(
          Reason.UNAUTHORIZED, Effect.NONE, () -> configured.mutate(SessionVerb.ARCHIVE, there));
      assertThat(plain.mutate(SessionVerb.ARCHIVE, there).changed()).isTrue();
    }
  }

  @Test
  void theVersionThatCountsIsTheDashboards() {
    hermes.dashboard.version = "9.0.0";

    assertThat(control.archive(ref("C")).notices())
        .singleElement()
        .asString()
        .contains(Notice.UNTESTED_VERSION, "9.0.0");

    hermes.environment.remove("PATH");
    try (SessionControl withoutProgram = hermes.open()) {
      assertThat(withoutProgram.harnesses().get(0).version()).contains("9.0.0");
    }
  }

  @Test
  @Timeout(20)
  void aSocketThatNeverAnswersTimesOut() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      URI url = URI.create("http://127.0.0.1:" + silent.getLocalPort());

      failure(
          Reason.TIMED_OUT,
          Effect.NONE,
          () ->
              archive(
                  SessionMutation.builder(ref("C")).baseUrl(url).timeout(Duration.ofMillis(300))));
    }
  }

  @ParameterizedTest
  @CsvSource({"200, <html>", "200, {}", "404, {\"detail\":\"Not Found\"}"})
  void anotherServerIsNeitherASuccessNorAnAbsence(int status, String body) {
    hermes.dashboard.interceptor = method -> Optional.of(new FakeDashboard.Reply(status, body));

    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.archive(ref("C"))))
        .contains("baseUrl");
  }

  @Test
  void aLostReplyIsSettledByReadingBackAndNotByARetry() {
    hermes.dashboard.dropsReplies = true;

    assertThat(control.archive(ref("C")).warnings())
        .singleElement()
        .asString()
        .contains("No proper answer");
    assertThat(hermes.dashboard.requests)
        .filteredOn(request -> request.startsWith("PATCH"))
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"500, DOOR_FAILED, NONE", "504, UNREACHABLE, UNKNOWN"})
  void aFailedChangeHasItsTrueEffect(int status, Reason reason, Effect effect) {
    hermes.dashboard.interceptor =
        method ->
            Optional.of(new FakeDashboard.Reply(status, "Error"))
                .filter(reply -> method.equals("PATCH"));

    assertThat(failure(reason, effect, () -> control.archive(ref("C"))))
        .contains("answered " + status);
  }

  private SessionMutationOutcome archive(SessionMutation.Builder mutation) {
    return control.mutate(SessionVerb.ARCHIVE, mutation.build());
  }
}
