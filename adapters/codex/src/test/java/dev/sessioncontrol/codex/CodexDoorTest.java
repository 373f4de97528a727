package dev.sessioncontrol.codex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class CodexDoorTest {
  @AutoClose private CodexFixture codex;
  private SessionRef thread;

  @BeforeEach
  void createThread(@TempDir Path folder) throws Exception {
    codex = new CodexFixture(folder);
    thread = codex.create("hello");
  }

  private SessionControlException deleteFails(Reason reason, Effect effect) {
    try (SessionControl control = codex.open()) {
      return Calls.failure(reason, effect, () -> control.delete(thread));
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theHolderOfAThreadIsNamedAndNoWayAroundItIsAdvised() throws Exception {
    codex.startUsing(thread);
    String holder =
        "Another Codex (process %d) has it open. Close it there."
            .formatted(ProcessHandle.current().pid());

    assertThat(deleteFails(Reason.IN_USE, Effect.NONE))
        .hasMessage("In use: " + thread.id() + ". " + holder);
    try (SessionControl control = codex.open()) {
      assertThat(control.plan(SessionVerb.ARCHIVE, SessionMutation.of(thread)).notices())
          .containsExactly(Notice.of(Notice.HELD, holder));
      assertThat(control.plan(SessionVerb.UNARCHIVE, SessionMutation.of(thread)).notices())
          .isEmpty();
    }
  }

  /** The door outlasts the control's timeout, as Codex does in a large home. */
  @Test
  @Tag("stress")
  void aDeleteIsGivenTimeForEachThreadOfTheHome() throws Exception {
    Duration timeout = Duration.ofSeconds(5);
    for (int i = 0; i < 10_000; i++) {
      SessionRef other =
          SessionRef.of(HarnessId.CODEX, "019c0000-0000-7000-8000-%012d".formatted(i));
      Files.createLink(codex.rollout(other), codex.rollout(thread));
    }
    codex
        .program()
        .onRun(
            run -> {
              Thread.sleep(timeout.toMillis());
              FakeCodex.act(run);
            });

    try (SessionControl control = codex.builder().timeout(timeout).build()) {
      assertThat(control.delete(thread).changed()).isTrue();
    }
  }

  @Test
  void aLeftoverCompressedRolloutIsNotDeleted() throws Exception {
    Path compressed = Files.copy(codex.rollout(thread), Path.of(codex.rollout(thread) + ".zst"));
    codex
        .program()
        .onRun(
            run -> {
              Sql.run(codex.index, "DELETE FROM threads");
              Files.delete(codex.rollout(thread));
            });

    assertThat(deleteFails(Reason.NOT_VERIFIED, Effect.PARTIAL))
        .hasMessageContaining("has rollout in sessions");
    assertThat(compressed).exists();
  }

  @Test
  void aRowWhoseRolloutIsGoneIsNotDeletedUntilTheRowIs() throws Exception {
    Files.delete(codex.rollout(thread));
    codex.program().onRun(run -> {});

    assertThat(deleteFails(Reason.NOT_VERIFIED, Effect.NONE))
        .hasMessageContaining("has row active");
  }

  @Test
  void aGrandchildThatStaysSpoilsTheDelete() throws Exception {
    SessionRef child = codex.create("child");
    SessionRef grandchild = codex.create("grandchild");
    Sql.run(codex.index, "CREATE TABLE thread_spawn_edges (parent_thread_id, child_thread_id)");
    Sql.run(
        codex.index,
        "INSERT INTO thread_spawn_edges VALUES (?, ?), (?, ?), (?, ?)",
        thread.id(),
        child.id(),
        child.id(),
        grandchild.id(),
        grandchild.id(),
        thread.id());

    assertThat(deleteFails(Reason.NOT_VERIFIED, Effect.PARTIAL))
        .hasMessageContainingAll(child.id(), grandchild.id());
  }

  @Test
  void aForkBlocksBeforeCodexIsStarted() throws Exception {
    SessionRef fork =
        codex.create(
            "fork", Json.object().set("history_base", Json.object().put("thread_id", thread.id())));

    assertThat(deleteFails(Reason.BLOCKED, Effect.NONE).blockers()).containsExactly(fork);
    assertThat(codex.program().runs()).isEmpty();
  }

  @Test
  void aSilentRefusalNamesTheLikelyCauses() throws Exception {
    codex.program().onRun(run -> run.fail(1, "Error: failed to delete session"));

    assertThat(deleteFails(Reason.DOOR_FAILED, Effect.NONE))
        .hasMessageContainingAll("another Codex", "a fork", "damaged");
  }

  @Test
  void aCodexThatIsKilledGaveNoAnswer() throws Exception {
    codex.program().onRun(FakeRun::die);

    deleteFails(Reason.DOOR_FAILED, Effect.UNKNOWN);
  }

  @Test
  void anAppServerThatDiesAtItsStartWasSentNothing() throws Exception {
    codex.program().onRun(run -> run.fail(1, "Error: failed to initialize state database"));
    codex.door = SessionDoor.Kind.RPC;

    assertThat(deleteFails(Reason.DOOR_FAILED, Effect.NONE))
        .hasMessageContaining("failed to initialize state database");
  }

  @Test
  void aMissingOrOldProgramIsUnsupportedAndStillLists() throws Exception {
    codex.program().setVersion("codex-cli 0.139.0");
    deleteFails(Reason.TOO_OLD, Effect.NONE);

    codex.environment.remove("PATH");
    assertThat(deleteFails(Reason.NOT_INSTALLED, Effect.NONE))
        .hasMessageContaining("SESSION_CONTROL_CODEX_BIN");
    try (SessionControl control = codex.open()) {
      assertThat(
              control
                  .find(SessionRef.of(HarnessId.CODEX, thread.id().toUpperCase(Locale.ROOT)))
                  .map(SessionRow::ref))
          .contains(thread);
      assertThat(
              control.harnesses().get(0).availability(SessionVerb.ARCHIVE).reason().orElseThrow())
          .contains("not on the PATH");
    }
  }

  @Test
  void aBatchUsesOneAppServerUnlessPrivateServersAreOff() throws Exception {
    List<SessionMutation> both =
        List.of(SessionMutation.of(thread), SessionMutation.of(codex.create("second")));
    try (SessionControl control =
        LocalSessionControl.builder().environment(codex.environment).build()) {
      assertThat(control.mutateAll(SessionVerb.ARCHIVE, both))
          .allMatch(result -> result.orElseThrow().door().kind() == SessionDoor.Kind.RPC);
      assertThat(codex.doorProcesses()).as("the launcher and its child").hasSize(2);
    }
    try (SessionControl control =
        LocalSessionControl.builder()
            .environment(codex.environment)
            .privateServers(false)
            .build()) {
      assertThat(control.planAll(SessionVerb.DELETE, both))
          .allMatch(result -> result.orElseThrow().door().kind() == SessionDoor.Kind.CLI);
      assertThatThrownBy(() -> control.rename(thread, "x"))
          .hasMessageContaining("private servers are turned off");
      SessionPlan trash =
          control.plan(
              SessionVerb.DELETE, SessionMutation.builder(thread).keepBackup(true).build());
      assertThat(trash.reversible()).isFalse();
      assertThat(trash.notices().toString()).contains("private servers are turned off");
    }
  }

  @Test
  void aConfiguredHomeGetsNoOtherHomesDatabaseAndIsNamedInTheCommand(@TempDir Path elsewhere)
      throws Exception {
    codex.environment.putAll(
        Map.of("CODEX_HOME", elsewhere.toString(), "CODEX_SQLITE_HOME", elsewhere.toString()));

    try (SessionControl control = codex.open()) {
      assertThat(
              control
                  .mutate(
                      SessionVerb.ARCHIVE,
                      SessionMutation.builder(thread)
                          .home(HarnessId.CODEX, codex.home.resolve("sessions"))
                          .build())
                  .ran())
          .isEqualTo(
              "CODEX_HOME=%1$s CODEX_SQLITE_HOME=%1$s codex --no-daemon archive -- %2$s"
                  .formatted(ShellWords.quote(codex.home.toString()), thread.id()));
    }
  }

  @Test
  void aServerIsRefusedLestTheLocalHomeBeChangedInItsPlace() {
    try (SessionControl control =
        codex.builder().endpoint(HarnessId.CODEX, URI.create("http://127.0.0.1:1")).build()) {
      assertThatThrownBy(() -> control.delete(thread))
          .hasMessageContaining("baseUrl must be unset");
    }
  }
}
