package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.RealHermes.ref;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.hermes.HermesAdapter;
import dev.sessioncontrol.testkit.PlainSearch;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares rows and entries with Hermes's own listing and export, on a history that it made. */
class HermesHistoryIT {

  private static final Map<String, JsonNode> exported = new HashMap<>();

  @AutoClose private static RealHermes hermes;
  private static JsonNode made;
  private static String main;
  private static String subagent;

  @BeforeAll
  static void makeHistory(@TempDir Path folder) throws Exception {
    hermes = new RealHermes(folder);
    made = HermesHistory.make(hermes, folder);
    main = made.path("main").asText();
    hermes
        .lab
        .run(hermes.program, "sessions", "export", "-")
        .succeeded()
        .out()
        .lines()
        .map(Lab::parse)
        .forEach(session -> exported.put(session.path("id").asText(), session));
    subagent =
        exported.keySet().stream()
            .filter(id -> exported.get(id).path("model_config").asText().contains("_delegate_from"))
            .findAny()
            .orElseThrow();
  }

  @Test
  void rowsAreThoseOfItsListingAndItsExport() throws Exception {
    try (SessionControl control = hermes.lab.control().adapters(new HermesAdapter()).build()) {
      List<SessionRow> rows = control.list(SessionQuery.builder().build()).sessions();

      assertThat(rows).map(row -> row.ref().id()).isEqualTo(hermes.ownListing("default"));
      assertThat(rows)
          .map(row -> row.title().orElseThrow())
          .containsExactly("report the news", "forked", "renamed");
      for (SessionRow row : rows) {
        JsonNode own = exported.get(row.ref().id());
        JsonNode first = row.ref().id().equals(main) ? made.at("/exports/0") : own;
        assertThat(row)
            .isEqualTo(
                SessionRow.builder(row.ref(), time(newest(own).path("timestamp")))
                    .title(own.path("title").asText("report the news"))
                    .cwd(own.path("cwd").textValue())
                    .gitBranch(own.path("git_branch").textValue())
                    .createdAt(time(first.path("started_at")))
                    .model(own.path("model").asText())
                    .build());
      }
      assertThat(rows.get(2).gitBranch()).contains("fix/totals");
      assertThat(control.find(ref(subagent)).orElseThrow().parent()).contains(ref(main));
    }
  }

  @Test
  void entriesAreThoseOfItsExportsWithEachCompressionAsOneEntry() {
    List<SessionEntry> own = new ArrayList<>();
    long newestCopy = 0;
    for (int i = 0; i < made.path("exports").size(); i += 2) {
      own.addAll(entriesAfter(newestCopy, made.path("exports").path(i)));
      JsonNode compressed = made.path("exports").path(i + 1);
      List<SessionEntry> again = entriesAfter(0, compressed);
      assertThat(again).as("a summary, and copies").hasSizeGreaterThan(2);
      again.stream()
          .filter(entry -> entry.kind() == SessionEntry.Kind.COMPACTION)
          .forEach(own::add);
      newestCopy = newest(compressed).path("id").asLong();
    }
    own.addAll(entriesAfter(newestCopy, exported.get(main)));

    assertSame(main, own);
  }

  @Test
  void theEntriesOfAForkAndOfASubagentAreThoseOfTheirExports() {
    for (String id : List.of(made.path("fork").asText(), subagent)) {
      assertSame(id, entriesAfter(0, exported.get(id)));
    }
  }

  @Test
  void aSearchFindsWhatTheEntriesHold() {
    try (SessionControl control = hermes.lab.control().adapters(new HermesAdapter()).build()) {
      PlainSearch plain = PlainSearch.of(control, HarnessId.HERMES);
      plain.assertFinds(control, "take this back");
      plain.assertFindsPieces(control, 15, 60);
    }
  }

