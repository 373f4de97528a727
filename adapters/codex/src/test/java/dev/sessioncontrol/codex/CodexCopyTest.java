package dev.sessioncontrol.codex;

import static dev.sessioncontrol.SessionVerb.DELETE;
import static dev.sessioncontrol.SessionVerb.FORK;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is refused, or said in the plan, before Codex is asked for a copy. */
class CodexCopyTest {
  @AutoClose private CodexFixture codex;
  @AutoClose private SessionControl control;
  private final InMemoryHarness other = InMemoryHarness.of(HarnessId.of("other"));
  private Path folder;

  @BeforeEach
  void open(@TempDir Path temporary) throws Exception {
    folder = temporary;
    codex = new CodexFixture(folder);
    control = codex.builder().adapters(codex.adapter(), other).build();
  }

  @Test
  void aPlanSaysWhatACopyLeavesBehind() throws Exception {
    SessionRef thread = codex.create("hello");
    codex.pin(thread);
    Path goals = codex.home.resolve("goals_1.sqlite");
    Sql.run(goals, "CREATE TABLE thread_goals (thread_id)");
    Sql.run(goals, "INSERT INTO thread_goals VALUES (?)", thread.id());
    Path spare = Files.copy(codex.rollout(thread), Path.of(codex.rollout(thread) + ".zst"));

    SessionPlan plan =
        control.plan(DELETE, SessionMutation.builder(thread).keepBackup(true).build());

    assertThat(plan.notices())
        .filteredOn(notice -> notice.code().equals(Notice.NOT_RESTORED))
        .map(Notice::message)
        .satisfiesExactly(
            loss -> assertThat(loss).contains(spare.toString()),
            loss -> assertThat(loss).contains("its pin", "its goal"));
    assertThat(control.plan(FORK, SessionMutation.of(thread)).notices())
        .contains(Notice.of(Notice.NOT_COPIED, "Its goal stays with the source."));
  }

  @Test
  void aRolloutWithAnotherThreadsIdInsideIsNotPutBack() throws Exception {
    SessionRef thread = codex.create("hello");
    SessionRef neighbour = codex.create("neighbour");
    Files.write(codex.rollout(thread), Files.readAllBytes(codex.rollout(neighbour)));
    SessionBackup backup = backUpAndRemove(thread);

    Calls.failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.restore(backup));

    assertThat(codex.rollout(thread)).doesNotExist();
  }

  @Test
  void anotherFileWithTheRolloutsNameStays() throws Exception {
    SessionRef thread = codex.create("hello");
    SessionBackup backup = backUpAndRemove(thread);
    Files.writeString(codex.rollout(thread), "mine");

    Calls.failure(Reason.BLOCKED, Effect.NONE, () -> control.restore(backup));

    assertThat(codex.rollout(thread)).hasContent("mine");
  }

  @Test
  void aCodexThatDoesNotStartGetsNoFiles() throws Exception {
    SessionRef thread = codex.create("hello");
    SessionBackup backup = backUpAndRemove(thread);
    codex.program().onRun(run -> run.fail(1, "Error: no"));

    Calls.failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.restore(backup));

    assertThat(codex.rollout(thread)).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void filesThatCodexDoesNotTakeUpAreNoRestore(boolean homeIsGone) throws Exception {
    SessionBackup backup = backUpAndRemove(codex.create("hello"));
    if (homeIsGone) {
      Files.move(codex.home, folder.resolve("old-home"));
    }

    assertThat(Calls.failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.restore(backup)))
        .hasMessageContaining("lacks its row");
  }

  @Test
  void aForkWhoseSourceIsShorterThanItWasIsNeitherForkedNorRestored() throws Exception {
    SessionRef source = codex.create("hello");
    ObjectNode meta = Json.object();
    meta.putObject("history_base")
        .put("thread_id", source.id())
        .put("end_byte_offset", Files.size(codex.rollout(source)) + 1);
    SessionRef fork = codex.create("more", meta);

    Calls.failure(Reason.BLOCKED, Effect.NONE, () -> control.fork(fork));
    SessionBackup backup = backUpAndRemove(fork);
    assertThat(Calls.failure(Reason.BLOCKED, Effect.NONE, () -> control.restore(backup)))
        .hasMessageContaining(source.id());
  }

  @Test
  void aForkEndsOnlyWhereCodexMarkedTheEndOfATurn() throws Exception {
    SessionRef thread = codex.create("first");
    Files.writeString(
        codex.rollout(thread),
        "{\"type\":\"event_msg\",\"payload\":{\"type\":\"task_complete\",\"turn_id\":\"one\"}}\n",
        StandardOpenOption.APPEND);
    codex.addTurn(thread, "second", "working");
    codex.addTurn(thread, "steering the second", "done");
    SessionMutation.Builder fork = SessionMutation.builder(thread);

    assertThat(control.plan(FORK, fork.upTo(1).build()).wouldRun())
        .contains("\"lastTurnId\":\"one\"");
    Calls.failure(
        Reason.BAD_ARGUMENT, Effect.NONE, () -> control.mutate(FORK, fork.upTo(3).build()));
  }

  @ParameterizedTest
  @CsvSource({
    "USER, <environment_context>mine</environment_context>, own notes",
    "USER, <b>a</b> ## My request: b, own notes",
    "ASSISTANT, <EXTERNAL SESSION IMPORTED>, own notes",
    "ASSISTANT, nobody asked, no prompt"
  })
  void whatTheImportWouldMangleIsNotHandedOver(SessionEntry.Kind kind, String text, String why)
      throws Exception {
    codex.create("makes the home");

    assertThat(Calls.failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> handOver(kind, text)))
        .hasMessageContaining(why);
  }

  @Test
  void anImportThatMakesNoThreadFails() throws Exception {
    codex.create("makes the home");
    codex
        .program()
        .onRun(
            run ->
                run.serve(
                    line -> {
                      JsonNode id = Json.parse(line).path("id");
                      return id.isMissingNode()
                          ? null
                          : "{\"id\":%s,\"result\":{}}%s"
                              .formatted(
                                  id,
                                  line.contains("migrationItems")
                                      ? "\n"
                                            + "{\"method\":\"externalAgentConfig/import/completed\",\"params\":{}}"
                                      : "");
                    }));

    assertThat(
            Calls.failure(
                Reason.DOOR_FAILED, Effect.NONE, () -> handOver(SessionEntry.Kind.USER, "hello")))
        .hasMessageContaining("imported nothing");
  }

  @Test
  void anOlderCodexGetsNeitherANewerThreadNorAHandOver() throws Exception {
    ObjectNode meta = Json.object().put("history_mode", "paginated").put("cli_version", "0.177.3");
    SessionBackup backup = backUpAndRemove(codex.create("hello", meta));
    codex.program().setVersion("codex-cli 0.140.0");

    Calls.failure(Reason.TOO_OLD, Effect.NONE, () -> control.restore(backup));
    Calls.failure(Reason.TOO_OLD, Effect.NONE, () -> handOver(SessionEntry.Kind.USER, "hello"));
  }

  private void handOver(SessionEntry.Kind kind, String text) {
    SessionRef source = other.add("source");
    other.addEntry(source, SessionEntry.builder(kind, text).build());
    control.mutate(FORK, SessionMutation.builder(source).to(HarnessId.CODEX).cwd(folder).build());
  }

  private SessionBackup backUpAndRemove(SessionRef thread) throws Exception {
    SessionBackup backup = control.backup(thread);
    Files.delete(codex.rollout(thread));
    Sql.run(codex.index, "DELETE FROM threads WHERE id = ?", thread.id());
    return backup;
  }
}
