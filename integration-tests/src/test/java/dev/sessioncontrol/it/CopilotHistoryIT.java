package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionEntry.Kind;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.testkit.PlainSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares what the adapter reads with what Copilot's own list, replay and mock model say. */
class CopilotHistoryIT {
  private static final String TASK =
      """
      {"name": "kid", "description": "kid", "prompt": "child task", "mode": "sync",
       "agent_type": "general-purpose"}
      """;

  @Test
  void rowsEntriesAndUsageAreCopilotsOwn(@TempDir Path folder) throws Exception {
    try (RealCopilot copilot = new RealCopilot(folder);
        SessionControl control = copilot.open()) {
      Ledger ledger = copilot.model.keepLedger();
      SessionRef ref = converse(copilot);
      SessionRef fork = control.fork(ref).ref();
      control.rename(fork, "yes");
      Files.delete(copilot.folder(copilot.create("unused")).resolve("events.jsonl"));

      assertThat(control.list(SessionQuery.builder().build()).sessions())
          .extracting(CopilotHistoryIT::shown)
          .hasSize(2)
          .containsExactlyInAnyOrderElementsOf(listed(copilot));
      for (SessionRef each : List.of(ref, fork)) {
        assertThat(entries(control, each).stream().filter(entry -> entry.kind() != Kind.CONTEXT))
            .extracting(entry -> entry.kind() + " " + entry.text())
            .containsExactlyElementsOf(replayed(copilot, each));
      }
      List<SessionEntry> entries = entries(control, ref);
      assertThat(entries).extracting(SessionEntry::kind).contains(Kind.values());
      assertThat(entries.stream().filter(entry -> entry.kind() == Kind.CONTEXT))
          .extracting(SessionEntry::text)
          .containsExactly("child task", "the child's answer", "[cancelled]");
      assertThat(entries.stream().filter(entry -> entry.kind() == Kind.USER))
          .extracting(SessionEntry::text)
          .containsExactly(
              "why: \"é\" 日本 😀?\nand this", "use TOOLS", "DELEGATE", "SLOW", "at last");

      // A rewind takes the record of its turn's call out of the log.
      TokenCounts stored = ledger.total(request -> !request.toString().contains("REWOUND"));
      UsageReport usage = control.usage(SessionQuery.builder().build(), UsageReport.By.MODEL);
      assertThat(usage.problems()).isEmpty();
      assertThat(Ledger.withoutZeroWrites(usage.total().tokens())).isEqualTo(stored);
      assertThat(
              entries.stream()
                  .flatMap(entry -> entry.tokens().stream())
                  .mapToLong(TokenCounts::total)
                  .sum())
          .isEqualTo(stored.total());
      PlainSearch.of(control, HarnessId.COPILOT).assertFindsPieces(control, 16, 40);
    }
  }

  private static SessionRef converse(RealCopilot copilot) throws Exception {
    copilot
        .model
        .script
        .when(
            "use TOOLS",
            Script.Reply.text("let me see")
                .thinking("a thought")
                .calling("bash", "{\"command\": \"echo wal''rus\", \"description\": \"say\"}")
                .calling("view", "{\"path\": \"/no/such/file\"}"))
        .when("DELEGATE", Script.Reply.text("").calling("task", TASK))
        .when("child task", Script.Reply.text("the child's answer"));
    SessionRef ref = copilot.hold("session.create", UUID.randomUUID().toString());
    for (String prompt : List.of("why: \"é\" 日本 😀?\nand this", "use TOOLS", "DELEGATE")) {
      copilot.prompt(ref, prompt);
    }
    copilot.call("session.history.compact", ref);
    copilot.prompt(ref, "REWOUND");
    JsonNode points = copilot.call("session.getMessages", ref).path("events");
    String rewound =
        points
            .valueStream()
            .filter(event -> event.at("/data/content").asText().equals("REWOUND"))
            .findFirst()
            .orElseThrow()
            .path("id")
            .asText();
    copilot.call("session.history.truncate", Map.of("sessionId", ref.id(), "eventId", rewound));
    copilot.startSlowTurn(ref);
    copilot.call("session.abort", ref);
    copilot.awaitEndOfTurn();
    copilot.prompt(ref, "at last");
    copilot.call("session.destroy", ref);
    return ref;
  }

  private static List<SessionEntry> entries(SessionControl control, SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries.toList();
    }
  }

  private static List<Object> shown(SessionRow row) {
    return List.of(
        row.ref().id(),
        row.title().orElseThrow(),
        row.cwd().orElseThrow(),
        row.createdAt().orElseThrow(),
        row.updatedAt());
  }

  private static List<List<Object>> listed(RealCopilot copilot) {
    return copilot
        .call("session.list", Map.of())
        .path("sessions")
        .valueStream()
        .map(
            row ->
                List.<Object>of(
                    row.path("sessionId").asText(),
                    row.path("name").asText().replace('\n', ' '),
                    row.at("/context/cwd").asText(),
                    Instant.parse(row.path("startTime").asText()),
                    Instant.parse(row.path("modifiedTime").asText())))
        .toList();
  }

  /** Returns what the main agent's events say, as Copilot's own reader gives them. */
  private static List<String> replayed(RealCopilot copilot, SessionRef ref) {
    JsonNode page =
        copilot.call("sessions.readPersistedEvents", Map.of("sessionId", ref.id(), "max", 1000));
    assertThat(page.path("hasMore").asBoolean()).isFalse();
    List<String> said = new ArrayList<>();
    for (JsonNode event : page.path("events")) {
      JsonNode data = event.path("data");
      switch (event.has("agentId") ? "" : event.path("type").asText()) {
        case "user.message" -> said.add("USER " + data.path("content").asText());
        case "assistant.message" -> {
          said.add("REASONING " + data.path("reasoningText").asText());
          said.add("ASSISTANT " + data.path("content").asText());
        }
        case "tool.execution_start" -> said.add("TOOL_CALL " + data.path("arguments"));
        case "tool.execution_complete" ->
            said.add(
                "TOOL_RESULT "
                    + data.at(data.has("error") ? "/error/message" : "/result/content").asText());
        case "session.compaction_complete" ->
            said.add("COMPACTION " + data.path("summaryContent").asText());
        default -> {}
      }
    }
    said.removeAll(List.of("REASONING ", "ASSISTANT "));
    return said;
  }
}
