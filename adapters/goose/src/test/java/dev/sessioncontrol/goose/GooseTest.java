package dev.sessioncontrol.goose;

import static dev.sessioncontrol.goose.FakeGoose.ref;
import static dev.sessioncontrol.goose.FakeGoose.text;
import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class GooseTest {
  private FakeGoose goose;
  private SessionControl control;
  private SessionRef first;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    goose = new FakeGoose(folder.resolve(Platform.isWindows() ? "my home# 1" : "my home? 1"));
    control = goose.open();
    first = goose.create("first");
  }

  @AfterEach
  void close() throws IOException {
    control.close();
    goose.close();
  }

  @Test
  void timesOfEveryFormatSortTogether() throws IOException {
    goose.sql(
        "INSERT INTO sessions (id, updated_at) VALUES ('earlier',"
            + " '2026-03-01T12:30:00.250+02:00')");
    goose.sql("INSERT INTO sessions (id, updated_at) VALUES ('later', '2026-03-01T11:30:00Z')");
    goose.sql("INSERT INTO sessions (id, updated_at) VALUES ('unknown', 'yesterday')");

    assertThat(control.stream(SessionQuery.builder().limit(1).build()))
        .map(row -> row.ref().id() + " " + row.updatedAt())
        .containsExactly(
            "later 2026-03-01T11:30:00Z",
            "20260301_1 2026-03-01T11:00:00Z",
            "earlier 2026-03-01T10:30:00.250Z",
            "unknown 2026-03-01T10:00:00Z");
  }

  @Test
  void aDatabaseWithFewerColumnsIsListedAndRead() {
    goose.sql("UPDATE sessions SET description = 'described', working_dir = '/my work/a-b/日本'");
    for (String column :
        List.of("name", "session_type", "archived_at", "parent_session_id", "model_config_json")) {
      goose.sql("ALTER TABLE sessions DROP COLUMN " + column);
    }
    goose.sql("ALTER TABLE messages DROP COLUMN metadata_json");

    assertThat(list(false).sessions())
        .containsExactly(
            SessionRow.builder(first, Instant.parse("2026-03-01T11:00:00Z"))
                .title("described")
                .cwd("/my work/a-b/日本")
                .createdAt(Instant.parse("2026-03-01T10:00:00Z"))
                .build());
    assertThat(texts(20)).containsExactly("prompt");
    assertThat(control.resumeCommand(first).cwd()).contains("/my work/a-b/日本");
  }

  @Test
  void subagentsAreChildrenThatOutliveADeleteAndHiddenSessionsAreNotListed() {
    goose.sql("INSERT INTO sessions (id, session_type) VALUES ('hidden', 'hidden')");
    goose.sql(
        "INSERT INTO sessions (id, session_type, parent_session_id) VALUES ('child', 'sub_agent',"
            + " ?)",
        first.id());

    assertThat(list(false).sessions()).map(SessionRow::ref).containsExactly(first);
    assertThat(list(true).sessions()).map(SessionRow::ref).containsExactly(first, ref("child"));
    assertThat(control.delete(first).notices())
        .anySatisfy(
            notice ->
                assertThat(notice.toString()).contains(Notice.COPY_REMAINS, "subagent", "child"));
    assertThat(control.find(ref("child"))).isPresent();
  }

  @Test
  void oldFilesAreAProblemUntilImportedAndAWarningAfterwards() throws IOException {
    Path old = Files.writeString(goose.database.resolveSibling(first.id() + ".jsonl"), "{}\n");
    assertThat(list(false).problems()).isEmpty();
    assertThat(control.delete(first).warnings())
        .anyMatch(warning -> warning.contains(old.toString()));

    Files.write(goose.database, new byte[0]);
    assertThat(list(false).problems()).singleElement().asString().contains("old file format");
  }

  @Test
  void aDatabaseOfAnotherLayoutIsNotTakenForEmpty() {
    goose.sql("ALTER TABLE sessions RENAME TO conversations");

    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.delete(first));
    assertThat(list(false).problems()).singleElement().asString().contains("no table of sessions");
  }

  @Test
  void theTablesOfAnEarlierMigrationAreNoLaterGenerationButASuccessorClosesEveryDoor() {
    goose.sql("CREATE TABLE threads (id TEXT)");
    assertThat(list(false).problems()).isEmpty();

    goose.upgradeStore();
    assertThat(control.harnesses().get(0).availability(SessionVerb.DELETE).reason().orElseThrow())
        .contains("sessions_v2");
  }

  @Test
  void aProbeNamesBothAMissingProgramAndAnUpgradedStore() throws IOException {
    goose.sql("CREATE TABLE sessions_v2 (id)");
    Files.delete(goose.program().path());

    assertThat(control.harnesses().get(0).availability(SessionVerb.DELETE).reason().orElseThrow())
        .contains("is not on the PATH", "sessions_v2");
  }

  @Test
  void aRowWithNoIdIsNamedBesideTheOthers() {
    goose.sql("INSERT INTO sessions (id) VALUES (NULL)");

    assertThat(list(false).sessions()).hasSize(1);
    assertThat(list(false).problems()).singleElement().asString().contains("no id");
  }

  @Test
  void theTranscriptHoldsOnlyWhatTheUserSaw() {
    String id = first.id();
    goose.message(id, "user", 2, text("injected"), "{\"userVisible\":false}");
    goose.message(
        id,
        "user",
        2,
        "[{\"type\":\"text\",\"text\":\"aside\",\"annotations\":{\"audience\":[\"assistant\"]}}]",
        null);
    goose.message(
        id,
        "assistant",
        2,
        "[{\"type\":\"thinking\",\"text\":\"hm\"},{\"type\":\"text\",\"text\":\"ok 日本\"},\"odd\"]",
        "{\"userVisible\":true}");
    goose.message(
        id,
        "user",
        2,
        "[{\"type\":\"toolResponse\",\"value\":\"" + "x".repeat(5_000_000) + "\"}]",
        "");
    goose.message(id, "user", 3, "[{\"type\":\"te", null);
    goose.message(id, "assistant", 1_772_359_200_000L, text("done"), null);

    for (int limit : List.of(1, 2, 20)) {
      assertThat(texts(limit)).containsExactly("done", "ok 日本", "prompt");
    }
    assertThat(control.transcript(first, null, 2).messages())
        .map(message -> message.time().orElseThrow().getEpochSecond())
        .containsExactly(1_772_359_200L, 2L);
  }

  @Test
  @Tag("stress")
  void aPageThatIsTooLargeIsRefusedAndARewriteEndsACursor() {
    goose.message(first.id(), "assistant", 2, text("x".repeat(21 << 20)), null);
    goose.message(first.id(), "user", 3, text("last"), null);
    String cursor = control.transcript(first, null, 1).nextCursor().orElseThrow();

    failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.transcript(first, cursor, 1));
    goose.sql("DELETE FROM messages");
    failure(Reason.STALE, Effect.NONE, () -> control.transcript(first, cursor, 1));
  }

  @Test
  void aSessionThatGotTheIdWhileGooseStartedIsSpared() {
    goose.meanwhile = "UPDATE sessions SET created_at = '2026-03-01 12:00:00'";

    failure(Reason.STALE, Effect.NONE, () -> control.archive(first));
    assertThat(goose.stored(first)).isEqualTo(HarnessFixture.Stored.ACTIVE);
  }

  @Test
  void messagesThatOutliveTheirRowAreNoDelete() {
    goose.sql("CREATE TRIGGER keep BEFORE DELETE ON messages BEGIN SELECT RAISE(IGNORE); END");

    failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.delete(first));
  }

  @Test
  void aGooseWithoutTheMethodIsTooOld() {
    goose.knowsExtensions = false;

    failure(Reason.TOO_OLD, Effect.NONE, () -> control.archive(first));
  }

  @Test
  void aRelativeRootIsIgnored() {
    goose.environment.put("GOOSE_PATH_ROOT", "relative");
    try (SessionControl usual = goose.open()) {
      assertThat(usual.resumeCommand(first).environment()).isEmpty();
    }
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "goose follows XDG_DATA_HOME only on a POSIX system")
  void aConfiguredDataFolderIsPassedOn() {
    goose.environment.put("GOOSE_PATH_ROOT", goose.home.resolve("elsewhere").toString());
    Path share = goose.home.resolve(".local/share");
    try (SessionControl configured =
        goose.control().home(HarnessId.GOOSE, share.resolve("goose")).build()) {
      assertThat(configured.resumeCommand(first).environment())
          .isEqualTo(Map.of("GOOSE_PATH_ROOT", "", "XDG_DATA_HOME", share.toString()));
    }
  }

  private SessionPage list(boolean children) {
    return control.list(SessionQuery.builder().children(children).build());
  }

  private List<String> texts(int limit) {
    return Calls.texts(control, first, limit);
  }
}
