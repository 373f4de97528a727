package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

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
import dev.sessioncontrol.it.Script.Reply;
import dev.sessioncontrol.testkit.PlainSearch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares what the adapter reads of a history that Cline made with what Cline shows of it. */
class ClineHistoryIT {

  private static final SessionQuery ALL = SessionQuery.builder().harnesses(HarnessId.CLINE).build();

  private static RealCline cline;
  private static SessionControl control;
  private static Ledger ledger;
  private static SessionRef source;

  @BeforeAll
  static void makeHistory(@TempDir Path folder) throws Exception {
    cline = new RealCline(folder);
    control = cline.open();
    ledger = cline.model.keepLedger();
    Path file = Files.writeString(cline.lab.project.resolve("notes.txt"), "the \"notes\" é\n");
    cline
        .model
        .script
        .when(
            "READ",
            Reply.text("Looking.")
                .thinking("I need the file.")
                .calling("read_files", "{\"files\":[{\"path\":\"" + file + "\"}]}"))
        .when(
            "DELEGATE",
            Reply.text("")
                .calling("spawn_agent", "{\"systemPrompt\":\"Be brief.\",\"task\":\"child task\"}"))
        .when("last words", Reply.text("Farewell 日本."))
        .when("in the fork", Reply.text("Forked answer."));
    source = cline.start();
    cline.prompt(source, "READ the \"notes\"\nplease é");
    cline.prompt(source, "DELEGATE this");
    cline.prompt(source, "a long one " + "lorem ipsum ".repeat(9000));
    cline.prompt(source, "last words");
    cline.closeEditor();

    cline.openTerminal(control.resumeCommand(source), "CLINE_SESSION_BACKEND_MODE=local");
    cline.awaitShown("Farewell");
    cline.enter("/compact");
    Lab.await("the compaction", () -> Files.exists(cline.file(source, ".compaction.json")));
    cline.awaitShown("ompacted");
    cline.enter("/fork");
    cline.awaitShown("Create a fork");
    cline.press("y");
    cline.awaitShown("Forked into");
    cline.enter("now in the fork");
    cline.awaitShown("Forked answer.");
    cline.awaitEndOfTurn("Forked answer.");
    cline.closeTerminal();
  }

  @AfterAll
  static void close() throws IOException {
    control.close();
    cline.close();
  }

  private static List<SessionEntry> entries(SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries.toList();
    }
  }

  @Test
  void rowsAreWhatClineLists() throws Exception {
    List<Tuple> listed = new ArrayList<>();
    for (JsonNode row : cline.lab.run(cline.program, "history", "--json").succeeded().json()) {
      listed.add(
          tuple(
              row.path("sessionId").asText(),
              row.at("/metadata/title").asText(),
              row.path("cwd").asText(),
              row.path("model").asText(),
              Instant.parse(row.path("startedAt").asText())));
    }

    assertThat(control.list(ALL).sessions())
        .hasSize(2)
        .map(
            row ->
                tuple(
                    row.ref().id(),
                    row.title().orElseThrow(),
                    row.cwd().orElseThrow(),
                    row.model().orElseThrow(),
                    row.createdAt().orElseThrow()))
        .containsExactlyInAnyOrderElementsOf(listed);
  }

  @Test
  void entriesAreWhatClineReplays() {
    for (SessionRow row : control.list(ALL).sessions()) {
      cline.updates.clear();
      cline.load(row.ref());

      assertThat(entries(row.ref()))
          .filteredOn(entry -> entry.kind() != Kind.COMPACTION)
          .hasSizeGreaterThan(12)
          .map(entry -> tuple(entry.kind(), entry.callId().orElse(""), entry.text()))
          .containsExactlyElementsOf(
              cline.updates.stream().flatMap(ClineHistoryIT::replayed).toList());
    }
  }

  private static Stream<Tuple> replayed(JsonNode update) {
    String text = update.at("/content/text").asText();
    String call = update.path("toolCallId").asText();
    return switch (update.path("sessionUpdate").asText()) {
      case "user_message_chunk" -> Stream.of(tuple(Kind.USER, "", text));
      case "agent_message_chunk" -> Stream.of(tuple(Kind.ASSISTANT, "", text));
      case "agent_thought_chunk" -> Stream.of(tuple(Kind.REASONING, "", text));
      case "tool_call" ->
          Stream.of(tuple(Kind.TOOL_CALL, call, update.path("rawInput").toString()));
      case "tool_call_update" ->
          Stream.of(tuple(Kind.TOOL_RESULT, call, update.path("rawOutput").asText()));
      default -> Stream.empty();
    };
  }

  @Test
  void theCompactionEndsTheSourceAndHasItsSummary() {
    List<SessionEntry> entries = entries(source);

    assertThat(entries.get(entries.size() - 1).kind()).isEqualTo(Kind.COMPACTION);
    assertThat(entries.get(entries.size() - 1).text()).isNotBlank();
  }

  /** Cline stores no count of reasoning, and none of the call for a summary, which has no tools. */
  @Test
  void usageIsWhatTheModelHandedOut() {
    Predicate<JsonNode> isTurn = request -> !request.path("tools").isEmpty();
    TokenCounts handedOut = ledger.total(isTurn);
    long reasoning =
        ledger.lines().stream()
            .filter(line -> isTurn.test(line.request()))
            .mapToLong(line -> line.usage().reasoning())
            .sum();

    UsageReport report = control.usage(ALL, UsageReport.By.HARNESS);

    assertThat(report.problems()).isEmpty();
    assertThat(report.total().tokens())
        .isEqualTo(
            TokenCounts.of(
                handedOut.input().orElseThrow(),
                handedOut.output().orElseThrow() - reasoning,
                handedOut.cacheRead().orElseThrow(),
                0L));
  }

  @Test
  void aSearchFindsWhatTheEntriesHold() {
    PlainSearch.of(control, HarnessId.CLINE).assertFindsPieces(control, 1, 30);
  }
}
