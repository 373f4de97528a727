package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.MockGeminiApi.FILLS_THE_WINDOW;
import static dev.sessioncontrol.it.MockGeminiApi.NEVER_ANSWERED;
import static dev.sessioncontrol.it.MockGeminiApi.USE_A_TOOL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.gemini.GeminiAdapter;
import dev.sessioncontrol.testkit.PlainSearch;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Compares our reading of a rich history with that of the loader in Gemini CLI's own bundle. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GeminiHistoryIT {
  private static final String SUMMARY = "<state_snapshot>the gist</state_snapshot>";
  private static final String LOADER =
      """
      const [bundle, ...files] = process.argv.slice(1);
      const { loadConversationRecord } = await import(bundle);
      console.log(JSON.stringify(await Promise.all(files.map((f) => loadConversationRecord(f)))));
      """;

  private RealGemini gemini;
  private SessionControl control;
  private String id;
  private Path file;
  private JsonNode beforeCompression;
  private JsonNode resumed;
  private JsonNode subagent;
  private JsonNode fork;

  @BeforeAll
  void makeHistory(@TempDir Path folder) throws Exception {
    gemini = new RealGemini(folder);
    control = gemini.lab.control().build();
    gemini.lab.environment.put("GEMINI_CLI_NO_RELAUNCH", "true");
    Files.writeString(gemini.lab.project.resolve("a.txt"), "walrus");
    gemini.model.delegateOn("Delegate");
    gemini.model.script.when("state_snapshot", Script.Reply.text(SUMMARY));
    Path early = folder.resolve("early.jsonl");
    try (AcpEditor editor =
        new AcpEditor(gemini.lab, gemini.program().toString(), "--acp", "--yolo")) {
      id = editor.start();
      editor.prompt(id, "first" + " and long".repeat(500));
      editor.prompt(id, "Delegate");
      // The first cancelled turn is removed by a patch, and the second by a rewind.
      for (String prompt : List.of(NEVER_ANSWERED + " once", NEVER_ANSWERED + " twice")) {
        editor.interrupt(
            id, prompt, () -> gemini.model.requests.stream().anyMatch(r -> r.contains(prompt)));
      }
      editor.prompt(id, USE_A_TOOL);
      editor.prompt(id, FILLS_THE_WINDOW);
      file = LiveFolder.filesHolding(gemini.chats, FILLS_THE_WINDOW).get(0);
      Files.copy(file, early);
      editor.prompt(id, "after");
    }
    gemini.lab.run(gemini.program(), "--resume", id, "-p", "see @a.txt").succeeded();
    gemini.lab.run(gemini.program(), "--session-file", file.toString(), "-p", "forked").succeeded();

    Path child = LiveFolder.filesHolding(gemini.chats.resolve(id), "child task").get(0);
    Path forked = LiveFolder.filesHolding(gemini.chats, "forked").get(0);
    JsonNode loaded = load(early, file, child, forked);
    beforeCompression = loaded.get(0);
    resumed = loaded.get(1);
    subagent = loaded.get(2);
    fork = loaded.get(3);
  }

  @AfterAll
  void stop() {
    control.close();
    gemini.close();
  }

  @Test
  void theHistoryHasEachFeature() throws IOException {
    assertThat(Files.readString(file))
        .contains("$rewindTo", "\"updates\"", "removeIds", "displayContent", NEVER_ANSWERED);
    assertThat(shown(beforeCompression))
        .contains(
            "reasoning: **Musing** in private", "tool_call list_directory: {\"dir_path\":\".\"}")
        .anyMatch(entry -> entry.startsWith("tool_result invoke_agent: "))
        .noneMatch(entry -> entry.contains(NEVER_ANSWERED));
    assertThat(shown(resumed))
        .contains("compaction: " + SUMMARY, "user: " + FILLS_THE_WINDOW, "user: see @a.txt")
        .noneMatch(entry -> entry.startsWith("user: first"));
  }

  /** The loader has lost what was compressed, so it is also asked about the file before that. */
  @Test
  void entriesAreTheLoadersFromBeforeAndAfterTheCompression() {
    List<String> after = shown(resumed);
    List<String> expected = new ArrayList<>(shown(beforeCompression));
    expected.add("compaction: " + SUMMARY);
    expected.addAll(after.subList(after.indexOf("user: after"), after.size()));

    assertThat(ours(resumed)).isEqualTo(expected);
  }

  @Test
  void aSubagentAndAForkAreTheLoaders() {
    assertThat(ours(subagent)).contains("user: child task").isEqualTo(shown(subagent));
    List<String> expected = new ArrayList<>(shown(fork));
    expected.add(0, "context: Imported session from " + file);
    assertThat(ours(fork)).contains("user: after", "user: forked").isEqualTo(expected);
  }

  @Test
  void eachCallOfTheModelIsCountedOnce() {
    Map<String, String> calls = new LinkedHashMap<>();
    for (JsonNode conversation : List.of(beforeCompression, resumed)) {
      for (JsonNode message : conversation.path("messages")) {
        JsonNode used = message.path("tokens");
        if (used.isObject()) {
          long cached = used.path("cached").asLong();
          long output = used.path("output").asLong() + used.path("thoughts").asLong();
          TokenCounts counts =
              TokenCounts.of(used.path("input").asLong() - cached, output, cached, null);
          calls.put(message.path("id").asText(), message.path("model").asText() + counts);
        }
      }
    }

    assertThat(entries(resumed))
        .filteredOn(entry -> entry.tokens().isPresent())
        .map(entry -> entry.model().orElseThrow() + entry.tokens().orElseThrow())
        .hasSize(8)
        .isEqualTo(List.copyOf(calls.values()));
  }

  @Test
  void aSearchFindsWhatTheEntriesHold() {
    PlainSearch.of(control, HarnessId.GEMINI).assertFindsPieces(control, 1, 30);
  }

  @Test
  void rowsAreTheLoaders() {
    SessionQuery query = SessionQuery.builder().harnesses(HarnessId.GEMINI).children(true).build();
    List<SessionRow> rows = control.list(query).sessions();

    assertThat(rows).hasSize(3);
    for (JsonNode own : List.of(resumed, subagent, fork)) {
      SessionRow row = control.find(ref(own)).orElseThrow();
      assertThat(rows).contains(row);
      assertThat(row.createdAt()).contains(Instant.parse(own.path("startTime").asText()));
      assertThat(row.updatedAt()).isEqualTo(Instant.parse(own.path("lastUpdated").asText()));
      String title = own.path("summary").asText(own.path("firstUserMessage").asText());
      // The loader takes a summary for a prompt, and we take the first prompt after it.
      assertThat(title.equals(SUMMARY) ? "Delegate" : title.replace('\n', ' '))
          .startsWith(row.title().orElseThrow().replace("…", ""));
      assertThat(row.parent().map(SessionRef::id))
          .isEqualTo(
              Optional.of(id).filter(parent -> own.path("kind").asText().equals("subagent")));
    }
  }

  @Test
  void aLongConversationIsExportedInASmallHeap() throws Exception {
    String longId = "10c90000-0000-4000-8000-000000000000";
    Path grown = gemini.chats.resolve("session-1-10c90000.jsonl");
    String message = "{\"id\":\"m%s\",\"type\":\"%s\",\"content\":\"%s\"}\n";
    try {
      try (Writer out = Files.newBufferedWriter(grown)) {
        out.write(Files.readString(file).replace(id, longId));
        for (int i = 0; i < 80_000; i++) {
          String text = LongConversation.MARK + "x".repeat(1000);
          out.write(message.formatted(i, i % 2 == 0 ? "user" : "gemini", text));
        }
      }
      LongConversation.assertExports(gemini.lab, RealGemini.ref(longId), 80_000, 80_000_000);
    } finally {
      Files.delete(grown);
    }
  }

  private JsonNode load(Path... files) throws Exception {
    Path bundle = gemini.program().toRealPath().getParent();
    List<String> words = new ArrayList<>(List.of("node", "--input-type=module", "-e", LOADER));
    try (Stream<Path> all = Files.list(bundle)) {
      Predicate<Path> isCore = each -> each.getFileName().toString().startsWith("dist-");
      words.add(all.filter(isCore).findFirst().orElseThrow().toString());
    }
    Stream.of(files).map(Path::toString).forEach(words::add);
    return Lab.parse(
        gemini.lab.run(Path.of("/usr/bin/env"), words.toArray(String[]::new)).succeeded().out());
  }

  private static SessionRef ref(JsonNode own) {
    return RealGemini.ref(own.path("sessionId").asText());
  }

  private List<SessionEntry> entries(JsonNode own) {
    return Conversations.read(new GeminiAdapter(), gemini.lab.environment, ref(own));
  }

  private List<String> ours(JsonNode own) {
    return Conversations.shown(entries(own));
  }

  /** Maps the loader's messages to entries. */
  private static List<String> shown(JsonNode conversation) {
    List<String> shown = new ArrayList<>();
    JsonNode last = conversation.path("messages").path(conversation.path("messages").size() - 1);
    for (JsonNode message : conversation.path("messages")) {
      JsonNode content = message.path("content");
      List<String> texts =
          content.isTextual()
              ? List.of(content.asText())
              : content
                  .valueStream()
                  .filter(part -> part.has("text") && !part.has("thought"))
                  .map(part -> part.path("text").asText())
                  .toList();
      String text = String.join("", texts);
      for (JsonNode thought : message.path("thoughts")) {
        shown.add(
            "reasoning: **%s** %s"
                .formatted(thought.path("subject").asText(), thought.path("description").asText()));
      }
      if (message.has("displayContent")) {
        shown.add("user: " + message.at("/displayContent/0/text").asText());
        shown.add("context: " + String.join("\n", texts.subList(1, texts.size())));
      } else if (text.equals(SUMMARY)) {
        shown.add("compaction: " + text);
      } else if (text.startsWith("<session_context>")) {
        shown.add("context: " + text);
      } else if (!text.isEmpty() && !text.startsWith("Got it. Thanks")) {
        shown.add((message.path("type").asText().equals("user") ? "user: " : "assistant: ") + text);
      }
      for (JsonNode call :
          message.has("toolCalls")
              ? message.path("toolCalls")
              : content.findValues("functionCall")) {
        shown.add("tool_call " + call.path("name").asText() + ": " + call.path("args"));
      }
      // A subagent's last call has its result only with the call.
      JsonNode holder = message.equals(last) ? message : content;
      for (JsonNode result : holder.findValues("functionResponse")) {
        String output = result.at("/response/output").asText();
        shown.add("tool_result " + result.path("name").asText() + ": " + output);
      }
    }
    return shown;
  }
}
