package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.testkit.PlainSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares what the library reads with Qwen Code's own listing and replay. */
class QwenHistoryIT {
  @Test
  void rowsEntriesAndUsageAreQwenCodesOwn(@TempDir Path folder) throws Exception {
    try (RealQwen qwen = new RealQwen(folder);
        SessionControl control = qwen.open()) {
      Ledger ledger = qwen.model.keepLedger();
      SessionRef ref = makeHistory(qwen);
      SessionRef fork =
          control
              .mutate(SessionVerb.FORK, SessionMutation.builder(ref).title("a fork é").build())
              .ref();
      AcpEditor editor = qwen.editor();

      JsonNode listed =
          editor.call("session/list", Map.of("cwd", qwen.lab.project.toString())).path("sessions");
      assertThat(control.list(SessionQuery.builder().build()).sessions())
          .extracting(
              row ->
                  List.<Object>of(
                      row.ref().id(),
                      row.title().orElseThrow(),
                      row.cwd().orElseThrow(),
                      row.createdAt().orElseThrow(),
                      row.updatedAt()))
          .hasSize(2)
          .containsExactlyElementsOf(listed.valueStream().map(QwenHistoryIT::fields).toList());

      List<SessionEntry> entries;
      try (Stream<SessionEntry> all = control.entries(ref)) {
        entries = all.toList();
      }
      assertThat(entries).extracting(SessionEntry::kind).contains(SessionEntry.Kind.values());
      assertThat(entries)
          .allMatch(entry -> entry.notice().isEmpty())
          .noneMatch(entry -> entry.text().contains("dropped"));
      assertThat(entries)
          .filteredOn(entry -> entry.kind() == SessionEntry.Kind.COMPACTION)
          .extracting(SessionEntry::text)
          .containsExactly("<state_snapshot>so far</state_snapshot>");
      List<String> shown = entries.stream().flatMap(QwenHistoryIT::shown).toList();
      for (SessionRef each : List.of(ref, fork)) {
        assertThat(editor.replay(each.id()).stream().flatMap(QwenHistoryIT::shown))
            .containsExactlyElementsOf(shown);
      }

      assertThat(
              control
                  .usage(SessionQuery.builder().build(), UsageReport.By.HARNESS)
                  .total()
                  .tokens())
          .isEqualTo(ledger.total());
      PlainSearch.of(control, HarnessId.QWEN).assertFindsPieces(control, 1, 60);
    }
  }

  private static SessionRef makeHistory(RealQwen qwen) throws Exception {
    Path notes = Files.writeString(qwen.lab.project.resolve("notes.txt"), "pears and \"plums\"\n");
    qwen.model
        .script
        .when(
            "read the notes",
            Script.Reply.text("Looking.")
                .thinking("It wants the notes.")
                .calling("read_file", "{\"file_path\": \"%s\"}".formatted(notes))
                .calling("read_file", "{\"file_path\": \"%s.gone\"}".formatted(notes)))
        .when(
            "ask a child",
            Script.Reply.text("")
                .calling(
                    "agent",
                    """
                    {"description": "kid", "prompt": "count", "subagent_type": "general-purpose", "run_in_background": false}
                    """))
        .when(
            "produce the <state_snapshot>",
            Script.Reply.text("<state_snapshot>so far</state_snapshot>"));
    AcpEditor editor = qwen.editor();
    String id = editor.start();
    editor.prompt(id, "why \"é\" 日本?");
    editor.prompt(id, "read the notes");
    editor.prompt(id, "this gets dropped");
    editor.call("rewindSession", Map.of("sessionId", id, "targetTurnIndex", 2));
    editor.prompt(id, "ask a child");
    editor.prompt(id, "/compress");
    editor.interrupt(id, "SLOW", () -> qwen.model.slowStreamsStarted.get() > 0);
    editor.prompt(id, "two\nlines");
    qwen.closeInEditor(id);
    return SessionRef.of(HarnessId.QWEN, id);
  }

  private static List<Object> fields(JsonNode listed) {
    return List.of(
        listed.path("sessionId").asText(),
        listed.path("title").asText(),
        listed.path("cwd").asText(),
        Instant.parse(listed.at("/_meta/createdAt").asText()),
        Instant.parse(listed.path("updatedAt").asText()));
  }

  private static Stream<String> shown(SessionEntry entry) {
    return switch (entry.kind()) {
      case COMPACTION -> Stream.empty();
      case TOOL_CALL ->
          Stream.of("TOOL_CALL " + entry.callId().orElseThrow() + Lab.parse(entry.text()));
      case TOOL_RESULT -> Stream.of("TOOL_RESULT " + entry.callId().orElseThrow() + entry.text());
      default -> Stream.of(entry.kind() + " " + entry.text());
    };
  }

  private static Stream<String> shown(JsonNode update) {
    String text = update.at("/content/text").asText();
    String call = update.path("toolCallId").asText();
    return switch (update.path("sessionUpdate").asText()) {
      case "user_message_chunk" -> Stream.of("USER " + text);
      case "agent_thought_chunk" -> Stream.of("REASONING " + text);
      case "agent_message_chunk" ->
          update.at("/_meta/source").asText().equals("slash_command")
              ? Stream.of("CONTEXT " + text.replace("  \n", "\n"))
              : Stream.of("ASSISTANT " + text).filter(said -> !text.isEmpty());
      case "tool_call" -> Stream.of("TOOL_CALL " + call + update.path("rawInput"));
      case "tool_call_update" ->
          Stream.of("TOOL_RESULT " + call + update.at("/content/0/content/text").asText())
              .filter(result -> update.has("status"));
      default -> Stream.empty();
    };
  }
}
