package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.testkit.PlainSearch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares what we read with what Kimi Code's own server says of a history that it made. */
class KimiHistoryIT {
  private static final SessionQuery ALL =
      SessionQuery.builder().state(SessionQuery.State.ALL).build();

  @Test
  void rowsEntriesAndUsageAreKimiCodesOwn(@TempDir Path folder) throws Exception {
    try (RealKimi kimi = new RealKimi(folder);
        KimiWeb web = new KimiWeb(kimi);
        SessionControl control = kimi.open()) {
      Ledger ledger = kimi.model.keepLedger();
      SessionRef ref = makeHistory(kimi, web);
      web.post("/" + ref.id() + ":fork", Map.of("title", "a fork é"));
      web.post("/" + web.start().id() + "/profile", Map.of("title", "never used"));

      List<SessionRow> rows = control.list(ALL).sessions();
      assertThat(rows)
          .hasSize(3)
          .map(
              row ->
                  List.<Object>of(
                      row.ref().id(),
                      row.title().orElseThrow(),
                      row.cwd().orElseThrow(),
                      row.createdAt().orElseThrow(),
                      row.updatedAt()))
          .containsExactlyInAnyOrderElementsOf(ownRows(web));
      for (SessionRow row : rows) {
        assertThat(shown(control, row.ref())).isEqualTo(ownEntries(web, row.ref()));
      }
      assertThat(shown(control, ref))
          .contains("REASONING let me see", "TOOL_RESULT printed 日本\n", "COMPACTION ok")
          .doesNotContain("USER regretted");
      try (Stream<SessionEntry> entries = control.entries(ref)) {
        SessionEntry call =
            entries.filter(entry -> entry.tokens().isPresent()).findFirst().orElseThrow();
        assertThat(call.model()).contains("mock");
        assertThat(call.tokens().orElseThrow().input())
            .hasValue(ledger.lines().get(0).usage().uncached());
      }
      assertThat(
              Ledger.withoutZeroWrites(control.usage(ALL, UsageReport.By.MODEL).total().tokens()))
          .isEqualTo(ledger.total());
      PlainSearch.of(control, HarnessId.KIMI).assertFindsPieces(control, 7, 60);
    }
  }

  private static SessionRef makeHistory(RealKimi kimi, KimiWeb web) throws Exception {
    kimi.model
        .script
        .when(
            "use a tool",
            Script.Reply.text("I will")
                .thinking("let me see")
                .calling("Bash", "{\"command\":\"echo printed 日本\"}")
                .calling("Read", "{\"path\":\"missing\"}"))
        .when(
            "delegate",
            Script.Reply.text("")
                .calling("Agent", "{\"prompt\":\"child task\",\"description\":\"child\"}"));
    SessionRef ref = web.start();
    String session = "/" + ref.id();
    for (String prompt :
        List.of("why \"é\"?\nand <this>\\", "use a tool", "delegate", "regretted", "regretted")) {
      web.say(ref, prompt);
    }
    web.post(session + ":undo", Map.of("count", 2));
    web.awaitRecord(
        ref, "full_compaction.complete", () -> web.post(session + ":compact", Map.of()));
    web.say(ref, "after the compaction");
    web.begin(ref, "SLOW");
    Lab.await("the model to be asked", () -> kimi.model.slowStreamsStarted.get() > 0);
    web.awaitRecord(ref, "prompt.aborted", () -> web.post(session + ":abort", Map.of()));
    web.say(ref, "go on");
    return ref;
  }

  private static List<List<Object>> ownRows(KimiWeb web) throws Exception {
    List<List<Object>> rows = new ArrayList<>();
    for (JsonNode row : web.get("").path("items")) {
      rows.add(
          List.of(
              row.path("id").asText(),
              row.path("title").asText(),
              row.at("/metadata/cwd").asText(),
              Instant.parse(row.path("created_at").asText()),
              Instant.parse(row.path("updated_at").asText())));
    }
    return rows;
  }

  private static List<String> shown(SessionControl control, SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries.map(entry -> entry.kind() + " " + entry.text()).toList();
    }
  }

  private static List<String> ownEntries(KimiWeb web, SessionRef ref) throws Exception {
    List<String> entries = new ArrayList<>();
    for (JsonNode message : web.get("/" + ref.id() + "/messages").path("items")) {
      String speaker =
          switch (message.at("/metadata/origin/kind").asText(message.path("role").asText())) {
            case "user" -> "USER ";
            case "assistant" -> "ASSISTANT ";
            case "compaction_summary" -> "COMPACTION ";
            default -> "CONTEXT ";
          };
      List<String> parts = new ArrayList<>();
      for (JsonNode part : message.path("content")) {
        parts.add(
            switch (part.path("type").asText()) {
              case "thinking" -> "REASONING " + part.path("thinking").asText();
              case "tool_use" -> "TOOL_CALL " + part.path("input");
              case "tool_result" -> "TOOL_RESULT " + part.path("output").asText();
              default -> speaker + part.path("text").asText();
            });
      }
      entries.addAll(0, parts);
    }
    return entries;
  }
}
