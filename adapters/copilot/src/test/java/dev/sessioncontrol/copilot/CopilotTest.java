package dev.sessioncontrol.copilot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class CopilotTest extends OnFakeCopilot {

  private static SessionControlException fails(Reason reason, Executable call) {
    SessionControlException failure = assertThrows(SessionControlException.class, call);
    assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
    return failure;
  }

  private SessionPlan planOfDelete(SessionRef session) {
    return control.plan(SessionVerb.DELETE, SessionMutation.of(session));
  }

  @Test
  void onlyAWholeUuidGoesToTheDeleteThatMatchesPrefixes() throws IOException {
    String start = ref.id().substring(0, 8);
    fails(Reason.NOT_FOUND, () -> control.delete(SessionRef.of(HarnessId.COPILOT, start)));
    assertThat(copilot.program().runs()).isEmpty();

    assertThat(control.delete(copilot.create(start, "short")).ran())
        .contains("sessions.bulkDelete")
        .doesNotContain("session.delete");
    assertThat(control.delete(ref).ran()).contains("session.delete");
  }

  @Test
  void aDeleteThatAlsoTakesALongerIdIsNoSuccess() throws IOException {
    SessionRef longer = copilot.create(ref.id() + "-copy", "longer");
    copilot
        .program()
        .onRun(
            run ->
                FakeCopilot.serve(
                    run,
                    (method, params) -> {
                      FileTrees.delete(copilot.folder(ref));
                      FileTrees.delete(copilot.folder(longer));
                      return "{}";
                    }));

    assertThat(assertThrows(SessionControlException.class, () -> control.delete(ref)))
        .hasMessageContaining(longer.id());
  }

  @Test
  void whatIsLeftOfASessionCanBeDeletedButAStrangersFolderCannot() throws IOException {
    SessionRef torn = copilot.create("chat-1", "torn");
    Files.delete(copilot.log(torn));
    Files.writeString(Files.createDirectory(copilot.sessions.resolve("notes")).resolve("a"), "a");
    Files.writeString(copilot.sessions.resolve("stray.txt"), "a");

    SessionPage page = control.list(SessionQuery.builder().build());
    assertThat(page.sessions()).extracting(SessionRow::ref).containsExactly(ref);
    assertThat(page.problems()).isEmpty();
    fails(Reason.NOT_FOUND, () -> control.delete(SessionRef.of(HarnessId.COPILOT, "notes")));
    control.delete(torn);
    assertThat(copilot.folder(torn)).doesNotExist();
  }

  @Test
  void aDeleteNamesTheCopiesThatRemain() throws IOException {
    SessionRef unindexed = copilot.create("other");
    Files.writeString(copilot.home.resolve("session-store.db-wal"), "\0" + ref.id() + "prompt");
    Files.writeString(copilot.workspace(ref), "mc_task_id: t\n", StandardOpenOption.APPEND);
    Path elsewhere = Files.move(copilot.folder(ref), copilot.home.resolve("elsewhere"));
    Links.create(copilot.folder(ref), elsewhere);

    assertThat(copies(ref)).contains("session-store.db-wal", "GitHub", "elsewhere");
    assertThat(copies(unindexed)).isEmpty();
  }

  private String copies(SessionRef session) {
    return planOfDelete(session).notices().stream()
        .filter(notice -> notice.code().equals(Notice.COPY_REMAINS))
        .map(Notice::message)
        .reduce("", String::concat);
  }

  @Test
  void aLockHoldsOnlyForTheProcessThatTookItAndIsInNoBackup() throws IOException {
    Path lock = copilot.lock(ref);
    Files.writeString(copilot.folder(ref).resolve(".workspace-fork.lock"), "");
    Path files = Files.createDirectory(copilot.folder(ref).resolve("files"));
    Files.writeString(files.resolve("yarn.lock"), "the agent's work");
    fails(Reason.IN_USE, () -> control.delete(ref));
    SessionBackup backup = control.backup(ref);

    Files.setLastModifiedTime(lock, FileTime.from(Instant.EPOCH));
    control.delete(ref);
    control.restore(backup);

    assertThat(copilot.folder(ref).toFile().list())
        .containsExactlyInAnyOrder("events.jsonl", "workspace.yaml", "files");
    assertThat(files.resolve("yarn.lock")).exists();
  }

  @Test
  void aDoorIsOfflineInTheHomeAndAListingShowsItsRename() {
    copilot.environment.put("COPILOT_PROVIDER_API_KEY_COMMAND", "made-up");
    copilot.environment.put("OTEL_EXPORTER_OTLP_ENDPOINT", "made-up");
    try (SessionControl own = copilot.open()) {
      assertThat(own.list(SessionQuery.builder().build()).sessions()).hasSize(1);
      own.rename(ref, "né 日本");
      assertThat(own.list(SessionQuery.builder().build()).sessions().get(0).title())
          .contains("né 日本");
      fails(Reason.BAD_ARGUMENT, () -> own.rename(ref, "x".repeat(101)));
    }

    FakeRun run = copilot.program().runs().get(0);
    assertThat(run.environment())
        .containsEntry("COPILOT_OFFLINE", "true")
        .doesNotContainValue("made-up");
    assertThat(run.folder()).isEqualTo(copilot.home);
  }

  @Test
  void anOlderReleaseAndAnotherProductOfThatNameAreNotRun() throws IOException {
    copilot.program().setVersion("copilot version: v1.34.1");
    fails(Reason.NOT_INSTALLED, () -> control.delete(ref));
    copilot.program().setVersion("GitHub Copilot CLI 1.0.30.");
    fails(Reason.TOO_OLD, () -> control.delete(ref));
    assertThat(copilot.program().runs()).isEmpty();
  }

  @Test
  void aForkWhoseAnswerNamesTheSourceDoesNotRenameIt() {
    List<String> methods = new ArrayList<>();
    copilot
        .program()
        .onRun(
            run ->
                FakeCopilot.serve(
                    run,
                    (method, params) -> {
                      methods.add(method);
                      return Json.write(params);
                    }));

    SessionMutation fork = SessionMutation.builder(ref).title("fork").build();
    fails(Reason.NOT_VERIFIED, () -> control.mutate(SessionVerb.FORK, fork));
    assertThat(methods).containsExactly("sessions.fork");
  }

  @Test
  void aLaterFormatAndADamagedWorkspaceAreProblemsAndRefuseChanges() throws IOException {
    SessionRef later = copilot.create("later");
    Files.writeString(copilot.log(later), FakeCopilot.event("session.start", "'version':2"));
    SessionRef damaged = copilot.create("damaged");
    Files.writeString(copilot.workspace(damaged), "name: 'a secret\n");

    SessionPage page = control.list(SessionQuery.builder().build());
    assertThat(page.sessions()).extracting(SessionRow::ref).containsExactly(ref);
    assertThat(page.problems()).hasSize(2).asString().doesNotContain("secret");
    fails(Reason.STORE_UNREADABLE, () -> control.delete(later));
    fails(Reason.STORE_UNREADABLE, () -> control.delete(damaged));
  }
}
