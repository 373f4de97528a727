package dev.sessioncontrol.codex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdOutputStream;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodexStoreTest {
  @AutoClose private CodexFixture codex;
  private SessionRef thread;

  @BeforeEach
  void createThread(@TempDir Path folder) throws Exception {
    codex = new CodexFixture(folder);
    thread = codex.create("hello é");
  }

  private SessionPage list() {
    try (SessionControl control = codex.open()) {
      return control.list(SessionQuery.builder().state(SessionQuery.State.ALL).build());
    }
  }

  private void assertListsOnlyTheThread() {
    SessionPage page = list();
    assertThat(page.problems()).isEmpty();
    assertThat(page.sessions())
        .extracting(SessionRow::ref, SessionRow::title, SessionRow::cwd, SessionRow::createdAt)
        .containsExactly(
            tuple(
                thread,
                Optional.of("hello é"),
                Optional.of("/work é"),
                Optional.of(Instant.parse("2026-01-02T03:04:05Z"))));
  }

  @Test
  void aPathWithTheWindowsPrefixIsTheSameFile() throws Exception {
    Sql.run(
        codex.index,
        "UPDATE threads SET rollout_path = ?, cwd = ?",
        "\\\\?\\C:\\Users\\x\\.codex\\sessions\\2026\\01\\02\\"
            + codex.rollout(thread).getFileName(),
        "\\\\?\\C:\\work");

    assertThat(list().problems()).isEmpty();
    assertThat(list().sessions().get(0).cwd()).contains("C:\\work");
    try (SessionControl control = codex.open()) {
      assertThat(control.archive(thread).proof().evidence())
          .isEqualTo("row archived, rollout in archived_sessions");
    }
  }

  @Test
  void anOlderIndexWithFewerColumnsGivesTheSameRow() throws Exception {
    Sql.run(codex.index, "ALTER TABLE threads DROP COLUMN name");
    Sql.run(codex.index, "ALTER TABLE threads DROP COLUMN recency_at_ms");
    Files.writeString(codex.home.resolve("state_4.sqlite"), "an index that Codex left behind");

    assertListsOnlyTheThread();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "backfill_state AS SELECT 'running' AS status",
        "_sqlx_migrations AS SELECT 1 AS version"
      })
  void aHalfBuiltIndexIsNeverListedAsTheWhole(String table) throws Exception {
    SessionRef notYetIndexed = codex.create("later");
    Sql.run(codex.index, "DELETE FROM threads WHERE id = ?", notYetIndexed.id());
    Sql.run(codex.index, "CREATE TABLE " + table);

    assertThat(list().sessions())
        .extracting(SessionRow::ref)
        .containsExactlyInAnyOrder(thread, notYetIndexed);
    assertThat(list().problems())
        .singleElement()
        .asString()
        .contains("not finished building its index");
  }

  @Test
  void anOlderIndexThatTellsNoProgressIsWhole() throws Exception {
    Sql.run(codex.index, "CREATE TABLE _sqlx_migrations AS SELECT 1 AS version");
    Files.move(codex.index, codex.home.resolve("state_4.sqlite"));

    assertListsOnlyTheThread();
  }

  @Test
  void withNoIndexARolloutReadsTheSameHoweverItWasSaved() throws Exception {
    Files.delete(codex.index);
    Path rollout = codex.rollout(thread);
    Files.writeString(
        rollout, "\uFEFF\n" + Files.readString(rollout).replace("\n", "\r\n") + "{\"half\":");
    Files.writeString(rollout.resolveSibling("stray.txt"), "stray");
    Links.tryToCreate(rollout.resolveSibling("loop"), codex.home.resolve("sessions"));
    assertListsOnlyTheThread();

    try (OutputStream compressed =
        new ZstdOutputStream(Files.newOutputStream(Path.of(rollout + ".zst")))) {
      Files.copy(rollout, compressed);
    }
    assertListsOnlyTheThread();
    Files.delete(rollout);
    assertListsOnlyTheThread();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".zst"})
  void withNoIndexADamagedRolloutIsAProblemBesideTheOthers(String suffix) throws Exception {
    Files.delete(codex.index);
    Files.writeString(Path.of(codex.rollout(codex.unknown()) + suffix), "rubbish ".repeat(10));

    assertThat(list().sessions()).extracting(SessionRow::ref).containsExactly(thread);
    assertThat(list().problems()).singleElement().asString().contains(codex.unknown().id());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theTitleIsTheRequestAndTheBranchIsShown(boolean indexed) throws Exception {
    ObjectNode meta = Json.object();
    meta.putObject("git").put("branch", "topic");
    for (String mark : List.of("## My request for Codex:", "## My request:")) {
      codex.create("\n# Files mentioned by the user:\n\n## a: /a\n\n" + mark + "\nfix it", meta);
    }
    Sql.run(codex.index, "ALTER TABLE threads ADD COLUMN git_branch DEFAULT 'topic'");
    if (!indexed) {
      Files.delete(codex.index);
    }

    assertThat(list().sessions())
        .filteredOn(row -> !row.ref().equals(thread))
        .extracting(row -> row.title().orElseThrow() + " on " + row.gitBranch().orElseThrow())
        .containsExactly("fix it on topic", "fix it on topic");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aThreadWithNoPromptIsFoundButNotListed(boolean indexed) throws Exception {
    SessionRef empty = codex.create("");
    Files.write(codex.rollout(empty), Files.readAllLines(codex.rollout(empty)).subList(0, 1));
    Sql.run(codex.index, "ALTER TABLE threads ADD COLUMN preview");
    Sql.run(codex.index, "UPDATE threads SET preview = title");
    if (!indexed) {
      Files.delete(codex.index);
    }

    assertListsOnlyTheThread();
    try (SessionControl control = codex.open()) {
      assertThat(control.find(empty)).isPresent();
    }
  }

  @Test
  void aRebuiltIndexHidesNoForkAndLosesNoOlderThreadsName() throws Exception {
    ObjectNode meta = Json.object();
    meta.putObject("history_base").put("thread_id", thread.id());
    SessionRef fork = codex.create("", meta);
    Sql.run(codex.index, "ALTER TABLE threads ADD COLUMN preview");
    Sql.run(codex.index, "UPDATE threads SET preview = title");
    Files.writeString(
        codex.home.resolve("session_index.jsonl"),
        "{\"id\":\"%s\",\"thread_name\":\"quince\"}\n".formatted(thread.id()));

    assertThat(list().sessions()).extracting(SessionRow::ref).containsExactly(fork, thread);
    try (SessionControl control = codex.open()) {
      assertThat(control.list(SessionQuery.builder().search("quince").build()).sessions())
          .extracting(SessionRow::ref)
          .containsExactly(thread);
    }
  }

  @Test
  void aRolloutCopiedIntoAnIndexedHomeIsListedOnceBeforeAndAfterCodexIndexesIt() throws Exception {
    SessionRef copied = codex.create("from a backup");
    Path backup = Files.move(codex.rollout(copied), codex.home.resolve("backup"));
    Sql.run(codex.index, "CREATE TABLE kept AS SELECT * FROM threads WHERE id = ?", copied.id());
    Sql.run(codex.index, "DELETE FROM threads WHERE id = ?", copied.id());
    Path day = codex.home.resolve(CodexFixture.DAY);
    SessionQuery all = SessionQuery.builder().build();

    try (SessionControl control = codex.open()) {
      Files.setLastModifiedTime(day, FileTime.fromMillis(1_000));
      assertThat(control.list(all).sessions()).extracting(SessionRow::ref).containsExactly(thread);

      Files.move(backup, codex.rollout(copied));
      Files.setLastModifiedTime(day, FileTime.fromMillis(2_000));
      assertThat(control.list(all).sessions())
          .extracting(row -> row.title().orElseThrow())
          .containsExactly("from a backup", "hello é");

      Sql.run(codex.index, "INSERT INTO threads SELECT * FROM kept");
      assertThat(control.list(all).sessions())
          .extracting(SessionRow::ref)
          .containsExactly(copied, thread);
    }
  }

  @Test
  void aRolloutWithNoRowIsOnALaterPageUnlessItHasGoneSince() throws Exception {
    SessionRef kept = codex.create("kept");
    SessionRef gone = codex.create("gone");
    for (SessionRef copied : List.of(kept, gone)) {
      Sql.run(codex.index, "DELETE FROM threads WHERE id = ?", copied.id());
      Files.setLastModifiedTime(codex.rollout(copied), FileTime.fromMillis(1_000));
    }

    try (SessionControl control = codex.open()) {
      SessionPage first = control.list(SessionQuery.builder().limit(1).build());
      Files.delete(codex.rollout(gone));
      SessionPage rest =
          control.list(SessionQuery.builder().cursor(first.nextCursor().orElseThrow()).build());

      assertThat(first.sessions()).extracting(SessionRow::ref).containsExactly(thread);
      assertThat(rest.sessions()).extracting(SessionRow::ref).containsExactly(kept);
    }
  }

  @Test
  void aThreadIsStillListedOnceAnOlderIndexHasBeenPutBack() throws Exception {
    Path backup = Files.copy(codex.index, codex.home.resolve("backup"));
    SessionRef later = codex.create("after the backup");
    Files.setLastModifiedTime(codex.home.resolve(CodexFixture.DAY), FileTime.fromMillis(1_000));
    SessionQuery all = SessionQuery.builder().build();

    try (SessionControl control = codex.open()) {
      assertThat(control.list(all).sessions()).hasSize(2);
      Files.move(backup, codex.index, StandardCopyOption.REPLACE_EXISTING);

      assertThat(control.list(all).sessions())
          .extracting(SessionRow::ref)
          .containsExactly(later, thread);
    }
  }

  @Test
  void withNoIndexAThreadWithTwoRolloutsIsOnOnePage() throws Exception {
    SessionRef second = codex.create("second");
    Files.delete(codex.index);
    Path copy = Files.createDirectories(codex.home.resolve("sessions/2020"));
    copy = Files.copy(codex.rollout(thread), copy.resolve(codex.rollout(thread).getFileName()));
    Files.setLastModifiedTime(codex.rollout(thread), FileTime.fromMillis(3_000));
    Files.setLastModifiedTime(codex.rollout(second), FileTime.fromMillis(2_000));
    Files.setLastModifiedTime(copy, FileTime.fromMillis(1_000));

    try (SessionControl control = codex.open()) {
      SessionQuery.Builder one = SessionQuery.builder().limit(1);
      SessionPage first = control.list(one.build());
      SessionPage last = control.list(one.cursor(first.nextCursor().orElseThrow()).build());

      assertThat(List.of(first.sessions().get(0).ref(), last.sessions().get(0).ref()))
          .containsExactlyInAnyOrder(thread, second);
      assertThat(last.nextCursor()).isEmpty();
    }
  }

  @Test
  void aRowWithNoRolloutIsListedWithAProblem() throws Exception {
    Files.delete(codex.rollout(thread));

    assertThat(list().sessions()).hasSize(1);
    assertThat(list().problems()).singleElement().asString().contains("no rollout");
  }

  @Test
  void aPinShowsWhereverCodexKeepsItAndAnotherSectionIsNone() throws Exception {
    SessionRef flagged = codex.create("flagged");
    SessionRef inTheApp = codex.create("in the app");
    SessionRef filed = codex.create("filed");
    codex.pin(thread);
    Sql.run(codex.index, "ALTER TABLE threads ADD COLUMN is_pinned DEFAULT 0");
    Sql.run(codex.index, "UPDATE threads SET is_pinned = 1 WHERE id = ?", flagged.id());
    Sql.run(codex.index, "UPDATE threads SET thread_section_id = 'mine' WHERE id = ?", filed.id());
    Files.writeString(
        codex.home.resolve(".codex-global-state.json"),
        "{\"other\":[\"%s\"],\"pinned-thread-ids\":[\"%s\"]}".formatted(filed.id(), inTheApp.id()));

    assertThat(list().sessions())
        .filteredOn(row -> row.pinned().orElseThrow())
        .extracting(SessionRow::ref)
        .containsExactlyInAnyOrder(thread, flagged, inTheApp);

    Files.writeString(codex.home.resolve(".codex-global-state.json"), "{\"pinned-thread-ids\":[");
    assertThat(list().problems()).singleElement().asString().contains("it is not JSON");
    assertThat(list().sessions())
        .filteredOn(row -> row.pinned().isPresent())
        .extracting(SessionRow::ref)
        .containsExactlyInAnyOrder(thread, flagged);
    try (SessionControl own = codex.open()) {
      assertThatThrownBy(() -> own.delete(inTheApp)).hasMessageContaining("it is not JSON");
    }
  }

  @Test
  void aLaterIndexClosesEveryDoorInTheProbe() throws Exception {
    codex.upgradeStore();

    try (SessionControl control = codex.open()) {
      HarnessInfo info = control.harnesses().get(0);
      assertThat(info.version()).contains("0.177.3");
      assertThat(info.availability(SessionVerb.DELETE).reason().orElseThrow())
          .contains("state_6.sqlite");
    }
  }

  private Path moveRolloutToTheArchive() throws Exception {
    Path rollout = codex.rollout(thread);
    return Files.move(
        rollout,
        Files.createDirectory(codex.home.resolve("archived_sessions"))
            .resolve(rollout.getFileName()));
  }

  private String onlyProblem() {
    assertThat(list().problems()).hasSize(1);
    return list().problems().get(0).message();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theWayBackMakesAFolderThatIsGone() throws Exception {
    Path moved = moveRolloutToTheArchive();
    Path day = codex.home.resolve(CodexFixture.DAY);
    Files.delete(day);

    assertThat(onlyProblem().lines())
        .contains("mkdir -p %s && mv -n %s %s/".formatted(day, moved, day));
    try (SessionControl own = codex.open()) {
      assertThat(own.resumeCommand(thread).notices())
          .extracting(Notice::message)
          .containsExactly(onlyProblem());
    }
  }

  @Test
  void whereNoLockTellsAFreshMoveIsTakenToBeUnderWay() throws Exception {
    Files.delete(codex.home.resolve("thread-writer-locks"));
    moveRolloutToTheArchive();

    assertThat(onlyProblem()).contains("at work").doesNotContain("mv -n");
  }

  @Test
  void noMoveIsAdvisedOverASecondCopyOrIntoAnotherHome() throws Exception {
    Files.copy(moveRolloutToTheArchive(), codex.rollout(thread));
    assertThat(onlyProblem()).doesNotContain("mv -n");

    Files.delete(codex.rollout(thread));
    Sql.run(codex.index, "UPDATE threads SET rollout_path = '/original' || rollout_path");
    assertThat(onlyProblem()).doesNotContain("mv -n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sqlite_home = \"db\"",
        "\uFEFFsqlite_home='db'\r\n",
        """
        # sqlite_home = "no"
        "sqlite_home" = "~/.codex/db" # here
        [profiles.x]
        sqlite_home = "no"
        """
      })
  void theConfigsDatabaseFolderBeatsTheEnvironments(String config) throws Exception {
    Sql.run(codex.index, "UPDATE threads SET name = 'from the index'");
    Files.move(
        codex.index, Files.createDirectory(codex.home.resolve("db")).resolve("state_5.sqlite"));
    Files.writeString(codex.home.resolve("config.toml"), config);
    codex.environment.put("CODEX_SQLITE_HOME", codex.home.resolve("no").toString());

    assertThat(list().sessions().get(0).title()).contains("from the index");
  }

  @Test
  void aBrokenConfigIsNamedByLineAndNeverQuoted() throws Exception {
    Files.writeString(
        codex.home.resolve("config.toml"), "sqlite_home = \"db\"\nkey = made-up-secret\n");

    assertThat(list().problems())
        .singleElement()
        .asString()
        .contains("config.toml", "line 2")
        .doesNotContain("made-up-secret");
  }
}
