package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.OpenCodeAnswers.assertSame;
import static dev.sessioncontrol.testkit.fixtures.Conversations.shown;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Rows and entries equal what the routes of real OpenCode 2 give, on a new and an old store. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OpenCode2HistoryIT {
  private static RealOpenCode2 openCode;
  private static SessionRef main;
  private static SessionRef fork;

  @BeforeAll
  static void makeHistory(@TempDir Path folder) throws Exception {
    openCode = new RealOpenCode2(folder);
    OpenCode2History history = new OpenCode2History(openCode);
    main = history.main;
    fork = history.fork;
  }

  @AfterAll
  static void stop() {
    openCode.close();
  }

  private static SessionRef ref(JsonNode session) {
    return SessionRef.of(HarnessId.OPENCODE, session.path("id").asText());
  }

  private static JsonNode messages(RealOpenCode2 real, SessionRef session) throws Exception {
    return real.send("GET", session, "/message?order=asc&limit=200", null).path("data");
  }

  /** Returns the entries, having compared them with the route's, which also has what is undone. */
  private static List<SessionEntry> compared(RealOpenCode2 real, SessionRef session)
      throws Exception {
    JsonNode undone = real.send("GET", session, "", null).at("/data/revert/messageID");
    List<SessionEntry> ours = OpenCodeAnswers.ours(real, session);
    assertSame(
        ours,
        OpenCodeAnswers.ofApi(
            messages(real, session)
                .valueStream()
                .takeWhile(message -> !message.path("id").equals(undone))));
    return ours;
  }

  private static JsonNode listing(RealOpenCode2 real, String query) throws Exception {
    return real.server().send("GET", "/api/session" + query, real.lab.project, null).path("data");
  }

  private static void assertRows(RealOpenCode2 real, SessionRef renamed, SessionRef archived)
      throws Exception {
    try (SessionControl stored = real.open();
        SessionControl served = real.through(real.server()).build()) {
      for (SessionControl control : List.of(stored, served)) {
        OpenCodeAnswers.assertRows(listing(real, ""), control, renamed, archived);
      }
    }
  }

  @Test
  void entriesAreThoseOfItsOwnRoute() throws Exception {
    List<SessionEntry> entries = compared(openCode, main);

    assertThat(shown(entries))
        .containsSubsequence(
            "user: look around 日本",
            "context: [image dot.png]",
            "reasoning: where to begin",
            "assistant: I will look",
            "tool_call read: {\"path\":\"missing.txt\"}",
            "user: delegate it",
            "context: a plugin's note",
            "context: $ echo by hand\nby hand\n",
            "user: SLOW",
            "context: Step interrupted",
            "user: fail",
            "compaction: ## Objective\nthe summary",
            "user: instead")
        .anyMatch(line -> line.startsWith("tool_result shell: " + OpenCodeHistory.LONG_OUTPUT))
        .anyMatch(line -> line.startsWith("tool_result subagent: "))
        .noneMatch(line -> line.contains("undone"))
        .filteredOn(line -> line.contains("made_up_error"))
        .hasSize(1);
    assertThat(entries.stream().flatMap(entry -> entry.tokens().stream()))
        .startsWith(OpenCodeHistory.SCRIPTED_TOKENS);
    assertThat(messages(openCode, main).findValuesAsText("text")).contains("undone for now");
  }

  @Test
  void soAreThoseOfASubagentAndOfAForkFromBeforeTheUndo() throws Exception {
    assertThat(shown(compared(openCode, fork))).isEqualTo(shown(compared(openCode, main)));
    assertThat(shown(compared(openCode, ref(listing(openCode, "?parentID=" + main.id()).get(0)))))
        .containsSubsequence("user: child task", "assistant: ok");
  }

  /** Comes first, since a later test adds 100 MB. */
  @Test
  @Order(1)
  void aSearchFindsWhatTheEntriesHold() throws Exception {
    OpenCodeAnswers.assertSearches(openCode);
  }

  @Test
  void rowsAreThoseOfItsOwnListing() throws Exception {
    assertRows(openCode, main, fork);
  }

  @Test
  void anUpgradedHistoryIsReadAsVersion2ShowsIt(@TempDir Path folder) throws Exception {
    OpenCodeHistory history;
    try (RealOpenCode first = new RealOpenCode(folder)) {
      history = new OpenCodeHistory(first);
    }
    try (RealOpenCode2 second = new RealOpenCode2(folder)) {
      second.prompt(history.main, "after the upgrade");

      assertRows(second, history.main, history.fork);
      assertThat(listing(second, "")).hasSize(4);
      for (JsonNode child : listing(second, "?parentID=" + history.main.id())) {
        assertThat(shown(compared(second, ref(child)))).endsWith("assistant: ok");
      }
      assertThat(shown(compared(second, history.main)))
          .containsSubsequence(
              "reasoning: where to begin",
              "tool_result bash: " + OpenCodeHistory.LONG_OUTPUT,
              "context: Aborted",
              "compaction: the summary",
              "user: too much",
              "compaction: the summary",
              // The upgrade keeps neither the mark of an overflow nor an undo.
              "user: too much",
              "user: undone for now",
              "user: after the upgrade")
          .doesNotContain("user: review it");
    }
  }

  @Test
  void aLongConversationExportsInASmallHeap() throws Exception {
    SessionRef session = openCode.createEmpty(Map.of("title", "long"));
    openCode.prompt(session, "x".repeat(50_000) + LongConversation.MARK);
    Lab.sql(
        openCode.database(),
        """
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1999)
        INSERT INTO session_message (id, session_id, type, seq, time_created, time_updated, data)
        SELECT id || i, session_id, type, 1000 + i, time_created, time_updated, data
        FROM session_message, n WHERE session_id = ? AND type = 'user'
        """,
        session.id());

    LongConversation.assertExports(openCode.lab, session, 2000, 100_000_000);
  }
}
