package dev.sessioncontrol.it;

import static dev.sessioncontrol.SessionEntry.Kind.TOOL_RESULT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.testkit.PlainSearch;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares our rows and entries with those of Codex's own {@code thread/list} and read. */
class CodexHistoryIT {
  private static final Map<String, CodexHistory> histories = new HashMap<>();

  static List<String> versions() {
    return List.of(RealCodex.CURRENT, "0.140.0", "0.135.0");
  }

  @BeforeAll
  static void makeHistories(@TempDir Path folder) throws Exception {
    for (String version : versions()) {
      histories.put(
          version, new CodexHistory(Files.createDirectory(folder.resolve(version)), version));
    }
  }

  @AfterAll
  static void close() {
    histories.values().forEach(CodexHistory::close);
  }

  @ParameterizedTest
  @MethodSource("versions")
  void everyThreadReadsAsCodexReadsIt(String version) throws Exception {
    CodexHistory history = histories.get(version);
    try (CodexClient client = history.codex.client()) {
      List<String> threads =
          client.list(false).stream().map(thread -> thread.path("id").asText()).distinct().toList();
      assertThat(threads).as("the thread, its child, its review and its fork").hasSize(4);
      for (String id : threads) {
        List<JsonNode> items = history.ownItems(client, id);
        List<SessionEntry> entries = entries(history, id);

        assertThat(entries.stream().flatMap(entry -> ours(entry, history.isCurrent)))
            .as("thread %s", id)
            .containsExactlyElementsOf(theirs(items));
        assertThat(entries).allMatch(entry -> entry.notice().isEmpty() && entry.time().isPresent());
        for (JsonNode item : items) {
          if (item.hasNonNull("aggregatedOutput")) {
            assertThat(entries)
                .filteredOn(entry -> entry.kind() == TOOL_RESULT)
                .filteredOn(entry -> entry.callId().orElseThrow().equals(item.path("id").asText()))
                .singleElement()
                .matches(result -> result.text().endsWith(item.path("aggregatedOutput").asText()));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("versions")
  void eachFeatureIsInTheHistory(String version) {
    CodexHistory history = histories.get(version);
    List<String> shown = Conversations.shown(entries(history, history.thread));

    assertThat(shown)
        .containsSubsequence(
            "context: " + CodexHistory.PREAMBLE,
            "user: fix it",
            "reasoning: where is it?",
            "assistant: let me look",
            "tool_call exec_command: {\"cmd\":\"echo qui''nce\"}",
            "assistant: fixed",
            "assistant: step one\n",
            "compaction: in short",
            "context: [review: look]",
            "user: SLOW",
            "user: INSTEAD")
        .doesNotContain("user: undone", "context: INSTEAD")
        .anyMatch(entry -> entry.matches("(?s)tool_result exec_command: .*quince\n"))
        .anyMatch(entry -> entry.matches("tool_result spawn_agent: .*" + history.child + ".*"))
        .anyMatch(entry -> entry.startsWith("context: <environment_context>"));
    assertThat(shown).filteredOn(entry -> entry.matches("(?s).*turn.aborted.*")).hasSize(1);
    assertThat(Conversations.shown(entries(history, history.fork)))
        .containsSubsequence("user: fix it", "user: undone", "user: in the fork");
  }

  @ParameterizedTest
  @MethodSource("versions")
  void aSearchFindsWhatTheEntriesHold(String version) {
    try (SessionControl control = histories.get(version).codex.open()) {
      PlainSearch plain = PlainSearch.of(control, HarnessId.CODEX);
      List.of("fix it", "quince", "undone", "child task", "step one")
          .forEach(phrase -> plain.assertFinds(control, phrase));
      plain.assertFindsPieces(control, 1, 15);
    }
  }

  @ParameterizedTest
  @MethodSource("versions")
  void eachCallCountsOnceUnderItsModelAndTheSumIsCodexs(String version) {
    CodexHistory history = histories.get(version);
    List<SessionEntry> counted =
        entries(history, history.thread).stream()
            .filter(entry -> entry.tokens().isPresent())
            .toList();
    List<TokenCounts> tokens = counted.stream().map(entry -> entry.tokens().orElseThrow()).toList();

    assertThat(counted)
        .extracting(entry -> entry.kind().wireName() + " " + entry.model().orElseThrow())
        .containsExactly(
            "tool_call mock-model",
            "assistant mock-model",
            "tool_call mock-model",
            "assistant other-model",
            "compaction mock-model",
            "assistant mock-model");
    long cached = history.tokens.path("cachedInputTokens").asLong();
    assertThat(tokens.stream().mapToLong(call -> call.cacheRead().orElseThrow()).sum())
        .isEqualTo(cached);
    assertThat(tokens.stream().mapToLong(call -> call.input().orElseThrow()).sum())
        .isEqualTo(history.tokens.path("inputTokens").asLong() - cached);
    assertThat(tokens.stream().mapToLong(call -> call.output().orElseThrow()).sum())
        .isEqualTo(history.tokens.path("outputTokens").asLong());
  }

  @ParameterizedTest
  @MethodSource("versions")
  void rowsAreCodexsWithItsIndexWithoutItAndOnceItIsRebuilt(String version) throws Exception {
    CodexHistory history = histories.get(version);
    RealCodex codex = history.codex;
    List<String> own = ownRows(history);

    assertThat(ourRows(history)).containsExactlyInAnyOrderElementsOf(own);
    try (SessionControl control = codex.open();
        CodexClient client = codex.client()) {
      for (JsonNode thread : client.list(false)) {
        SessionRow row = control.find(RealCodex.ref(thread.path("id").asText())).orElseThrow();
        assertThat(row.pinned().orElse(false)).isEqualTo(thread.hasNonNull("section"));
        JsonNode spawner = thread.at("/source/subAgent/thread_spawn/parent_thread_id");
        if (row.ref().id().equals(history.child)) {
          assertThat(row.parent()).contains(RealCodex.ref(spawner.asText()));
        }
      }
      SessionRow row = control.find(RealCodex.ref(history.thread)).orElseThrow();
      assertThat(row.title()).contains("renamed");
      assertThat(row.gitBranch()).contains("topic");
      assertThat(row.pinned().orElse(false)).isEqualTo(history.isCurrent);
      assertThat(control.find(RealCodex.ref(history.withoutPrompt))).isPresent();
    }

    codex.removeIndex();
    assertThat(ourRows(history)).as("with no index").containsExactlyInAnyOrderElementsOf(own);

    List<String> rebuilt = ownRows(history);
    assertThat(ourRows(history)).as("rebuilt").containsExactlyInAnyOrderElementsOf(rebuilt);
  }

  @Test
  void aRolloutFromABackupIsListedBeforeCodexHasSeenIt(@TempDir Path folder) throws Exception {
    CodexHistory history = histories.get(RealCodex.CURRENT);
    try (RealCodex other = new RealCodex(folder, RealCodex.CURRENT)) {
      SessionRef own = other.create("its own");
      for (Path rollout : history.codex.rollouts(RealCodex.ref(history.thread))) {
        Path copy = other.home.resolve(history.codex.home.relativize(rollout));
        Files.createDirectories(copy.getParent());
        Files.copy(rollout, copy);
      }

      assertThat(rows(other).stream().map(SessionRow::ref))
          .containsExactlyInAnyOrder(own, RealCodex.ref(history.thread))
          .containsExactlyInAnyOrderElementsOf(other.ownListing(false).keySet());
    }
  }

  @Test
  void aLongThreadExportsInLittleMemory(@TempDir Path folder) throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT)) {
      SessionRef thread = codex.create("start");
      codex.addTurn(thread, "again", "FILLER");
      Path rollout = codex.rollouts(thread).get(0);
      String whole = Files.readString(rollout);
      String turn =
          whole
              .substring(whole.lastIndexOf('\n', whole.lastIndexOf("\"task_started\"")) + 1)
              .replace("FILLER", LongConversation.MARK + "x".repeat(40_000));
      try (Writer more = Files.newBufferedWriter(rollout, StandardOpenOption.APPEND)) {
        for (int i = 0; i < 2_000; i++) {
          more.write(turn);
        }
      }

      LongConversation.assertExports(codex.lab, thread, 2_000, 80_000_000);
    }
  }

  private static List<SessionEntry> entries(CodexHistory history, String id) {
    RealCodex codex = history.codex;
    return Conversations.read(codex.adapter(), codex.lab.environment, RealCodex.ref(id));
  }

  /** Codex's reader has no injected context, joins a result to its call, and once had no tools. */
  private static Stream<String> ours(SessionEntry entry, boolean withTools) {
    return switch (entry.kind()) {
      case USER, ASSISTANT, REASONING -> Stream.of(entry.kind().wireName() + ": " + entry.text());
      case TOOL_CALL -> entry.callId().filter(id -> withTools).map(id -> "call " + id).stream();
      case COMPACTION -> Stream.of("compaction");
      case CONTEXT, TOOL_RESULT -> Stream.empty();
    };
  }

  private static List<String> theirs(List<JsonNode> items) {
    List<String> shown = new ArrayList<>();
    for (JsonNode item : items) {
      switch (item.path("type").asText()) {
        case "userMessage" -> {
          String prompt = "user: " + request(item.at("/content/0/text").asText());
          // Older releases store a review's prompt twice.
          if (shown.isEmpty() || !shown.get(shown.size() - 1).equals(prompt)) {
            shown.add(prompt);
          }
        }
        case "agentMessage", "plan" -> shown.add("assistant: " + item.path("text").asText());
        case "reasoning" -> shown.add("reasoning: " + item.at("/summary/0").asText());
        case "commandExecution", "collabAgentToolCall" ->
            shown.add("call " + item.path("id").asText());
        case "contextCompaction" -> shown.add("compaction");
        default -> assertThat(item.path("type").asText()).endsWith("ReviewMode");
      }
    }
    return shown;
  }

  private static String request(String prompt) {
    return prompt.replaceFirst("(?s).*## My request:\n", "");
  }

  private static List<SessionRow> rows(RealCodex codex) {
    try (SessionControl control = codex.open()) {
      SessionPage page =
          control.list(SessionQuery.builder().harnesses(HarnessId.CODEX).children(true).build());
      assertThat(page.problems()).isEmpty();
      return page.sessions();
    }
  }

  private static List<String> ourRows(CodexHistory history) {
    return rows(history.codex).stream()
        .map(
            row ->
                String.join(
                    " | ",
                    row.ref().id(),
                    row.title().orElseThrow(),
                    row.cwd().orElseThrow(),
                    row.gitBranch().orElseThrow()))
        .toList();
  }

  private static List<String> ownRows(CodexHistory history) throws IOException {
    // After a rebuild, Codex lists a reverted thread once for each rollout, the newest first.
    Map<String, String> rows = new HashMap<>();
    try (CodexClient client = history.codex.client()) {
      for (JsonNode thread : client.list(false)) {
        String id = thread.path("id").asText();
        // We title a fork that refers to its source by its own first prompt.
        String prompt =
            history.isCurrent && id.equals(history.fork)
                ? "in the fork"
                : request(thread.path("preview").asText());
        rows.putIfAbsent(
            id,
            String.join(
                " | ",
                id,
                thread.path("name").asText(prompt),
                thread.path("cwd").asText(),
                thread.at("/gitInfo/branch").asText()));
      }
    }
    return List.copyOf(rows.values());
  }
}