  @Test
  void theHistoryHasEveryFeature() throws Exception {
    assertThat(Conversations.shown(entries(main)))
        .map(entry -> entry.replaceFirst("(?s)(COMPLETE|compaction|Operation interrupted).*", "$1"))
        .containsSubsequence(
            "reasoning: two at once",
            "tool_call delegate_task: {\"goal\":\"child task\"}",
            "context: [ASYNC DELEGATION BATCH COMPLETE",
            "compaction",
            "context: Operation interrupted",
            "compaction",
            "user: sixth")
        .doesNotContain("user: take this back");
    assertThat(hermes.sql("SELECT content FROM messages WHERE NOT active AND NOT compacted"))
        .contains("take this back");
    assertThat(hermes.sql("SELECT id FROM messages WHERE compacted")).isNotEmpty();
    assertThat(made.at("/exports/0/id").asText()).isNotEqualTo(main);
    assertThat(Conversations.shown(entries(made.path("job").asText())))
        .satisfiesExactly(
            preamble -> assertThat(preamble).startsWith("context: [IMPORTANT: You are running as"),
            prompt -> assertThat(prompt).isEqualTo("user: report the news"),
            answer -> assertThat(answer).isEqualTo("assistant: ok"));
  }

  @Test
  void aLongConversationExportsInLittleMemory(@TempDir Path folder) throws Exception {
    try (RealHermes other = new RealHermes(folder)) {
      other.write(other.root, "add('long')");
      // The index for Hermes's own search would take most of the time.
      for (String trigger : other.sql("SELECT name FROM sqlite_master WHERE type = 'trigger'")) {
        other.sql("DROP TRIGGER " + trigger);
      }
      other.sql(
          """
          WITH RECURSIVE count(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM count WHERE n < 20000)
          INSERT INTO messages (session_id, role, timestamp, content)
          SELECT 'long', 'assistant', unixepoch(), ? || hex(zeroblob(2500)) FROM count
          """,
          LongConversation.MARK);
      LongConversation.assertExports(other.lab, ref("long"), 20_000, 100_000_000);
    }
  }

  private static void assertSame(String id, List<SessionEntry> own) {
    assertThat(Conversations.shown(entries(id))).isEqualTo(Conversations.shown(own));
    assertThat(entries(id)).isEqualTo(own);
  }

  /** Maps a message of an export, with the differences that Hermes's page lists. */
  private static List<SessionEntry> entriesOf(JsonNode message) {
    String text = message.path("content").asText("");
    String role = message.path("role").asText();
    List<SessionEntry.Builder> entries = new ArrayList<>();
    if (text.contains("[CONTEXT COMPACTION")) {
      String summary = text.split("avoid repeating it:\n|\n\n--- END OF CONTEXT", -1)[1];
      entries.add(SessionEntry.builder(SessionEntry.Kind.COMPACTION, summary));
      text = text.startsWith("[PRIOR") ? text.lines().skip(1).findFirst().orElseThrow() : "";
    }
    if (text.startsWith("[ASYNC") || text.startsWith("Operation interrupted")) {
      entries.add(SessionEntry.builder(SessionEntry.Kind.CONTEXT, text));
    } else if (role.equals("user")) {
      entries.add(SessionEntry.builder(SessionEntry.Kind.USER, text));
    } else if (role.equals("tool")) {
      entries.add(
          SessionEntry.builder(SessionEntry.Kind.TOOL_RESULT, text)
              .tool(message.path("tool_name").asText())
              .callId(message.path("tool_call_id").asText()));
    } else {
      int first = entries.size();
      entries.add(
          SessionEntry.builder(SessionEntry.Kind.REASONING, message.path("reasoning").asText("")));
      entries.add(SessionEntry.builder(SessionEntry.Kind.ASSISTANT, text));
      for (JsonNode call : message.path("tool_calls")) {
        entries.add(
            SessionEntry.builder(
                    SessionEntry.Kind.TOOL_CALL, call.at("/function/arguments").asText())
                .tool(call.at("/function/name").asText())
                .callId(call.path("id").asText()));
      }
      entries.subList(first, entries.size()).forEach(entry -> entry.model("mock"));
    }
    return entries.stream()
        .map(entry -> entry.time(time(message.path("timestamp"))).build())
        .filter(entry -> !entry.text().isBlank())
        .toList();
  }

  private static JsonNode newest(JsonNode export) {
    return export.path("messages").path(export.path("messages").size() - 1);
  }

  private static List<SessionEntry> entriesAfter(long id, JsonNode export) {
    return export
        .path("messages")
        .valueStream()
        .filter(message -> message.path("id").asLong() > id)
        .flatMap(message -> entriesOf(message).stream())
        .toList();
  }

  private static Instant time(JsonNode seconds) {
    return Instant.ofEpochMilli((long) (seconds.asDouble() * 1000));
  }

  private static List<SessionEntry> entries(String id) {
    return Conversations.read(new HermesAdapter(), hermes.lab.environment, ref(id));
  }
}
