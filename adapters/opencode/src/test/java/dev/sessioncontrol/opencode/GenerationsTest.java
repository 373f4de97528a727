package dev.sessioncontrol.opencode;

import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Which program may be started on which database, and what an unfinished upgrade shows. */
class GenerationsTest {
  private static final SessionRef SESSION = SessionRef.of(HarnessId.OPENCODE, "ses_1");
  private static final SessionQuery QUERY = SessionQuery.builder().build();
  private static final String COLUMNS =
      " (id, parent_id, workspace_id, title, time_updated, time_archived)";

  private final Path file;
  @AutoClose private final FakeProgram program;
  @AutoClose private final SessionControl control;

  GenerationsTest(@TempDir Path home) throws IOException {
    file = Files.createDirectories(home.resolve(".local/share/opencode")).resolve("opencode.db");
    Sql.run(file, "CREATE TABLE session" + COLUMNS);
    for (String id : List.of("ses_1", "ses_2")) {
      Sql.run(file, "INSERT INTO session (id, time_updated) VALUES (?, 2)", id);
    }
    program = new FakeProgram(home.resolve("opencode"), "2.2.5", run -> run.exit(1));
    control =
        LocalSessionControl.builder()
            .environment(Map.of("HOME", home.toString(), "PATH", home.toString()))
            .build();
  }

  /** Copies the first of the two sessions, and notes how far that is. */
  private void upgrade(String phase) {
    Sql.run(file, "CREATE TABLE session_v2 AS SELECT * FROM session WHERE id = 'ses_1'");
    Sql.run(file, "CREATE TABLE kv (key, value, time_updated)");
    Sql.run(file, "INSERT INTO kv VALUES ('migration.v1-v2', json_object('phase', ?), 9)", phase);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void anInterruptedUpgradeShowsWhatIsCopiedAndCallsNothingAbsent() {
    upgrade("sessions");

    SessionPage page = control.list(QUERY);
    assertThat(page.sessions()).extracting(SessionRow::ref).containsExactly(SESSION);
    assertThat(page.problems()).singleElement().asString().contains("let it finish");
    assertThat(control.find(SESSION)).isPresent();
    for (Executable call :
        List.<Executable>of(
            () -> control.find(SessionRef.of(HarnessId.OPENCODE, "ses_2")),
            () -> control.delete(SESSION),
            () -> control.resumeCommand(SESSION))) {
      failure(Reason.STORE_UNREADABLE, Effect.NONE, call);
    }
    assertThat(program.runs()).isEmpty();
  }

  @Test
  void aChangeThroughVersion1IsNotProvenOnceTheStoreIsUpgraded() throws IOException {
    try (FakeOpenCode server = new FakeOpenCode(Files.createDirectory(file.resolveSibling("x")))) {
      SessionRef served = server.create("served");
      Sql.run(file, "INSERT INTO session (id, time_updated) VALUES (?, 2)", served.id());
      server.override =
          request -> {
            if (request.startsWith("PATCH")) {
              upgrade("completed");
            }
            return null;
          };
      SessionMutation mutation =
          SessionMutation.builder(served).baseUrl(server.url("127.0.0.1")).build();

      assertThat(
              failure(
                  Reason.NOT_VERIFIED,
                  Effect.UNKNOWN,
                  () -> control.mutate(SessionVerb.ARCHIVE, mutation)))
          .hasMessageContaining("session_v2");
    }
  }

  @Test
  void thePrivateServerOfVersion2GetsOurPasswordInTheVariableThatItPrefers() {
    upgrade("completed");

    failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(SESSION));

    assertThat(String.join(" ", program.runs().get(0).arguments()))
        .matches("serve --hostname 127.0.0.1 --port [1-9]\\d+");
    assertThat(program.runs().get(0).environment().get("OPENCODE_PASSWORD"))
        .matches("[0-9a-f]{48}");
  }

