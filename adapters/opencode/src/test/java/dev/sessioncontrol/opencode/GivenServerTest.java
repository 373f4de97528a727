package dev.sessioncontrol.opencode;

import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.opencode.FakeOpenCode.Answer;
import dev.sessioncontrol.support.fixtures.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GivenServerTest {
  @AutoClose private final FakeOpenCode server;
  @AutoClose private final SessionControl control;
  private final SessionRef session;
  private final Path home;

  GivenServerTest(@TempDir Path home) throws IOException {
    this.home = home;
    server = new FakeOpenCode(home);
    control = server.builder().build();
    session = server.create("hello");
  }

  @Test
  void anUnarchiveThatIsAnsweredWith200AndIgnoredIsNotVerified() {
    control.archive(session);
    server.override =
        request ->
            request.startsWith("PATCH")
                ? Answer.json(200, server.sessions.get(session.id()))
                : null;

    failure(Reason.NOT_VERIFIED, Effect.NONE, () -> control.unarchive(session));
  }

  @Test
  void htmlForEverythingIsAFailureAndNeverADelete() {
    server.override = request -> Answer.WEB_APP;

    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(session)))
        .hasMessageContaining("200 with text/html");
    failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.find(session));
    assertThat(control.list(SessionQuery.builder().build()).problems()).hasSize(1);
  }

  @Test
  void htmlForTheChangeAloneIsAFailureToo() {
    server.override = request -> request.startsWith("DELETE") ? Answer.WEB_APP : null;

    failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(session));
  }

  @Test
  void onlyOpenCodesOwn404ProvesThatASessionIsGone() {
    AtomicBoolean sent = new AtomicBoolean();
    server.override =
        request -> {
          sent.compareAndSet(false, request.startsWith("DELETE"));
          return !sent.get()
              ? null
              : request.startsWith("DELETE") ? Answer.json(200, "true") : Answer.json(404, "{}");
        };

    failure(Reason.NOT_VERIFIED, Effect.UNKNOWN, () -> control.delete(session));
  }

  @Test
  void anotherSessionInTheAnswerIsNotTheOneAskedFor() {
    SessionRef other = server.create("other");
    server.override = request -> Answer.json(200, server.sessions.get(other.id()));

    failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(session));
  }

  @Test
  void aProxysTimeoutLeavesTheEffectUnknown() {
    server.override =
        request -> request.startsWith("DELETE") ? new Answer(504, "text/plain", "timeout") : null;

    failure(Reason.DOOR_FAILED, Effect.UNKNOWN, () -> control.delete(session));
  }

  @Test
  void aServerThatIsDownIsUnreachable() {
    server.close();

    failure(Reason.UNREACHABLE, Effect.NONE, () -> control.delete(session));
    assertThat(FakeOpenCode.infoOn(control).availability(SessionVerb.DELETE).reason().orElseThrow())
        .contains("Cannot reach");
  }

  @Test
  void credentialsComeFromTheMutationTheBuilderOrTheEnvironment() {
    LocalSessionControl.Builder builder =
        server.builder().environment(Map.of("OPENCODE_SERVER_PASSWORD", "p"));
    try (SessionControl fromEnvironment = builder.build();
        SessionControl fromBuilder =
            builder.credentials(HarnessId.OPENCODE, Credentials.bearer("built")).build()) {
      fromEnvironment.find(session);
      fromBuilder.find(session);
      assertThat(
              fromBuilder
                  .mutate(
                      SessionVerb.ARCHIVE,
                      SessionMutation.builder(session)
                          .credentials(Credentials.bearer("own"))
                          .build())
                  .ran())
          .doesNotContain("own");
    }

    assertThat(server.authorizations.stream().distinct())
        .containsExactly("Basic b3BlbmNvZGU6cA==", "Bearer built", "Bearer own");
  }

  @Test
  void theEnvironmentsPasswordIsNotSentToAnotherServerThatAMutationNames() throws IOException {
    try (FakeOpenCode other = new FakeOpenCode(home);
        SessionControl withPassword =
            server.builder().environment(Map.of("OPENCODE_SERVER_PASSWORD", "p")).build()) {
      withPassword.mutate(
          SessionVerb.DELETE,
          SessionMutation.builder(other.create("other")).baseUrl(other.url("127.0.0.1")).build());

      assertThat(other.authorizations).containsOnly("null");
    }
  }

  @Test
  void anOlderServerIsNotAskedForRoutesThatItMayLack() {
    List<String> requests = new CopyOnWriteArrayList<>();
    server.override =
        request -> {
          requests.add(request);
          return request.endsWith("/health") ? Answer.json(200, "{\"version\":\"1.2.0\"}") : null;
        };

    assertThat(control.delete(session).changed()).isTrue();
    assertThat(requests).noneMatch(request -> request.contains("/api/"));
  }

  @Test
  void anUpgradedDatabaseCountsOnlyIfItIsTheOneThatTheServerShows() throws IOException {
    Path database =
        Files.createDirectories(home.resolve(".local/share/opencode")).resolve("opencode.db");
    Sql.run(database, "CREATE TABLE session AS SELECT 'ses_other' AS id");
    Sql.run(database, "CREATE TABLE session_v2 (id)");
    assertThat(control.archive(session).changed()).isTrue();

    Sql.run(database, "INSERT INTO session VALUES (?)", session.id());
    assertThat(failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.delete(session)))
        .hasMessageContaining("session_v2");
  }

  @Test
  void anUnfinishedMessageThatTheServerDoesNotRunWarns() {
    server.addMessage(session, "assistant", "");

    assertThat(control.delete(session).warnings())
        .singleElement()
        .asString()
        .contains("no way to tell");
  }

  @Test
  void newRefusesASessionAndAFolderThatIsNotThere(@TempDir Path folder) {
    failure(
        Reason.BAD_ARGUMENT,
        Effect.NONE,
        () -> control.mutate(SessionVerb.NEW, SessionMutation.of(session)));
    assertThat(
            failure(
                Reason.BAD_ARGUMENT,
                Effect.NONE,
                () -> control.newSession(HarnessId.OPENCODE, folder.resolve("absent"))))
        .hasMessageContaining("is not a folder");
  }
}
