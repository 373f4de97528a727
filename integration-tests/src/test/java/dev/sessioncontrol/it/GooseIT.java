package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GooseIT {
  private RealGoose goose;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    goose = new RealGoose(folder);
  }

  @AfterEach
  void stop() {
    goose.close();
  }

  @Test
  void aSessionIsListedResumedAndRead() throws Exception {
    SessionRef ref = goose.create("first 日本");
    goose.create("newer");
    try (SessionControl control = goose.open()) {
      String resume = control.resumeCommand(ref).toShellLine();
      goose.lab.run(Path.of("/bin/sh"), "-c", "cd / && echo second | (" + resume + ")").succeeded();

      assertThat(control.transcript(ref, null, 20).messages())
          .map(TranscriptMessage::text)
          .containsExactly("ok", "second", "ok", "hello");
      JsonNode own = goose.ownRow("id", ref.id()).orElseThrow();
      assertThat(control.list(SessionQuery.builder().harnesses(HarnessId.GOOSE).build()).sessions())
          .hasSize(2)
          .contains(
              SessionRow.builder(ref, Instant.parse(own.path("updated_at").asText()))
                  .title("first 日本")
                  .cwd(goose.lab.project.toString())
                  .createdAt(Instant.parse(own.path("created_at").asText()))
                  .model("mock")
                  .build());
      assertThat(control.harnesses())
          .filteredOn(info -> info.id().equals(HarnessId.GOOSE))
          .map(HarnessInfo::version)
          .containsExactly(Optional.of(RealGoose.VERSION));
    }
  }

  @Test
  void aPlanDoesNotDeleteTheSessionThatInheritedItsId() throws Exception {
    SessionRef ref = goose.create("first");
    Lab.sql(goose.database, "UPDATE sessions SET created_at = datetime(created_at, '-1 minute')");
    try (SessionControl control = goose.open()) {
      SessionPlan plan = control.plan(SessionVerb.DELETE, SessionMutation.builder(ref).build());
      control.delete(ref);
      SessionRef heir = goose.create("second");

      Lab.failure(
          Reason.STALE,
          Effect.NONE,
          () ->
              control.mutate(
                  SessionVerb.DELETE, SessionMutation.builder(heir).expecting(plan).build()));
      assertThat(goose.stored(heir)).isEqualTo(HarnessFixture.Stored.ACTIVE);
    }
  }

  @Test
  void aTurnInTheSecondOfThePlanSparesTheSessionAndItsLogsAreNamed() throws Exception {
    SessionRef ref = goose.create("first");
    String second = Lab.sql(goose.database, "SELECT updated_at FROM sessions").get(0);

    try (SessionControl control = goose.open()) {
      SessionPlan plan = control.plan(SessionVerb.DELETE, SessionMutation.of(ref));
      goose.addTurn(ref, "remember the marmalade", "noted");
      Lab.sql(goose.database, "UPDATE sessions SET updated_at = ?", second);

      Lab.failure(
          Reason.STALE,
          Effect.NONE,
          () ->
              control.mutate(
                  SessionVerb.DELETE, SessionMutation.builder(ref).expecting(plan).build()));

      Path logs = goose.lab.home.resolve(".local/state/goose/logs");
      assertThat(control.delete(ref).notices())
          .anySatisfy(
              notice ->
                  assertThat(notice.toString()).contains(Notice.COPY_REMAINS, logs.toString()));
      assertThat(logs.resolve("llm_request.0.jsonl")).content().contains("marmalade");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"GOOSE_PATH_ROOT", "XDG_DATA_HOME"})
  void theResumeLineWorksInAShellWithoutTheVariable(String variable) throws Exception {
    goose.lab.environment.put(variable, goose.lab.home.resolve("other").toString());
    SessionRef ref = goose.create("first");

    try (SessionControl control = goose.open()) {
      goose.lab.environment.remove(variable);
      String resume = control.resumeCommand(ref).toShellLine();
      goose.lab.run(Path.of("/bin/sh"), "-c", "echo second | (" + resume + ")").succeeded();

      assertThat(control.transcript(ref).messages())
          .map(TranscriptMessage::text)
          .contains("second");
    }
  }

  @ParameterizedTest
  @CsvSource({"GOOSE_PATH_ROOT, other", "XDG_DATA_HOME, other/goose"})
  void aConfiguredHomeIsChangedWithNoProviderAndTheUsualOneIsNot(String variable, String home)
      throws Exception {
    SessionRef usual = goose.create("usual");
    String untouched = goose.fingerprint(usual);
    goose.lab.environment.put(variable, goose.lab.home.resolve("other").toString());
    SessionRef other = goose.create("other");
    goose.lab.environment.keySet().removeAll(List.of(variable, "GOOSE_PROVIDER", "OPENAI_API_KEY"));

    try (SessionControl control =
        goose.lab.control().home(HarnessId.GOOSE, goose.lab.home.resolve(home)).build()) {
      assertThat(control.delete(other).ran()).contains(variable + "=");
    }
    assertThat(goose.fingerprint(usual)).isEqualTo(untouched);
  }
}
