package dev.sessioncontrol.cline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClineTest extends ClineFixtureTest {

  @Test
  void aRowAloneAndAManifestAloneAreSessionsAndASubagentIsNone() throws IOException {
    SessionRef onlyRow = cline.create("only a row");
    SessionRef onlyFolder = cline.create("only a folder");
    FileTrees.delete(cline.sessions.resolve(onlyRow.id()));
    Sql.run(cline.database, "DELETE FROM sessions WHERE session_id = ?", onlyFolder.id());
    cline.addSubagent(ref, cline.messages(ref).resolveSibling("agent_1.messages.json"));

    SessionPage page = control.list(ALL);

    assertThat(page.problems()).isEmpty();
    assertThat(page.sessions())
        .extracting(row -> row.title().orElseThrow())
        .containsExactlyInAnyOrder("target", "only a row", "only a folder");
    assertFails(
        Reason.NOT_FOUND,
        () -> control.delete(SessionRef.of(HarnessId.CLINE, ref.id() + "__agent_1")));
    assertThat(control.delete(onlyRow).changed()).isTrue();
  }

  @Test
  void aDamagedManifestGivesWayToTheRowAndElseIsAProblem() throws IOException {
    Files.writeString(cline.file(ref, ".json"), "{\"version\": 1, \"sess");
    cline.set(ref, "metadata_json", "{\"git\":{\"branch\":\"main\"}}");
    assertThat(control.find(ref).orElseThrow())
        .returns(Optional.of("hello"), SessionRow::title)
        .returns(Optional.of("main"), SessionRow::gitBranch);
    SessionMutation trash = SessionMutation.builder(ref).keepBackup(true).build();
    assertThat(control.plan(SessionVerb.DELETE, trash).reversible()).isFalse();

    Sql.run(cline.database, "DELETE FROM sessions");
    assertThat(control.list(ALL).problems()).hasSize(1);
    assertFails(Reason.STORE_UNREADABLE, () -> control.delete(ref));
  }

  @Test
  void aLaterPageOfALargeStoreDoesNotScanItAgain() throws IOException {
    Sql.run(
        cline.database,
        """
        WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000)
        INSERT INTO sessions (session_id) SELECT 'row-' || n FROM numbers
        """);
    SessionQuery two = ALL.toBuilder().limit(2).build();
    String cursor = control.list(two).nextCursor().orElseThrow();
    Path damaged = Files.createDirectory(cline.sessions.resolve("damaged"));
    Files.writeString(damaged.resolve("damaged.json"), "{");

    SessionPage later = control.list(two.toBuilder().cursor(cursor).build());

    assertThat(later.sessions()).hasSize(2);
    assertThat(later.problems()).isEmpty();
    assertThat(control.list(two).problems()).hasSize(1);
  }

  @Test
  void aLaterManifestIsRefused() throws IOException {
    Files.writeString(cline.file(ref, ".json"), "{\"version\": 2}");
    assertThat(assertFails(Reason.STORE_UNREADABLE, () -> control.delete(ref)))
        .hasMessageContaining("format 2");
  }

  @Test
  void anOpenSessionIsNotDeletedAndOneWhoseProcessIsGoneIs() {
    cline.startUsing(ref);
    assertFails(Reason.IN_USE, () -> control.delete(ref));
    cline.set(ref, "status", "idle");
    assertFails(Reason.IN_USE, () -> control.delete(ref));
    assertThat(cline.program().runs()).isEmpty();

    // This process started later, so it has only inherited the number.
    cline.set(ref, "updated_at", "2020-01-01T00:00:00.000Z");
    assertThat(control.delete(ref).notices()).extracting(Notice::code).contains(Notice.USE_UNKNOWN);
  }

  @Test
  void aDoorRunsInTheHomeWithUpdatesAndTelemetryOff() throws IOException {
    cline.program().keepVersionRuns();
    control.rename(ref, "--help");

    assertThat(cline.program().runs().get(0).folder()).endsWith(Path.of("sessions"));
    assertThat(List.of(cline.program().runs().get(0), cline.program().versionRuns().get(0)))
        .allSatisfy(
            run ->
                assertThat(run.environment())
                    .containsEntry("CLINE_NO_AUTO_UPDATE", "1")
                    .containsEntry("CLINE_TELEMETRY_DISABLED", "1"));
  }

  @Test
  void aTitleThatClineWouldCutAndAnOlderClineAreRefused() throws IOException {
    assertFails(Reason.BAD_ARGUMENT, () -> control.rename(ref, "x".repeat(121)));
    cline.program().setVersion("2.5.0");
    assertFails(Reason.TOO_OLD, () -> control.delete(ref));
    assertThat(cline.program().runs()).isEmpty();
  }

  @Test
  void aDeleteThatWouldReachOutsideTheFolderIsRefused() throws IOException {
    SessionRef other = cline.create("other");
    cline.set(ref, "messages_path", cline.messages(other).resolveSibling("absent.json").toString());
    assertFails(Reason.BLOCKED, () -> control.delete(ref));

    cline.set(ref, "messages_path", cline.messages(ref).toString());
    cline.addSubagent(ref, cline.messages(other));
    assertFails(Reason.BLOCKED, () -> control.delete(ref));
    Sql.run(cline.database, "DELETE FROM sessions WHERE session_id = ?", ref.id());
    assertFails(Reason.BLOCKED, () -> control.delete(ref));
    assertThat(cline.program().runs()).isEmpty();
  }

  @Test
  void aSessionOfAMovedHomeIsReadFromItsFolderAndDeleted() {
    cline.set(ref, "messages_path", folder.resolve("gone/x/x.messages.json").toString());
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      assertThat(entries).hasSize(2);
    }
    assertThat(control.delete(ref).changed()).isTrue();
  }

  @Test
  void aFileThatOutlivesTheDeleteIsNoSuccess() {
    cline
        .program()
        .onRun(
            run -> {
              Sql.run(cline.database, "DELETE FROM sessions");
              Files.delete(cline.file(ref, ".json"));
            });

    assertThat(assertFails(Reason.NOT_VERIFIED, () -> control.delete(ref)).effect())
        .isEqualTo(Effect.PARTIAL);
    assertThat(assertFails(Reason.NO_DOOR, () -> control.delete(ref)))
        .hasMessageContaining("Remove what is left");
  }

  @Test
  void whatTheHubKeepsAndWhatGoesAlongAreNamed() throws IOException {
    Files.writeString(cline.database.resolveSibling("hub-events-a.db"), "x" + ref.id());
    Files.writeString(cline.database.resolveSibling("session-search.db"), "another");
    cline.set(ref, "metadata_json", "{\"checkpoint\":{\"history\":[]}}");

    SessionMutationOutcome outcome = control.delete(ref);

    assertThat(outcome.notices())
        .filteredOn(notice -> notice.code().equals(Notice.COPY_REMAINS))
        .singleElement()
        .matches(notice -> notice.message().contains("hub-events-a.db"));
    assertThat(outcome.warnings()).anyMatch(warning -> warning.contains("checkpoints"));
  }

  @Test
  void theFilesThatStayBehindALinkedFolderAreNamed() throws IOException {
    Path own = cline.sessions.resolve(ref.id());
    Links.create(own, Files.move(own, folder.resolve("elsewhere")));
    SessionMutation delete = SessionMutation.of(ref);
    assertThat(control.plan(SessionVerb.DELETE, delete).notices())
        .noneMatch(notice -> notice.code().equals(Notice.COPY_REMAINS));

    Sql.run(cline.database, "DELETE FROM sessions");

    assertThat(control.plan(SessionVerb.DELETE, delete).notices())
        .filteredOn(notice -> notice.code().equals(Notice.COPY_REMAINS))
        .hasSize(2)
        .allMatch(notice -> notice.message().contains("elsewhere"));
  }

  @Test
  void aSubagentOfAnIdWithTwoUnderscoresIsCountedAndComesBack() throws IOException {
    SessionRef odd = cline.create("1772359200001__abcd", "odd");
    Path stray = cline.sessions.resolve("1772359200001/abcd__agent_1.messages.json");
    cline.addSubagent(odd, stray);
    assertThat(control.usage(ALL, UsageReport.By.HARNESS).total().tokens().output()).hasValue(21);

    SessionBackup backup = control.backup(odd);
    control.delete(odd);
    Files.delete(stray);
    control.restore(backup);

    assertThat(stray).content().contains("done");
    assertThat(control.delete(odd).notices())
        .anyMatch(notice -> notice.message().contains(stray.toString()));
  }

  @Test
  void aRestoreWritesNoRowSoARenameMustWait() {
    SessionBackup backup = control.backup(ref);
    control.delete(ref);
    control.restore(backup);

    assertThat(Sql.run(cline.database, "SELECT session_id FROM sessions")).isEmpty();
    assertThat(assertFails(Reason.NO_DOOR, () -> control.rename(ref, "new")))
        .hasMessageContaining("Resume it");
  }

  @Test
  void aRestoreIntoAnotherHomeIsRefused() {
    control.backup(ref);
    Path other = folder.resolve("other");
    cline.environment.put("CLINE_DATA_DIR", other.toString());
    try (SessionControl elsewhere = cline.open()) {
      assertFails(Reason.BLOCKED, () -> elsewhere.restore(elsewhere.backups().get(0)));
    }
    assertThat(other).doesNotExist();
  }

  @Test
  void nothingIsSentToAProgramThatStatesNoVersion() throws IOException {
    cline.program().setVersion("What would you like to do?");

    assertFails(Reason.TOO_OLD, () -> control.delete(ref));

    assertThat(cline.program().runs()).isEmpty();
  }
}
