package dev.sessioncontrol.hermes;

import static dev.sessioncontrol.hermes.FakeHermes.failure;
import static dev.sessioncontrol.hermes.FakeHermes.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.support.fixtures.Calls;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class HermesTranscriptTest extends OnFakeHermes {
  private static final String SUMMARY =
      "[CONTEXT COMPACTION — REFERENCE ONLY] gist\n\n--- END OF CONTEXT SUMMARY — go on ---";

  @BeforeEach
  void addConversation() {
    database.add("A", 100, "cwd", "/work/project").add("neighbour", 200);
  }

  @Test
  void messagesComeNewestFirstWithTheirRolesAndTimes() {
    database.say("A", "tool", "output", 103);
    database.say("A", "assistant", null, 104);
    database.say("A", "user", "taken back", 105);
    database.sql("UPDATE messages SET active = 0 WHERE content = 'taken back'");

    assertThat(control.transcript(ref("A")).messages())
        .containsExactly(
            TranscriptMessage.of(
                TranscriptMessage.Role.ASSISTANT, "ok", Instant.ofEpochSecond(102)),
            TranscriptMessage.of(
                TranscriptMessage.Role.USER, "prompt of A", Instant.ofEpochSecond(101)));
  }

  @Test
  @Tag("stress")
  void pagesPassOverLongRunsOfToolCalls() {
    database.sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 450) INSERT INTO"
            + " messages (session_id, role, timestamp) SELECT 'A', 'assistant', 103 FROM n");
    say("A", "last");

    assertThat(texts("A")).containsExactly("last", "ok", "prompt of A");
  }

  @Test
  void whatACompressionStoresAgainIsGivenOnce() {
    say("A", "middle", "tail", "end");
    database.sql("UPDATE sessions SET end_reason = 'compression' WHERE id = 'A'");
    database.add("B", 300, "parent_session_id", "A");
    database.sql("UPDATE messages SET content = 'prompt of A' WHERE content = 'prompt of B'");
    say("B", SUMMARY, "tail", "end", "later", "latest");
    database.sql("ALTER TABLE messages ADD COLUMN compacted INTEGER DEFAULT 0");
    database.sql("UPDATE messages SET active = 0, compacted = 1 WHERE session_id = 'B'");
    say(
        "B",
        "prompt of A",
        "[PRIOR CONTEXT — for reference]\nlater\n\n[END OF PRIOR CONTEXT — BELOW]\n\n" + SUMMARY,
        "latest",
        "new");

    assertThat(texts("A"))
        .isEqualTo(texts("B"))
        .containsExactly("new", "latest", "later", "end", "tail", "middle", "ok", "prompt of A");
  }

  @Test
  void whatHermesWroteForTheModelIsLeftOut() {
    say(
        "A",
        "[System: Your previous response was truncated]",
        "[IMPORTANT: The user has invoked the \"x\" skill.]\nbody\nThe user has provided the"
            + " following instruction alongside the skill invocation: do it\n\n[Runtime note: n]",
        "asked\n\n<memory-context>recalled</memory-context>",
        SUMMARY + "\n\nmerged",
        "  [mine] stays as it is\n");

    assertThat(texts("A"))
        .containsExactly(
            "  [mine] stays as it is\n", "merged", "asked", "do it", "ok", "prompt of A");
  }

  @Test
  void aMessageWithAPictureGivesItsTextAlsoAsTheTitle() {
    database.sql(
        "UPDATE messages SET content = char(0) || ? WHERE content = 'prompt of A'",
        "json:[{\"type\":\"text\",\"text\":\"look \\u65e5\"},{\"type\":\"image_url\"},\"odd\"]");
    database.sql("UPDATE messages SET content = char(0) || 'json:[{' WHERE content = 'ok'");

    assertThat(texts("A")).containsExactly("look 日");
    assertThat(listed(SessionQuery.builder().search("look 日"))).containsExactly("A");
  }

  @Test
  @Tag("stress")
  void aPageThatIsTooLargeIsRefusedAndTheOneBeforeItIsNot() {
    database.sql(
        "UPDATE messages SET content = hex(zeroblob(11000000)) WHERE content = 'prompt of A'");

    assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.transcript(ref("A"))))
        .contains("20 MiB");
    assertThat(control.transcript(ref("A"), null, 1).nextCursor()).isPresent();
  }

  @Test
  void aCursorIntoMessagesThatAreGoneIsStale() {
    String cursor = control.transcript(ref("A"), null, 1).nextCursor().orElseThrow();
    database.sql("DELETE FROM messages WHERE session_id = 'A'");

    failure(Reason.STALE, Effect.NONE, () -> control.transcript(ref("A"), cursor, 1));
    assertThat(texts("A")).isEmpty();
  }

  @Test
  void resumeNamesTheHomeTheProfileAndTheNewestId() {
    new FakeDatabase(database.home().resolve("profiles/work")).addChainAndBranch();

    ResumeCommand command = control.resumeCommand(SessionRef.of(HarnessId.HERMES, "B", "work"));

    assertThat(command.arguments()).containsExactly("-p", "work", "chat", "--resume=C");
    assertThat(command.cwd()).contains("/work/project");
    assertThat(command.environment()).isEqualTo(Map.of("HERMES_HOME", database.home().toString()));
  }

  @Test
  void resumeIsRefusedWhereHermesWouldOpenAChildInstead() {
    database.addSubagent("helper", "A");
    assertThat(control.resumeCommand(ref("A")).arguments()).endsWith("--resume=A");

    database.add("unmarked", 300, "parent_session_id", "A");
    assertThat(failure(Reason.BLOCKED, Effect.NONE, () -> control.resumeCommand(ref("A"))))
        .contains("unmarked");
  }

  private void say(String id, String... prompts) {
    for (String prompt : prompts) {
      database.say(id, "user", prompt, 400);
    }
  }

  /** Reads a message a page, so that every place is tried as a cursor. */
  private List<String> texts(String id) {
    return Calls.texts(control, ref(id), 1);
  }
}
