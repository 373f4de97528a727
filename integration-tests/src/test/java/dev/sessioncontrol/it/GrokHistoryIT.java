package dev.sessioncontrol.it;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.COMPACTION;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_CALL;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_RESULT;
import static dev.sessioncontrol.SessionEntry.Kind.USER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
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
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Compares our reading of a rich history with what Grok replays, exports and lists. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GrokHistoryIT {
  private RealGrok grok;
  private SessionControl control;
  private SessionRef ref;
  private SessionRef fork;
  private SessionRef plain;
  private final Map<SessionRef, List<JsonNode>> replays = new HashMap<>();
  private JsonNode listed;

  @BeforeAll
  void makeHistory(@TempDir Path folder) throws Exception {
    grok = new RealGrok(folder);
    control = grok.open();
    Files.writeString(grok.lab.project.resolve("a.txt"), "walrus");
    String git =
        "git init -qb topic && git -c user.name=a -c user.email=a@b commit -qm a --allow-empty";
    grok.lab.run(Path.of("/bin/sh"), "-c", git).succeeded();
    grok.model
        .script
        .when(
            "Look around",
            Script.Reply.text("Looking.")
                .thinking("Where to?")
                .calling("read_file", "{\"target_file\":\"a.txt\"}"))
        .when("walrus", Script.Reply.text("Seen é 日本.").thinking("A beast."))
        .when(
            "Plan it",
            Script.Reply.text("")
                .calling(
                    "todo_write",
                    "{\"todos\":[{\"id\":\"1\",\"content\":\"step\",\"status\":\"completed\"}]}"));
    try (AcpEditor editor =
        new AcpEditor(grok.lab, grok.program.toString(), "agent", "--no-leader", "stdio")) {
      String id = editor.start();
      ref = SessionRef.of(HarnessId.GROK, id);
      editor.prompt(id, "Look around");
      editor.prompt(id, "regretted");
      editor.call(
          "_x.ai/rewind/execute",
          Map.of(
              "sessionId", id, "targetPromptIndex", 1, "force", true, "mode", "conversation_only"));
      editor.prompt(id, "Plan it");
      editor.prompt(id, "SPAWN");
      editor.interrupt(id, "SLOW", () -> grok.model.slowStreamsStarted.get() > 0);
      grok.model.chatAnswer = "<summary>" + "The gist. ".repeat(90) + "</summary>";
      editor.prompt(id, "/compact");
      grok.model.chatAnswer = "ok";
      editor.prompt(id, "after");
      editor.call("session/close", Map.of("sessionId", id));
      editor.call("_x.ai/session/rename", Map.of("sessionId", id, "title", "a name"));
      String cwd = grok.lab.project.toString();
      JsonNode forked =
          editor.call(
              "_x.ai/session/fork", Map.of("sourceSessionId", id, "sourceCwd", cwd, "newCwd", cwd));
      fork = SessionRef.of(HarnessId.GROK, forked.path("newSessionId").asText());
      plain = SessionRef.of(HarnessId.GROK, editor.start());
      editor.prompt(plain.id(), "Look around");
      editor.call("session/close", Map.of("sessionId", plain.id()));
      for (SessionRef each : List.of(ref, fork, plain)) {
        replays.put(each, editor.replay(each.id()));
        editor.call("session/close", Map.of("sessionId", each.id()));
      }
      listed = editor.call("_x.ai/session/list", Map.of()).at("/result/sessions");
    }
  }

  @AfterAll
  void stop() {
    control.close();
    grok.close();
  }

  @Test
  void theHistoryHasEachFeature() throws IOException {
    assertThat(Files.readString(grok.folder(ref).resolve("updates.jsonl")))
        .contains("regretted", "rewind_marker");
    assertThat(replays.get(ref))
        .map(update -> update.path("sessionUpdate").asText())
        .contains("agent_thought_chunk", "tool_call", "plan", "subagent_finished");
    assertThat(Conversations.shown(entries(ref)))
        .contains("context: [turn cancelled]")
        .anyMatch(entry -> entry.startsWith("compaction: ") && entry.contains("The gist."));
  }

  @Test
  void aSubagentsEndIsContextAndItsOwnSessionCanBeRead() {
    JsonNode end =
        replays.get(ref).stream().filter(update -> update.has("output")).findFirst().orElseThrow();
    String child = end.path("child_session_id").asText();
    String output = end.path("output").asText();

    assertThat(Conversations.shown(entries(ref)))
        .contains("context: Subagent " + child + " completed\n" + output);
    assertThat(Conversations.shown(entries(SessionRef.of(HarnessId.GROK, child))))
        .containsExactly("user: child task", "assistant: " + output);
  }

  /** A subagent's start and end lie between a call and its result, and are compared above. */
  @Test
  void entriesAreWhatGrokReplays() {
    for (SessionRef each : List.of(ref, fork, plain)) {
      List<String> ours =
          entries(each).stream()
              .filter(entry -> !entry.text().startsWith("Subagent "))
              .map(GrokHistoryIT::comparable)
              .toList();

      assertThat(ours)
          .isEqualTo(replays.get(each).stream().flatMap(GrokHistoryIT::mapped).toList());
    }
  }

  @Test
  void messagesAreWhatGrokExports() throws Exception {
    List<String> exported =
        grok.lab
            .run(grok.program, "export", ref.id())
            .succeeded()
            .out()
            .lines()
            .filter(line -> !line.isBlank() && !line.startsWith("## ") && !line.startsWith("- "))
            .toList();

    assertThat(entries(ref))
        .filteredOn(entry -> entry.kind().isMessage())
        .map(SessionEntry::text)
        .isEqualTo(exported);
  }

  @Test
  void eachTurnHasTheTokensThatGrokReplays() {
    List<TokenCounts> turns = new ArrayList<>();
    for (JsonNode update : replays.get(ref)) {
      JsonNode used = update.path("usage");
      long cached = used.path("cachedReadTokens").asLong();
      if (used.isObject()) {
        long input = used.path("inputTokens").asLong() - cached;
        turns.add(TokenCounts.of(input, used.path("outputTokens").asLong(), cached, 0L));
      }
    }
    List<SessionEntry> entries = entries(ref);

    assertThat(entries.stream().flatMap(entry -> entry.tokens().stream()))
        .hasSizeGreaterThanOrEqualTo(4)
        .isEqualTo(turns);
    assertThat(entries)
        .filteredOn(entry -> entry.kind() == ASSISTANT || entry.kind() == TOOL_CALL)
        .allMatch(entry -> entry.model().equals(Optional.of("mock")));
  }

  @Test
  void aSearchFindsWhatTheEntriesHold() {
    PlainSearch.of(control, HarnessId.GROK).assertFindsPieces(control, 1, 30);
  }

  @Test
  void rowsAreWhatGrokLists() {
    SessionQuery query = SessionQuery.builder().harnesses(HarnessId.GROK).build();

    assertThat(control.list(query).sessions())
        .map(
            row ->
                List.of(
                    row.ref().id(),
                    row.title().orElse(""),
                    row.cwd().orElse(""),
                    row.gitBranch().orElse(""),
                    row.model().orElse("")))
        .contains(List.of(ref.id(), "a name", grok.lab.project.toString(), "topic", "mock"))
        .containsExactlyInAnyOrderElementsOf(
            listed
                .valueStream()
                .map(
                    own ->
                        Stream.of("sessionId", "title", "cwd", "branch", "modelId")
                            .map(key -> own.path(key).asText(""))
                            .toList())
                .toList());
  }

  @Test
  void aChatHistoryAloneGivesTheSameTurn() throws IOException {
    Path log = grok.folder(plain).resolve("updates.jsonl");
    Path aside = Files.move(log, log.resolveSibling("aside"));
    try {
      assertThat(entries(plain))
          .filteredOn(entry -> entry.kind() != CONTEXT)
          .map(GrokHistoryIT::comparable)
          .isEqualTo(replays.get(plain).stream().flatMap(GrokHistoryIT::mapped).toList());
    } finally {
      Files.move(aside, log);
    }
  }

  @Test
  void aLongSessionIsExportedInASmallHeap() throws Exception {
    Path log = grok.folder(plain).resolve("updates.jsonl");
    String original = Files.readString(log);
    String answer =
        original.lines().filter(line -> line.contains("Looking.")).findFirst().orElseThrow();
    String grown = answer.replace("Looking.", LongConversation.MARK + "x".repeat(1000)) + "\n";
    try {
      try (Writer out = Files.newBufferedWriter(log, StandardOpenOption.APPEND)) {
        for (int i = 0; i < 80_000; i++) {
          out.write(grown);
        }
      }
      LongConversation.assertExports(grok.lab, plain, 80_000, 80_000_000);
    } finally {
      Files.writeString(log, original);
    }
  }

  private List<SessionEntry> entries(SessionRef of) {
    return Conversations.read(grok.adapter(), grok.lab.environment, of);
  }

  /** A replay has no summary, and has a call's arguments only as Grok rewrote them. */
  private static String comparable(SessionEntry entry) {
    return switch (entry.kind()) {
      case COMPACTION -> "compaction";
      case TOOL_CALL -> "call " + entry.tool().orElseThrow() + " " + entry.callId().orElseThrow();
      case TOOL_RESULT -> "result " + entry.callId().orElseThrow() + ": " + entry.text();
      case CONTEXT -> entry.text();
      case USER, ASSISTANT, REASONING -> entry.kind().wireName() + ": " + entry.text();
    };
  }

  /** Grok replays a call and its result as one update, where the result came. */
  private static Stream<String> mapped(JsonNode update) {
    String text = update.at("/content/text").asText();
    String call = update.path("toolCallId").asText();
    return switch (update.path("sessionUpdate").asText()) {
      case "user_message_chunk" -> Stream.of("user: " + text);
      case "agent_message_chunk" -> Stream.of("assistant: " + text);
      case "agent_thought_chunk" -> Stream.of("reasoning: " + text);
      case "compaction_checkpoint" -> Stream.of("compaction");
      case "tool_call" ->
          Stream.of(
              "call " + update.at("/_meta/x.ai~1tool/name").asText() + " " + call,
              "result "
                  + call
                  + ": "
                  + update
                      .at("/content/0/content/text")
                      .asText(update.findPath("summary_for_prompt").asText()));
      case "plan" -> Stream.of("- [completed] " + update.at("/entries/0/content").asText());
      case "turn_completed" ->
          update.path("stop_reason").asText().equals("cancelled")
              ? Stream.of("[turn cancelled]")
              : Stream.empty();
      default -> Stream.empty();
    };
  }
}
