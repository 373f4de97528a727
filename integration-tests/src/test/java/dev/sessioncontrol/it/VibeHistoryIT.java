package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.PlainSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds rows, entries and usage against Vibe's own listing and replay, and the mock's ledger. */
class VibeHistoryIT {
  private static final String SPAWN =
      "{\"code\":\"async function main() { return tools.agents.spawn({name: 'kid', message: 'child"
          + " task'}) }\"}";

  @Test
  void aRichHistoryReadsAsVibeShowsIt(@TempDir Path folder) throws Exception {
    try (RealVibe vibe = new RealVibe(folder);
        SessionControl control = vibe.open()) {
      Ledger ledger = vibe.model.keepLedger();
      SessionRef ref = converse(vibe, control);

      List<SessionEntry> entries = entries(control, ref);
      assertThat(entries.stream().map(SessionEntry::kind))
          .containsAll(EnumSet.allOf(SessionEntry.Kind.class));
      assertThat(entries.stream().map(SessionEntry::text))
          .contains("Conversation rewound")
          .doesNotContain("regretted");
      assertThat(entries)
          .filteredOn(entry -> entry.kind() == SessionEntry.Kind.TOOL_RESULT)
          .anyMatch(entry -> entry.text().contains("printed-42"));

      SessionRow row = control.find(ref).orElseThrow();
      assertThat(vibe.editor().call("session/list", Map.of()).path("sessions"))
          .singleElement()
          .returns(ref.id(), listed -> listed.path("sessionId").asText())
          .returns(row.title().orElseThrow(), listed -> listed.path("title").asText())
          .returns(row.cwd().orElseThrow(), listed -> listed.path("cwd").asText())
          .returns(row.updatedAt(), listed -> Json.time(listed.path("updatedAt")));
      SessionQuery all = SessionQuery.builder().children(true).build();
      assertThat(control.usage(all, UsageReport.By.HARNESS).total().tokens())
          .isEqualTo(ledger.total(VibeHistoryIT::isInVibesSum));
      PlainSearch.of(control, HarnessId.VIBE).assertFindsPieces(control, 1, 40);
      assertThat(entries.stream().map(VibeHistoryIT::shown))
          .containsExactlyElementsOf(replayed(vibe.editor().replay(ref.id())));
      vibe.leave(ref.id());

      Lab.failure(Reason.NO_DOOR, Effect.NONE, () -> control.fork(ref));
      SessionRef child =
          control.stream(all).filter(one -> one.parent().isPresent()).findAny().orElseThrow().ref();
      assertThat(entries(control, child).get(0).text()).isEqualTo("child task");
      SessionMutationOutcome trashed =
          control.mutate(SessionVerb.DELETE, SessionMutation.builder(ref).keepBackup(true).build());
      assertThat(trashed.affected()).containsExactly(child);
      assertThat(vibe.folder(child)).doesNotExist();
      control.restore(trashed.backup().orElseThrow());
      assertThat(control.stream(all).map(SessionRow::ref)).containsExactlyInAnyOrder(ref, child);
    }
  }

  private static SessionRef converse(RealVibe vibe, SessionControl control) throws Exception {
    vibe.model
        .script
        .when(
            "use a tool",
            Script.Reply.text("I will")
                .thinking("hm, 日本")
                .calling("bash", "{\"command\":\"echo printed-$((6*7))\"}"))
        .when("delegate", Script.Reply.text("").calling("run_typescript", SPAWN));
    String id = vibe.editor().start();
    vibe.editor().prompt(id, "hello \"é\"\n日本 😀");
    vibe.editor().prompt(id, "use a tool");
    vibe.editor().prompt(id, "regretted");
    vibe.leave(id);
    String regretted =
        vibe.editor().replay(id).stream()
            .filter(update -> update.at("/content/text").asText().equals("regretted"))
            .findAny()
            .orElseThrow()
            .path("messageId")
            .asText();
    vibe.editor().call("_rewind/to", Map.of("sessionId", id, "messageId", regretted));
    vibe.editor().prompt(id, "long " + "enough to fill a chunk ".repeat(4000));
    vibe.model.chatAnswer = "<summary>so far</summary>";
    vibe.editor().prompt(id, "/compact");
    vibe.model.chatAnswer = "ok";
    vibe.editor().prompt(id, "delegate");
    Lab.await(
        "the model to hear of the child's end",
        () -> {
          vibe.editor().prompt(id, "any news?");
          return vibe.model.requests.toString().contains("Subagent kid completed");
        });
    SessionRef ref = vibe.leave(id);
    control.rename(ref, "named in the journal");
    return ref;
  }

  /** Vibe stores no tokens of an answer that is nothing but a script. */
  private static boolean isInVibesSum(JsonNode request) {
    JsonNode messages = request.path("messages");
    return !messages.path(messages.size() - 1).path("content").asText().equals("delegate");
  }

  private static List<SessionEntry> entries(SessionControl control, SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries.toList();
    }
  }

  /** Vibe's replay words a tool's arguments and result anew, so those are matched by their id. */
  private static String shown(SessionEntry entry) {
    return switch (entry.kind()) {
      case USER -> "user_message_chunk " + entry.text();
      case ASSISTANT -> "agent_message_chunk " + entry.text();
      case REASONING -> "agent_thought_chunk " + entry.text();
      case TOOL_CALL -> "call " + entry.callId().orElseThrow();
      case TOOL_RESULT -> "result " + entry.callId().orElseThrow();
      case COMPACTION -> "checkpoint-compaction";
      case CONTEXT -> "checkpoint-rewind";
    };
  }

  private static List<String> replayed(List<JsonNode> updates) {
    List<String> shown = new ArrayList<>();
    for (JsonNode update : updates) {
      String kind = update.path("sessionUpdate").asText();
      String call = update.path("toolCallId").asText();
      if (kind.endsWith("_chunk")) {
        shown.add(kind + " " + update.at("/content/text").asText());
      } else if (call.startsWith("checkpoint-")) {
        shown.add(call.substring(0, call.indexOf('-', "checkpoint-".length())));
      } else if (kind.equals("tool_call")) {
        shown.addAll(List.of("call " + call, "result " + call));
      }
    }
    return shown;
  }
}
