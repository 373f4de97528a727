package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrokIT {
  private RealGrok grok;
  private SessionControl control;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    grok = new RealGrok(folder);
    control = grok.open();
  }

  @AfterEach
  void stop() {
    control.close();
    grok.close();
  }

  @Test
  void aRewoundSessionIsListedResumedAndRead() throws Exception {
    String id = grok.start();
    grok.prompt(id, "first 日本");
    grok.prompt(id, "regretted");
    grok.call(
        "_x.ai/rewind/execute",
        Map.of(
            "sessionId", id, "targetPromptIndex", 1, "force", true, "mode", "conversation_only"));
    SessionRef ref = grok.finish(id, "a title");

    String resume = control.resumeCommand(ref).toShellLine();
    grok.lab.run(Path.of("/bin/sh"), "-c", "cd / && " + resume + " -p second").succeeded();

    assertThat(control.transcript(ref, null, 20).messages())
        .map(TranscriptMessage::text)
        .containsExactly("ok", "second", "ok", "first 日本");
    JsonNode own = grok.call("_x.ai/session/list", Map.of()).at("/result/sessions/0");
    assertThat(control.list(SessionQuery.builder().harnesses(HarnessId.GROK).build()).sessions())
        .containsExactly(
            SessionRow.builder(ref, millis(own.path("lastActiveAt")))
                .title(own.path("title").asText())
                .cwd(own.path("cwd").asText())
                .createdAt(millis(own.path("createdAt")))
                .model("mock")
                .pinned(false)
                .build());
    assertThat(control.harnesses())
        .filteredOn(info -> info.id().equals(HarnessId.GROK))
        .map(HarnessInfo::version)
        .containsExactly(Optional.of(RealGrok.VERSION));
  }

  @Test
  void neitherDoorTakesAForkOrASessionPastItsRetentionAlong() throws Exception {
    SessionRef target = grok.create("target");
    String cwd = grok.lab.project.toString();
    JsonNode forked =
        grok.call(
            "_x.ai/session/fork",
            Map.of("sourceSessionId", target.id(), "sourceCwd", cwd, "newCwd", cwd));
    SessionRef fork = SessionRef.of(HarnessId.GROK, forked.path("newSessionId").asText());
    grok.age(fork);
    String untouched = grok.fingerprint(fork);

    control.rename(target, "x".repeat(100));
    control.delete(target);

    assertThat(grok.fingerprint(fork)).isEqualTo(untouched);
    assertThat(control.find(fork).orElseThrow().parent()).isEmpty();
  }

  @Test
  void aResumeCountsTheSessionsThatGrokThenRemoves() throws Exception {
    List<SessionRef> refs =
        Stream.of("resumed", "old", "old too", "touched").map(grok::create).toList();
    for (SessionRef ref : refs) {
      grok.age(ref);
    }
    Files.setLastModifiedTime(
        grok.folder(refs.get(3)).resolve("updates.jsonl"), FileTime.from(Instant.now()));

    ResumeCommand resume = control.resumeCommand(refs.get(0));
    grok.startUsing(refs.get(0));
    Lab.await(
        "the sweep", () -> refs.subList(1, 3).stream().map(grok::folder).noneMatch(Files::exists));

    assertThat(refs)
        .filteredOn(ref -> Files.exists(grok.folder(ref)))
        .containsExactly(refs.get(0), refs.get(3));
    assertThat(Lab.messages(resume.notices(), Notice.WILL_EXPIRE))
        .singleElement()
        .asString()
        .contains("remove 2 conversations", "cleanup_ttl_days");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1"})
  void aPinShowsFromEitherDashboard(String workspaceDashboard) throws Exception {
    grok.lab.environment.put("GROK_WORKSPACE_DASHBOARD", workspaceDashboard);
    SessionRef ref = grok.create("kept");
    assertThat(control.find(ref).orElseThrow().pinned()).contains(false);

    grok.pin(ref);

    Lab.await("the pin", () -> control.find(ref).orElseThrow().pinned().orElseThrow());
    assertThat(Files.exists(grok.home.resolve("dashboard/workspace.db")))
        .isEqualTo(workspaceDashboard.equals("1"));
  }

  @Test
  void aDeleteNamesEachFileThatStillHoldsWhatWasSaid() throws Exception {
    SessionRef ref = SessionRef.of(HarnessId.GROK, UUID.randomUUID().toString());
    grok.lab
        .run(grok.program, "--session-id", ref.id(), "--always-approve", "-p", "SPAWN a walrus")
        .succeeded();

    List<String> named = Lab.messages(control.delete(ref).notices(), Notice.COPY_REMAINS);

    List<Path> left =
        LiveFolder.filesHolding(grok.home.resolve("sessions"), "walrus", "child task");
    assertThat(left).anyMatch(file -> file.endsWith("updates.jsonl"));
    assertThat(left)
        .allSatisfy(
            file ->
                assertThat(named)
                    .anyMatch(
                        text ->
                            text.contains(file.toString().replaceFirst("-wal$", "") + ".")
                                || text.contains(file.getParent() + ".")));
  }

  @Test
  void aFolderThatLostItsSummaryIsNamedAndNotCalledAbsent() throws Exception {
    SessionRef ref = grok.create("half deleted");
    Files.delete(grok.folder(ref).resolve("summary.json"));

    assertThat(Lab.failure(Reason.NO_DOOR, Effect.NONE, () -> control.delete(ref)))
        .hasMessageContaining(grok.folder(ref).toString());

    grok.lab.run(grok.program, "sessions", "delete", ref.id()).succeeded();
    assertThat(grok.folder(ref).resolve("updates.jsonl")).as("after Grok's own delete").exists();
  }

  private static Instant millis(JsonNode time) {
    return Instant.ofEpochMilli(Instant.parse(time.asText()).toEpochMilli());
  }
}
