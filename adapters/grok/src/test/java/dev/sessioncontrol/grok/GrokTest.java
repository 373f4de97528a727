package dev.sessioncontrol.grok;

import static dev.sessioncontrol.grok.FakeGrok.answer;
import static dev.sessioncontrol.grok.FakeGrok.content;
import static dev.sessioncontrol.grok.FakeGrok.prompt;
import static dev.sessioncontrol.grok.FakeGrok.update;
import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrokTest {
  @AutoClose private FakeGrok grok;
  private SessionControl control;
  private SessionRef first;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    grok = new FakeGrok(folder);
    control = grok.open();
    first = grok.create("first");
  }

  @AfterEach
  void close() {
    control.close();
  }

  @Test
  void aRowPrefersTheLastActivityAndFallsBackOnTheSummary() throws IOException {
    SessionRef ref =
        grok.create(
            summary ->
                summary
                    .put("session_summary", "about")
                    .put("last_active_at", "2026-03-01T10:30:00Z")
                    .put("current_model_id", "m"));

    assertThat(control.find(ref))
        .contains(
            SessionRow.builder(ref, Instant.parse("2026-03-01T10:30:00Z"))
                .title("about")
                .cwd("/my work/a-b/日本")
                .createdAt(Instant.parse("2026-03-01T10:00:00.123Z"))
                .model("m")
                .pinned(false)
                .build());
    assertThat(control.resumeCommand(ref).cwd()).contains("/my work/a-b/日本");
  }

  @Test
  void aForkIsARootASubagentIsAChildAndAHiddenSessionIsNotListed() throws IOException {
    SessionRef fork =
        grok.create(s -> s.put("session_kind", "fork").put("parent_session_id", first.id()));
    SessionRef child =
        grok.create(
            s -> s.put("session_kind", "subagent_fork").put("parent_session_id", first.id()));
    grok.create(s -> s.put("hidden", true));
    grok.create(s -> s.put("session_kind", "subagent"));

    assertThat(list().sessions()).map(SessionRow::ref).containsExactlyInAnyOrder(first, fork);
    assertThat(control.list(SessionQuery.builder().children(true).build()).sessions())
        .map(SessionRow::ref)
        .containsExactlyInAnyOrder(first, fork, child);
    failure(Reason.NO_DOOR, Effect.NONE, () -> control.delete(child));
  }

  @Test
  void filesReadTheSameHoweverTheyWereSaved() throws IOException {
    SessionPage clean = list();
    Path summary = grok.folder(first).resolve("summary.json");
    Files.writeString(summary, "\uFEFF" + Files.readString(summary).replace("\n", "\r\n"));
    assertThat(list()).isEqualTo(clean);

    String log = prompt(0, "prompt") + answer("ok");
    for (byte[] saved :
        List.of(
            ("\uFEFF" + log).getBytes(UTF_8),
            log.replace("\n", "\r\n").getBytes(UTF_8),
            (log + answer("half").substring(0, 70)).getBytes(UTF_8),
            (log + update("tool_call", content("x".repeat(5_000_000)))).getBytes(UTF_8),
            (log + update("tool_call", content("ÿþ"))).getBytes(ISO_8859_1),
            log.replace("{\"timestamp\":5,\"params\":", "").replace("}\n", "\n").getBytes(UTF_8))) {
      Files.write(log(), saved);
      assertThat(texts(20)).containsExactly("ok", "prompt");
    }
    Files.delete(log());
    assertThat(texts(20)).isEmpty();
  }

  @Test
  void whatIsNoSessionIsNamedOrPassedOver() throws IOException {
    SessionRef empty = grok.create("empty");
    Files.writeString(grok.folder(empty).resolve("summary.json"), "");
    Files.createDirectory(grok.folder(grok.unknown()));
    Files.writeString(grok.folder(first).resolveSibling("prompt_history.jsonl"), first.id());
    Files.writeString(grok.sessions.resolve("session_search.sqlite"), "");
    boolean loops = Links.tryToCreate(grok.sessions.resolve("loop"), Path.of("loop"));

    assertThat(list().sessions()).map(SessionRow::ref).containsExactly(first);
    assertThat(list().problems())
        .map(SessionProblem::message)
        .hasSize(loops ? 2 : 1)
        .anyMatch(problem -> problem.contains(empty.id()))
        .filteredOn(problem -> problem.contains("loop"))
        .hasSize(loops ? 1 : 0);
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.delete(empty));
    assertThat(control.delete(first).warnings())
        .anyMatch(warning -> warning.contains("prompt_history.jsonl"));
  }

  @Test
  void theTranscriptLeavesOutWhatWasRewoundOrInjected() throws IOException {
    Files.writeString(
        log(),
        prompt(0, "one")
            + update("agent_thought_chunk", content("hm"))
            + answer("ok")
            + prompt(1, "dropped")
            + prompt(1, "its second part")
            + answer("dropped")
            + prompt(2, "dropped first")
            + update("rewind_marker", "\"target_prompt_index\":2")
            + prompt(2, "dropped later")
            + update("rewind_marker", "\"target_prompt_index\":1")
            + update(
                "user_message_chunk",
                content("reminder") + ",\"_meta\":{\"hideFromScrollback\":true}")
            + prompt(1, "two")
            + answer("done")
            + update("rewind_marker", "\"target_prompt_index\":2"));

    for (int limit : List.of(1, 2, 20)) {
      assertThat(texts(limit)).containsExactly("done", "two", "ok", "one");
    }
  }

  @Test
  void onlyARegisteredProcessThatStillRunsKeepsASessionInUse() throws IOException {
    grok.register(first, Instant.now());
    failure(Reason.IN_USE, Effect.NONE, () -> control.delete(first));

    grok.register(first, Instant.EPOCH);
    assertThat(control.delete(first).warnings()).anyMatch(warning -> warning.contains("cloud"));
  }

  @Test
  void aPlainFileThatIsNamedLikeASessionIsNoProblemAndStopsNoDelete() throws IOException {
    Path other = Files.createDirectories(grok.sessions.resolve("%2Fother"));
    Files.writeString(other.resolve(first.id()), "notes");

    assertThat(list().problems()).isEmpty();
    assertThat(control.delete(first).changed()).isTrue();
    assertThat(control.find(first)).isEmpty();
  }

  @Test
  void aFolderThatStaysIsNoDelete() {
    grok.program().onRun(run -> Files.delete(grok.folder(first).resolve("summary.json")));

    failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.delete(first));
  }

  @Test
  void twoFoldersWithOneIdAreListedOnceAndNeitherIsDeleted() throws IOException {
    Path copy = Files.createDirectories(grok.sessions.resolve("%2Fother").resolve(first.id()));
    Files.copy(grok.folder(first).resolve("summary.json"), copy.resolve("summary.json"));

    assertThat(list().sessions()).hasSize(1);
    assertThat(list().problems()).singleElement().asString().contains("has the same id");
    failure(Reason.BLOCKED, Effect.NONE, () -> control.delete(first));
  }

  @Test
  void aPlaceThatCannotBeReadStopsADeleteButNotAFind() throws IOException {
    Path other = Files.createDirectory(grok.sessions.resolve("%2Fother"));
    Links.create(other.resolve(first.id()), Path.of(first.id()));

    assertThat(list().sessions()).containsExactly(control.find(first).orElseThrow());
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.delete(first));
  }

  @Test
  void aGeneratedTitleCanBeKeptAndALongOneIsRefused() {
    assertThat(control.rename(first, "first").changed()).isTrue();
    failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.rename(first, "x".repeat(101)));
  }

  @ParameterizedTest
  @CsvSource({"1.0.50, NOT_INSTALLED", "grok 0.2.9 (abc), TOO_OLD"})
  void anotherProgramIsNotAskedToDelete(String version, Reason reason) throws IOException {
    grok.program().setVersion(version);

    failure(reason, Effect.NONE, () -> control.delete(first));
    assertThat(grok.folder(first)).exists();
    assertThat(control.harnesses().get(0).availability(SessionVerb.DELETE).toString())
        .contains("Grok");
  }

  @Test
  void pinsThatCannotBeReadAreUnknownAndStopADelete() throws IOException {
    Files.writeString(grok.home.resolve("config.toml"), "[dashboard]\npinned = [");

    assertThat(list().sessions()).map(SessionRow::pinned).containsExactly(Optional.empty());
    assertThat(list().problems()).singleElement().asString().contains("config.toml", "line 2");
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.delete(first));
  }

  @Test
  void idleSessionsWarnAResumeAndStopAStartOnlyIfGrokIsSetToRemoveThem() throws IOException {
    for (Path file : StoreFiles.entries(grok.folder(grok.create("idle")))) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }
    assertThat(control.resumeCommand(first).notices()).isEmpty();

    Files.writeString(grok.home.resolve("managed_config.toml"), "storage.cleanup_ttl_days = 7");
    assertThat(control.resumeCommand(first).notices())
        .singleElement()
        .asString()
        .contains("will_expire", "1 conversation ", "7 days");
    assertThat(failure(Reason.BLOCKED, Effect.NONE, () -> control.start(HarnessId.GROK, grok.home)))
        .hasMessageContainingAll("1 conversation ", "not started", "cleanup_ttl_days");

    Files.writeString(grok.home.resolve("config.toml"), "[storage]\ncleanup_ttl_days = 0");
    assertThat(control.resumeCommand(first).notices()).isEmpty();
  }

  private Path log() {
    return grok.folder(first).resolve("updates.jsonl");
  }

  private SessionPage list() {
    return control.list(SessionQuery.builder().build());
  }

  @Test
  void aLogInAnotherFormatIsNotTakenForAnEmptyOne() throws IOException {
    Path log = grok.folder(first).resolve("updates.jsonl");
    String turn = FakeGrok.prompt(0, "prompt") + FakeGrok.answer("ok");

    for (byte[] foreign :
        List.of(turn.getBytes(StandardCharsets.UTF_16), turn.replace('\n', '\r').getBytes(UTF_8))) {
      Files.write(log, foreign);
      failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.transcript(first));
    }
    Files.writeString(log, "\n" + turn.substring(0, 30));
    assertThat(texts(20)).isEmpty();
  }

  @Test
  void aRelativeHomeIsSpelledOutForAResumeInAnotherFolder() {
    Path here = Path.of("").toAbsolutePath();
    assumeTrue(
        here.getRoot().equals(grok.home.getRoot()), "no relative path leads to another drive");
    grok.environment.put("GROK_HOME", here.relativize(grok.home).toString());

    try (SessionControl relative = grok.open()) {
      Path named =
          Path.of(relative.resumeCommand(first).environment().getOrDefault("GROK_HOME", ""));
      assertThat(named.normalize()).isEqualTo(grok.home);
    }
  }

  private List<String> texts(int limit) {
    return Calls.texts(control, first, limit);
  }
}
