package dev.sessioncontrol.hermes;

import static dev.sessioncontrol.hermes.FakeHermes.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HermesEntriesTest extends OnFakeHermes {
  private static final String CRON =
      "[IMPORTANT: You are running as a scheduled cron job. Say [SILENT] and nothing more.]";
  private static final String SKILL = "[IMPORTANT: The user has invoked the \"tidy\" skill.]\nbody";

  @BeforeEach
  void addEmptyConversation() {
    database.add("A", 100, "model", "m").sql("DELETE FROM messages");
    database.addColumns("messages", "compacted", "tool_call_id");
  }

  @Test
  void anAnswerHasItsReasoningItsCallsAndItsModel() {
    database.addColumns("messages", "reasoning", "reasoning_content");
    say(
        "assistant: look",
        "tool: out\n\n[OUT-OF-BAND USER MESSAGE — x]\nstop\n[/OUT-OF-BAND USER MESSAGE]");
    database.sql(
        "UPDATE messages SET reasoning_content = 'hm', tool_calls = ? WHERE role = 'assistant'",
        """
        [{"id":"out","function":{"name":"terminal","arguments":"{\\"c\\": 1}"}},{"name":"old","arguments":{"d":2}}]
        """);
    database.sql("UPDATE messages SET tool_call_id = 'out' WHERE role = 'tool'");

    assertThat(shown())
        .containsExactly(
            "reasoning: hm",
            "assistant: look",
            "tool_call terminal: {\"c\": 1}",
            "tool_call old: {\"d\":2}",
            "tool_result terminal: out",
            "user: stop");
    assertThat(entries().subList(0, 4)).map(SessionEntry::model).containsOnly(Optional.of("m"));

    database.sql(
        "CREATE TABLE session_model_usage AS SELECT 'A' AS session_id, 'm' AS model UNION SELECT"
            + " 'A', 'n'");
    assertThat(entries()).map(SessionEntry::model).containsOnly(Optional.empty());
  }

  @Test
  void noticesInThePlaceOfAPromptOrAnAnswerAreContextAndNoTitle() {
    List<String> notices =
        List.of(
            "user: [ASYNC DELEGATION COMPLETE — d1]\nA subagent has finished.",
            "user: [Continuing toward your standing goal]\nGoal: tidy",
            "user: [IMPORTANT: Background process p1 exited.\nOutput:\n[a]\n\nb]",
            "user: [Cron delivery: news]\nnothing new",
            "assistant: Operation interrupted.",
            "system: be brief");
    say(notices.toArray(String[]::new));
    say("session_meta: ", "user: [IMPORTANT: mine] stays");

    assertThat(shown())
        .containsExactlyElementsOf(
            Stream.concat(
                    notices.stream().map(notice -> notice.replaceFirst("\\w+", "context")),
                    Stream.of("user: [IMPORTANT: mine] stays"))
                .toList());
    assertThat(title()).contains("[IMPORTANT: mine] stays");
  }

  @Test
  void aPreambleIsContextAndTheWordsAfterItAreThePromptAndTheTitle() {
    List<String> preambles =
        List.of(
            CRON + "\n\n## Script Output\nThe following data was collected.\n\n```\n1\n```",
            "[The user attached an image. It has:\na [red]\ndot]\n[If you need a closer look]",
            "[Replying to: \"a [b]\"]",
            "[Recent channel messages]\nann: hi\n\n[New message]",
            "[Note: model was just switched from a to b.]",
            "[IMPORTANT: The \"tidy\" skill is auto-loaded.]\n\nbody");
    preambles.forEach(preamble -> say("user: " + preamble + "\n\nreport [it]"));

    assertThat(shown())
        .isEqualTo(
            preambles.stream()
                .flatMap(preamble -> Stream.of("context: " + preamble, "user: report [it]"))
                .toList());
    assertThat(title()).contains("report [it]");
  }

  @Test
  void aSkillAndAttachedFilesAreContextAroundTheTypedWords() {
    String skill = SKILL + "x".repeat(5000) + "\nThe instruction alongside the skill invocation:";
    say(
        "user: " + skill + " " + CRON + "\n\ndo it",
        "user: " + SKILL,
        "user: see @a\n\n--- Attached Context ---\n\nfile",
        "user: what is it?\n[screenshot]");

    assertThat(shown())
        .containsExactly(
            "context: " + skill + "\n" + CRON,
            "user: do it",
            "context: " + SKILL,
            "user: /tidy",
            "user: see @a",
            "context: --- Attached Context ---\n\nfile",
            "user: what is it?",
            "context: [image]");
    assertThat(title()).contains("do it");
  }

  @Test
  void theColumnsOfLaterReleasesHideAConversationAndMarkANotice() {
    database.addColumns("sessions", "hidden", "git_branch");
    database.addColumns("messages", "display_kind");
    say("user: a helper finished", "user: typed");
    database.sql("UPDATE messages SET display_kind = 'hidden' WHERE content <> 'typed'");
    database.add("listed", 200).sql("UPDATE sessions SET hidden = id = 'A', git_branch = 'fix'");

    assertThat(listed(SessionQuery.builder())).containsExactly("listed");
    assertThat(control.find(ref("A")).orElseThrow().gitBranch()).contains("fix");
    assertThat(title()).contains("typed");
    assertThat(shown()).containsExactly("context: a helper finished", "user: typed");
  }

  @Test
  void damageAndUnknownTypesAreNamedAndTheRestIsRead() {
    say("user: parts", "user: torn", "assistant: ok", "referee: foul");
    database.sql(
        "UPDATE messages SET content = char(0) || ? WHERE content = 'parts'",
        "json:[{\"type\":\"text\",\"text\":\"see\"},{\"type\":\"image_url\"},{\"type\":\"smell\"}]");
    database.sql("UPDATE messages SET content = char(0) || 'json:[{' WHERE content = 'torn'");
    database.sql(
        "UPDATE messages SET tool_calls = '[{', content = CAST(content AS BLOB) WHERE content ="
            + " 'ok'");

    List<SessionEntry> entries = entries();

    assertThat(entries)
        .filteredOn(entry -> entry.notice().isEmpty())
        .map(SessionEntry::text)
        .containsExactly("see", "[image]", "ok");
    assertThat(entries.stream().flatMap(entry -> entry.notice().stream()).toList())
        .asString()
        .containsSubsequence("smell", "message 2", "message 3", "referee");
  }

  @Test
  void aLongTextComesWholeAlsoWithANulInIt() {
    List<String> texts = List.of("é日😀".repeat(40_000), "a\0" + "b".repeat(300_000));
    texts.forEach(text -> say("user: " + text));

    assertThat(texts().equals(texts)).isTrue();
  }

  @Test
  void aCompressionGivesTheOriginalsOnceThoughItsCopiesDiffer() {
    say(
        "user: a",
        "session_meta: ",
        "assistant: 1",
        "user: b",
        "user: c",
        "assistant: 2",
        "tool: t\nlong");
    compress(
        "user: a", "assistant: 1", summary("x"), "user: b\n\nc", "assistant: 2", "tool: t\npruned");
    say("user: [System: Verify.]", "assistant: 3");

    assertThat(texts())
        .containsExactly("a", "1", "b", "c", "2", "t\nlong", "x", "[System: Verify.]", "3");
  }

  @Test
  void anEarlierSummaryThatIsStoredAgainAsTheHeadComesOnce() {
    say("user: a", "assistant: 1", "user: b", "assistant: 2");
    compress(summary("x"), "assistant: 2", "user: c", "assistant: 3", "user: d", "assistant: 4");
    compress(summary("x"), "assistant: 2", "user: c", summary("y"), "assistant: 4", "user: e");
    compress(summary("x"), "assistant: 2", "user: c", summary("z"), "user: e", "assistant: 5");

    assertThat(texts())
        .containsExactly("a", "1", "b", "2", "x", "c", "3", "d", "4", "y", "e", "z", "5");
  }

  @Test
  void aTurnThatIsUndoneAfterACompressionIsGoneFromBeforeItToo() {
    say("user: a", "assistant: 1", "user: b", "assistant: 2");
    compress(summary("x"), "assistant: 1", "user: b", "assistant: 2");
    database.sql("UPDATE messages SET active = 0 WHERE content IN ('b', '2')");
    say("user: c");

    assertThat(texts()).containsExactly("a", "1", "x", "c");
  }

  @Test
  void aBranchKeepsWhatOnlyLooksLikeACopy() {
    say("user: a", "assistant: ok", summary("x"), "assistant: ok", "user: b");

    assertThat(texts()).containsExactly("a", "ok", "x", "ok", "b");
  }

  @Test
  void aTailOfHundredsOfMessagesComesOnce() {
    String turns =
        """
        WITH RECURSIVE n(i) AS (SELECT ? UNION SELECT i + 1 FROM n WHERE i < 1200)
        INSERT INTO messages (session_id, role, content, timestamp)
        SELECT 'A', iif(i % 2, 'user', 'assistant'), 'm' || i, 1 FROM n
        """;
    database.sql(turns, 1);
    compress(summary("x"));
    database.sql(turns, 400);

    try (Stream<SessionEntry> entries = control.entries(ref("A"))) {
      assertThat(entries.map(SessionEntry::text))
          .hasSize(1201)
          .doesNotHaveDuplicates()
          .endsWith("m1200", "x");
    }
  }

  private static String summary(String text) {
    return "user: [CONTEXT COMPACTION — REFERENCE ONLY] Earlier turns were compacted.\n"
        + text
        + "\n\n--- END OF CONTEXT SUMMARY — go on ---";
  }

  /** Adds messages as in {@code "user: hello"}. A result's first line is the id of its call. */
  private void say(String... messages) {
    for (String message : messages) {
      String[] parts = message.split(": ", 2);
      database.sql(
          "INSERT INTO messages (session_id, role, content, tool_call_id, timestamp) VALUES ('A',"
              + " ?, ?, ?, 101)",
          parts[0],
          parts[1],
          parts[0].equals("tool") ? parts[1].lines().findFirst().orElseThrow() : "");
    }
  }

  private void compress(String... messages) {
    database.sql("UPDATE messages SET active = 0, compacted = 1 WHERE active");
    say(messages);
  }

  private Optional<String> title() {
    return control.find(ref("A")).orElseThrow().title();
  }

  private List<SessionEntry> entries() {
    return Conversations.read(
        new HermesAdapter(), Map.of("HERMES_HOME", database.home().toString()), ref("A"));
  }

  private List<String> shown() {
    return Conversations.shown(entries());
  }

  private List<String> texts() {
    return entries().stream().map(SessionEntry::text).toList();
  }
}
