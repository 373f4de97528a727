package dev.sessioncontrol.it;

import static java.util.stream.Collectors.joining;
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
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.it.Script.Reply;
import dev.sessioncontrol.testkit.SafetyFixture;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Restores, forks and hands over on a real goose, which then has to carry on. */
class GooseCopyIT {
  @AutoClose private RealGoose goose;
  @AutoClose private SessionControl control;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    goose = new RealGoose(folder);
    control = goose.open();
    goose
        .model
        .script
        .when(
            "LOOK",
            Reply.text("looking")
                .thinking("hm")
                .calling("shell", "{\"command\":\"printf 'found cafe\\\\314\\\\201'\"}"))
        .when("ASK", Reply.text("").calling("delegate", "{\"instructions\":\"child task\"}"));
  }

  @Test
  void whatWasTrashedComesBackUnderANewIdOnceAndCarriesOn() throws Exception {
    SessionRef main = converse();
    control.rename(main, "renamed");
    control.archive(main);
    List<String> entries = entries(main);
    SessionPlan plan = control.plan(SessionVerb.DELETE, trashing(main));
    assertThat(Lab.messages(plan.notices(), Notice.NOT_RESTORED))
        .singleElement()
        .asString()
        .contains("a new id");
    SessionBackup backup = trash(main);

    SessionMutationOutcome outcome = control.restore(backup);

    SessionRef back = outcome.ref();
    assertThat(back).isNotEqualTo(main);
    assertThat(outcome.affected()).as("the subagent, which the delete has left").isEmpty();
    assertThat(Lab.messages(outcome.notices(), Notice.NEW_ID))
        .anyMatch(words -> words.contains(back.id()));
    assertThat(control.find(back).orElseThrow())
        .returns(Optional.of("renamed"), SessionRow::title)
        .returns(true, SessionRow::archived);
    assertThat(entries(back)).isEqualTo(entries).contains("compaction: the gist");
    assertThat(control.restore(backup))
        .returns(false, SessionMutationOutcome::changed)
        .returns(back, SessionMutationOutcome::ref);

    assertThat(resume(back))
        .contains("the gist", "after the summary")
        .doesNotContain("LOOK around");
    Lab.failure(Reason.BLOCKED, Effect.NONE, () -> control.restore(backup));
    assertThat(ids()).hasSize(2);
  }

  @Test
  void aSubagentThatIsGoneComesBackOnItsOwn() throws Exception {
    SessionRef main = goose.create("first");
    goose.addTurn(main, "ASK a helper", "ok");
    SessionRef subagent = SessionRef.of(HarnessId.GOOSE, ids().get(1));
    List<String> entries = entries(subagent);
    SessionBackup backup = control.backup(main);
    control.delete(subagent);

    SessionMutationOutcome outcome = control.restore(backup);

    assertThat(outcome.ref()).isEqualTo(main);
    assertThat(outcome.affected()).singleElement().extracting(this::entries).isEqualTo(entries);
    assertThat(Lab.messages(outcome.notices(), Notice.NOT_RESTORED))
        .anyMatch(words -> words.endsWith("without its parent."));
  }

  @Test
  void anotherSessionWithTheSameIdIsNoConflict() throws Exception {
    SessionRef first = goose.create("first");
    SessionBackup backup = trash(first);
    SessionRef namesake = goose.create("second");
    goose.addTurn(namesake, "something else", "ok");
    String untouched = goose.fingerprint(namesake);

    SessionRef back = control.restore(backup).ref();

    assertThat(control.find(back).orElseThrow().title()).contains("first");
    assertThat(goose.fingerprint(namesake)).isEqualTo(untouched);
    assertThat(ids()).containsExactly(namesake.id(), back.id());
  }

  @Test
  void aRepeatFinishesARestoreButLeavesWhatTheUserChanged() throws Exception {
    SessionRef first = goose.create("first");
    control.archive(first);
    SessionBackup backup = trash(first);
    SessionRef empty = control.restore(backup).ref();

    // As if the import had been killed before it stored the messages.
    Lab.sql(goose.database, "DELETE FROM messages");
    SessionMutationOutcome again = control.restore(backup);
    assertThat(again.ref()).isNotEqualTo(empty);
    assertThat(again.warnings())
        .anyMatch(words -> words.contains(empty.id() + ", has no messages"));

    // As if it had been killed before it archived.
    Lab.sql(goose.database, "UPDATE sessions SET archived_at = NULL, updated_at = created_at");
    assertThat(control.restore(backup))
        .returns(true, SessionMutationOutcome::changed)
        .returns(again.ref(), SessionMutationOutcome::ref);
    assertThat(goose.stored(again.ref())).isEqualTo(SafetyFixture.Stored.ARCHIVED);

    long imported = Instant.now().getEpochSecond();
    Lab.await("the next second", () -> Instant.now().getEpochSecond() > imported);
    control.unarchive(again.ref());
    assertThat(control.restore(backup).changed()).isFalse();
    assertThat(ids()).hasSize(2);
  }

  @Test
  void aForkCallsNoModelAndHasWhatTheModelHadAtItsCut() throws Exception {
    SessionRef main = converse();
    goose.lab.environment.put("GOOSE_AUTO_COMPACT_THRESHOLD", "0.000001");
    goose.addTurn(main, "too much", "a later gist");
    goose.lab.environment.remove("GOOSE_AUTO_COMPACT_THRESHOLD");
    goose.model.requests.clear();

    SessionRef whole = control.fork(main).ref();
    SessionRef early = forkBefore(main, "ASK a helper");
    SessionRef between = forkBefore(main, "the last prompt");

    assertThat(goose.model.requests).isEmpty();
    assertThat(entries(whole)).isEqualTo(entries(main));
    assertThat(resume(whole)).contains("a later gist").doesNotContain("after the summary");
    assertThat(resume(early)).contains("LOOK around", "found caf").doesNotContain("ASK", "gist");
    assertThat(resume(between))
        .contains("the gist", "after the summary")
        .doesNotContain("LOOK around", "/compact", "the last prompt", "a later gist");
  }

  @Test
  void aConversationIsHandedOverAsText() throws Exception {
    ForeignConversation foreign = new ForeignConversation();
    try (SessionControl both =
        goose.lab.control().adapters(goose.adapter(), foreign.harness).build()) {
      SessionRef fork =
          both.mutate(SessionVerb.FORK, foreign.to(HarnessId.GOOSE, goose.lab.project).build())
              .ref();

      assertThat(goose.model.requests).isEmpty();
      assertThat(goose.ownRow("id", fork.id()).orElseThrow().path("name").asText())
          .isEqualTo("from elsewhere");
      assertThat(resume(fork))
          .doesNotContain(ForeignConversation.GREETING)
          .containsSubsequence(ForeignConversation.AWKWARD);
    }
  }

  @Test
  void aLongConversationIsTrashedAndRestoredInLittleMemory() throws Exception {
    SessionRef ref = goose.create("long");
    Lab.sql(
        goose.database,
        """
        WITH RECURSIVE count(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM count WHERE n < 800)
        INSERT INTO messages (session_id, role, created_timestamp, content_json)
        SELECT ?, 'assistant', unixepoch() + 1,
          json_array(json_object('type', 'text', 'text', n || hex(zeroblob(iif(n = 1, 500000, 50000))))) FROM count
        """,
        ref.id());
    String size = "SELECT count(*), sum(length(content_json)) FROM messages";
    List<String> before = Lab.sql(goose.database, size);
    goose.lab.environment.put("JDK_JAVA_OPTIONS", "-Xmx64m");

    goose.lab.cli("trash", "goose", ref.id(), "--yes").succeeded();
    assertThat(ids()).isEmpty();
    goose.lab.cli("restore", "goose", ref.id()).succeeded();

    assertThat(Lab.sql(goose.database, size)).isEqualTo(before);
  }

  private SessionRef converse() throws Exception {
    SessionRef main = goose.create("first");
    goose.addTurn(main, "LOOK around", "ok");
    goose.addTurn(main, "ASK a helper", "ok");
    goose.addTurn(main, "/compact", "the gist");
    goose.addTurn(main, "after the summary", "ok");
    goose.addTurn(main, "the last prompt", "ok");
    return main;
  }

  private SessionRef forkBefore(SessionRef source, String prompt) {
    try (Stream<SessionEntry> entries = control.entries(source)) {
      int cut =
          entries
              .filter(entry -> entry.kind().isMessage())
              .map(SessionEntry::text)
              .toList()
              .indexOf(prompt);
      return control
          .mutate(SessionVerb.FORK, SessionMutation.builder(source).upTo(cut).build())
          .ref();
    }
  }

  private static SessionMutation trashing(SessionRef ref) {
    return SessionMutation.builder(ref).keepBackup(true).build();
  }

  private SessionBackup trash(SessionRef ref) {
    return control.mutate(SessionVerb.DELETE, trashing(ref)).backup().orElseThrow();
  }

  /** Sends a turn, and returns the texts that the model was given, but for the system's. */
  private String resume(SessionRef ref) throws Exception {
    goose.model.requests.clear();
    goose.addTurn(ref, "resumed", "ok");
    return goose.model.requests.stream()
        .filter(request -> request.has("tools"))
        .flatMap(request -> request.path("messages").valueStream().skip(1))
        .map(message -> message.path("content"))
        .map(
            content ->
                content.isTextual()
                    ? content.asText()
                    : String.join("\n", content.findValuesAsText("text")))
        .collect(joining("\n"));
  }

  private List<String> entries(SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return Conversations.shown(entries.toList());
    }
  }

  private List<String> ids() throws SQLException {
    return Lab.sql(goose.database, "SELECT id FROM sessions ORDER BY rowid");
  }
}
