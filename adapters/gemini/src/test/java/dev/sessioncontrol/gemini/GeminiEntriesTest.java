package dev.sessioncontrol.gemini;

import static dev.sessioncontrol.gemini.GeminiFixture.append;
import static dev.sessioncontrol.gemini.GeminiFixture.header;
import static dev.sessioncontrol.gemini.GeminiFixture.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeminiEntriesTest extends OnFakeGemini {
  private static final String ACKNOWLEDGEMENT = "Got it. Thanks for the additional context!";

  /** Takes JSON with single quotes. */
  private static JsonNode json(String text) {
    JsonNode json = Json.parse(text.replace('\'', '"'));
    assertThat(json.isObject()).as(text).isTrue();
    return json;
  }

  private static ObjectNode prompt(String id, String... parts) {
    ObjectNode message = message(id, "user", "");
    ArrayNode content = message.putArray("content");
    Stream.of(parts).forEach(part -> content.addObject().put("text", part));
    return message;
  }

  private static ObjectNode answer(String id, String text) {
    return message(id, "gemini", text).put("model", "flash");
  }

  private static JsonNode patch(String key, List<String> ids) {
    ObjectNode record = Json.object();
    ids.forEach(record.putObject("$patch").putArray(key)::add);
    return record;
  }

  private static JsonNode rewind(String id) {
    return Json.object().put("$rewindTo", id);
  }

  private static JsonNode list(JsonNode... messages) {
    ObjectNode record = Json.object();
    record.putObject("$set").putArray("messages").addAll(List.of(messages));
    return record;
  }

  private List<SessionEntry> entries(JsonNode... more) throws IOException {
    if (!Files.exists(home.file(ID))) {
      append(home.file(ID), header(ID));
    }
    append(home.file(ID), more);
    return Conversations.read(home.adapter(), home.environment, REF);
  }

  private List<String> shown(JsonNode... more) throws IOException {
    return Conversations.shown(entries(more));
  }

  @Test
  void aCallHasItsResultOnceAndTheTokensOfItsLastVersion() throws IOException {
    String response = "{'functionResponse':{'id':'c','name':'ls','response':{'output':'a.txt'}}}";
    List<SessionEntry> entries =
        entries(
            prompt("1", "look"),
            answer("2", "Looking."),
            json(
                """
                {'id':'2','type':'gemini','content':'Looking.','model':'flash',
                 'thoughts':[{'subject':'Plan','description':'list it'}],
                 'tokens':{'input':110,'output':20,'cached':10,'thoughts':5},
                 'toolCalls':[{'id':'c','name':'ls','args':{'dir':'.'},'result':[%s]}]}
                """
                    .formatted(response)));

    assertThat(Conversations.shown(entries))
        .containsExactly(
            "user: look",
            "reasoning: **Plan** list it",
            "assistant: Looking.",
            "tool_call ls: {\"dir\":\".\"}",
            "tool_result ls: a.txt");
    assertThat(entries.subList(1, 4)).allMatch(entry -> entry.model().equals(Optional.of("flash")));
    assertThat(entries.subList(3, 5)).allMatch(entry -> entry.callId().equals(Optional.of("c")));
    assertThat(entries)
        .filteredOn(entry -> entry.tokens().isPresent())
        .containsExactly(entries.get(3));
    assertThat(entries.get(3).tokens()).contains(TokenCounts.of(100L, 25L, 10L, null));

    assertThat(shown(json("{'id':'3','type':'user','content':[" + response + "]}")))
        .isEqualTo(Conversations.shown(entries));
  }

  @Test
  void aMessageThatIsWrittenAgainKeepsItsFirstPlace() throws IOException {
    assertThat(shown(prompt("1", "go"), answer("2", "draft"), prompt("3", "on"), answer("2", "ok")))
        .containsExactly("user: go", "assistant: ok", "user: on");
    assertThat(shown(rewind("3"))).containsExactly("user: go", "assistant: ok");
  }

  @Test
  void patchesAreAppliedInTheirOrder() throws IOException {
    assertThat(
            shown(
                prompt("1", "old"),
                json(
                    """
                    {'id':'2','type':'gemini','content':'said','thoughts':[{'description':'hm'}],
                     'toolCalls':[{'id':'c','name':'ls','args':{},'result':'long'}]}
                    """),
                prompt("3", "first"),
                json(
                    """
                    {'$patch':{'updates':[{'id':'1','content':'newer'},{'id':'gone','content':'x'},
                     {'id':'2','content':[{'text':'hm','thought':true},{'text':'patched'},
                      {'functionCall':{'id':'c','name':'ls','args':{}}}]}]}}
                    """),
                json("{'$patch':{'id':'2','toolCalls':[{'id':'c','result':'masked'}]}}"),
                json("{'$patch':{'id':'1','content':'newest'}}"),
                patch("orderIds", List.of("3", "1", "2"))))
        .containsExactly(
            "user: first",
            "user: newest",
            "reasoning: hm",
            "assistant: patched",
            "tool_call ls: {}",
            "tool_result ls: masked");
  }

  @Test
  void theEditorsContextIsNeitherAPromptNorTheTitle() throws IOException {
    String context = "Here is the user's editor context as a JSON object.";

    assertThat(shown(prompt("1", context), prompt("2", "why?")))
        .containsExactly("context: " + context, "user: why?");
    assertThat(control.find(REF).orElseThrow().title()).contains("why?");
  }

  @Test
  void aPromptWithAFileIsTheTypedWordsInTheTitleToo() throws IOException {
    String marker = "--- Content from referenced files ---";

    assertThat(
            shown(
                prompt("1", "see @a", marker, "its text").put("displayContent", "see @a"),
                prompt("2", "from an editor", marker, "more text")))
        .containsExactly(
            "user: see @a",
            "context: " + marker + "\nits text",
            "user: from an editor",
            "context: " + marker + "\nmore text");
    assertThat(control.find(REF).orElseThrow().title()).contains("see @a");
  }

  @Test
  void whatGeminiSaysInAnothersNameIsContext() throws IOException {
    String interrupted = "[The previous response was interrupted before it completed.]";

    assertThat(
            shown(
                prompt("1", "Please continue."),
                prompt("2", "Please continue.").put("displayContent", "the prompt again"),
                message("3", "gemini", interrupted),
                message("4", "error", "Quota exceeded"),
                prompt("5", "I ran the following shell command:\nls"),
                prompt("6", "User steering update:\n<user_input>\nstop\n</user_input>\nReplan."),
                json(
                    "{'id':'7','type':'user','content':[{'inlineData':{'mimeType':'image/png'}}]}"),
                json("{'$later':{}}"),
                message("8", "hologram", "x")))
        .containsExactly(
            "user: Please continue.",
            "context: Please continue.",
            "context: " + interrupted,
            "context: Quota exceeded",
            "context: I ran the following shell command:\nls",
            "user: stop",
            "context: Replan.",
            "context: [image]",
            "context: Passed over content of the unknown type 'hologram'.");
  }

  @Test
  void aCompressionKeepsWhatWentBeforeAndItsCopiesAppearOnce() throws IOException {
    List<SessionEntry> entries =
        entries(
            prompt("1", "one"),
            answer("2", "ok"),
            prompt("3", "<hook_context>x"),
            prompt("4", "two"),
            answer("5", "ok"),
            prompt("s", "the gist"),
            message("a", "gemini", ACKNOWLEDGEMENT),
            prompt("c4", "<hook_context>x", "two"),
            message("c5", "gemini", "ok"),
            patch("removeIds", List.of("1", "2", "3", "4", "5")),
            prompt("6", "three"));

    List<String> before = List.of("user: one", "assistant: ok", "context: <hook_context>x");
    assertThat(Conversations.shown(entries).subList(0, 3)).isEqualTo(before);
    assertThat(Conversations.shown(entries).subList(3, entries.size()))
        .containsExactly("user: two", "assistant: ok", "compaction: the gist", "user: three");
    assertThat(entries.get(4).model()).contains("flash");
    assertThat(shown(rewind("c4")))
        .as("after a rewind to a copy")
        .containsExactly(before.get(0), before.get(1), before.get(2), "compaction: the gist");
  }

  @Test
  void aListOfMessagesMayHoldACompression() throws IOException {
    JsonNode compressed =
        list(
            prompt("s", "the gist"),
            message("a", "gemini", ACKNOWLEDGEMENT),
            prompt("c3", "two"),
            message("c4", "gemini", "fine"));

    assertThat(
            shown(
                prompt("1", "one"),
                prompt("3", "two"),
                answer("4", "fine"),
                compressed,
                prompt("5", "taken back"),
                compressed))
        .containsExactly("user: one", "user: two", "assistant: fine", "compaction: the gist");
  }

  @Test
  void aHistoryThatIsStoredAgainKeepsItsModel() throws IOException {
    List<SessionEntry> entries =
        entries(
            prompt("1", "one"),
            answer("2", "ok"),
            prompt("c1", "one"),
            message("c2", "gemini", "ok"),
            patch("removeIds", List.of("1", "2")));

    assertThat(Conversations.shown(entries)).containsExactly("user: one", "assistant: ok");
    assertThat(entries.get(1).model()).contains("flash");
  }

  @Test
  void aTornLineIsNamedAndARewindToItTakesNothingOlder() throws IOException {
    entries(prompt("1", "one"));
    GeminiFixture.write(home.file(ID), "{\"id\":\"2\",\"type\":\"us\n");

    assertThat(shown(answer("3", "ok")))
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo("user: one"),
            torn -> assertThat(torn).startsWith("context: Passed over a line"),
            last -> assertThat(last).isEqualTo("assistant: ok"));
    assertThat(shown(rewind("2"))).containsExactly("user: one");
  }

  @Test
  void anOldFileHasTheSameEntries() throws IOException {
    Path file = home.file(ID).resolveSibling("session-1-abcdef01.json");
    writeLegacy(file, ID, prompt("1", "é one"), message("2", "info", "note"), answer("3", "ok"));

    assertThat(Conversations.shown(Conversations.read(home.adapter(), home.environment, REF)))
        .containsExactly("user: é one", "context: note", "assistant: ok");
  }

  /** A transcript starts from the file's end, and entries from its start. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theEndOfALongFileAgreesWithTheWhole(int seed) throws IOException {
    Random random = new Random(seed);
    List<JsonNode> records = new ArrayList<>(List.of(header(ID)));
    List<ObjectNode> live = new ArrayList<>();
    for (int turn = 0; turn < 400; turn++) {
      List<ObjectNode> said =
          List.of(prompt("u" + turn, "q" + turn), answer("g" + turn, "a" + turn));
      said.forEach(message -> records.add(message.put("padding", "x".repeat(1000))));
      live.addAll(said);
      List<String> ids = live.stream().map(message -> message.path("id").asText()).toList();
      int back = Math.max(0, live.size() - 2 - 2 * random.nextInt(20));
      switch (random.nextInt(60)) {
        case 0, 1, 2, 3 -> records.add(live.get(back));
        case 4 -> {
          records.add(rewind(ids.get(back)));
          live.subList(back, live.size()).clear();
        }
        case 5 -> records.add(patch("removeIds", List.of(live.remove(0).path("id").asText())));
        case 6 -> {
          live = compressed(live.subList(back, live.size()), turn);
          records.addAll(live);
          records.add(patch("removeIds", ids));
        }
        default -> {}
      }
    }
    append(home.file(ID), records.toArray(JsonNode[]::new));

    List<String> fromTheEnd = new ArrayList<>(Calls.texts(control, REF, 50));
    Collections.reverse(fromTheEnd);
    try (Stream<SessionEntry> whole = control.entries(REF)) {
      assertThat(whole.filter(entry -> entry.kind().isMessage()).map(SessionEntry::text))
          .hasSizeGreaterThan(200)
          .doesNotHaveDuplicates()
          .isEqualTo(fromTheEnd);
    }
  }

  private static List<ObjectNode> compressed(List<ObjectNode> kept, int turn) {
    List<ObjectNode> history = new ArrayList<>();
    history.add(prompt("s" + turn, "gist" + turn));
    history.add(message("a" + turn, "gemini", ACKNOWLEDGEMENT));
    for (ObjectNode message : kept) {
      history.add(message.deepCopy().put("id", message.path("id").asText() + "'").without("model"));
    }
    return history;
  }
}