  @Test
  void anUpgradeBehindALauncherThatStaysTheSameIsNoticed() throws IOException {
    AtomicReference<String> installed = new AtomicReference<>("1.19.5");
    program.onVersion(run -> run.print(installed.get()));
    control.resumeCommand(SESSION);

    installed.set("opencode v2.2.5");
    failure(Reason.NO_DOOR, Effect.NONE, () -> control.resumeCommand(SESSION));

    installed.set("1.19.5");
    failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(SESSION));
    assertThat(program.runs().get(0).arguments()).contains("--pure");
  }

  @Test
  void aDeleteOfASessionThatOnlyVersion1HasNamesThatCopy() {
    upgrade("completed");
    SessionRef unseen = SessionRef.of(HarnessId.OPENCODE, "ses_2");

    assertThat(failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(unseen)).notices())
        .singleElement()
        .asString()
        .contains("OpenCode 1 keeps its own copy");
  }

  @Test
  void aProgramOfVersion3IsNeverStarted() throws IOException {
    upgrade("completed");
    program.onVersion(run -> run.print("opencode v3.0.0"));

    assertThat(failure(Reason.NO_DOOR, Effect.NONE, () -> control.delete(SESSION)))
        .hasMessageContaining("is OpenCode 3.0.0");
    failure(Reason.NO_DOOR, Effect.NONE, () -> control.resumeCommand(SESSION));
    assertThat(program.runs()).isEmpty();
  }

  @Test
  void aLaterVersion1IsUntestedThoughVersion2IsTested() throws IOException {
    program.onVersion(run -> run.print("1.20.0"));

    for (List<Notice> notices :
        List.of(
            control
                .plan(SessionVerb.RENAME, SessionMutation.builder(SESSION).title("new").build())
                .notices(),
            FakeOpenCode.infoOn(control).notices())) {
      assertThat(notices).singleElement().asString().contains("1.20.0 is newer than 1.19.5");
    }
  }

  @Test
  void aDeleteNamesTheFolderOfLongResultsOnlyForASessionThatHadOne() throws IOException {
    Sql.run(
        file,
        "CREATE TABLE part AS SELECT 'ses_1' AS session_id, json_object('outputPath', 'x') AS"
            + " data");
    Path folder = Files.createDirectory(file.resolveSibling("tool-output"));
    Files.writeString(folder.resolve("tool_1"), "long");
    program.onVersion(run -> run.print("1.19.5"));

    assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(SESSION)).warnings())
        .singleElement()
        .asString()
        .endsWith("tool-output.");
    SessionRef other = SessionRef.of(HarnessId.OPENCODE, "ses_2");
    assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(other)).warnings()).isEmpty();
  }

  @Test
  void aDeleteNamesEachOlderDatabaseThatHasTheSession() {
    upgrade("completed");
    Sql.run(
        file.resolveSibling("opencode-next.db"), "CREATE TABLE session AS SELECT 'ses_1' AS id");

    assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(SESSION)).warnings())
        .satisfiesExactly(
            first -> assertThat(first).contains("OpenCode 1 keeps its own copy"),
            preview -> assertThat(preview).endsWith("opencode-next.db."));
  }

  @Test
  void aRowHasTheBytesOfItsOwnMessagesAndItsWorkspacesBranch() {
    Sql.run(file, "CREATE TABLE workspace AS SELECT 'wrk_1' AS id, 'topic' AS branch");
    Sql.run(file, "UPDATE session SET workspace_id = 'wrk_1' WHERE id = 'ses_1'");
    Sql.run(file, "CREATE TABLE message AS SELECT 'ses_1' AS session_id, '{}' AS data");
    Sql.run(file, "CREATE TABLE part AS SELECT 'ses_1' AS session_id, '日本' AS data");

    assertThat(control.stream(QUERY.toBuilder().limit(1).build()))
        .map(row -> row.sizeBytes().orElseThrow() + " " + row.gitBranch().orElse("none"))
        .containsExactly("8 topic", "0 none");
  }
}
