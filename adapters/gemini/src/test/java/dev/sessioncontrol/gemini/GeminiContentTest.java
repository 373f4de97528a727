package dev.sessioncontrol.gemini;

import static dev.sessioncontrol.gemini.GeminiFixture.append;
import static dev.sessioncontrol.gemini.GeminiFixture.header;
import static dev.sessioncontrol.gemini.GeminiFixture.message;
import static dev.sessioncontrol.gemini.GeminiFixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GeminiContentTest extends OnFakeGemini {
  private static final String OTHER = "bbbbbbbb-0000-4000-8000-000000000000";
  private static final String THIRD = "cccccccc-0000-4000-8000-000000000000";

  /** Takes JSON with single quotes. */
  private void addLine(String json) throws IOException {
    write(home.file(ID), json.replace('\'', '"') + "\n");
  }

  private Path legacyFile() {
    return home.project.resolve("chats/session-1-abcdef01.json");
  }

  /** Returns an answer with so many times the {@link #tokens} of one. */
  private static ObjectNode call(String id, int times) {
    ObjectNode call = message(id, "gemini", "Done.").put("model", "flash");
    call.putObject("tokens")
        .put("input", 110 * times)
        .put("cached", 10 * times)
        .put("output", 20 * times)
        .put("thoughts", 5 * times);
    return call;
  }

  private static TokenCounts tokens(long times) {
    return TokenCounts.of(100 * times, 25 * times, 10 * times, null);
  }

  private UsageReport usage(UsageReport.By by) {
    return control.usage(SessionQuery.builder().build(), by);
  }

  private Map<String, TokenCounts> tokensBy(UsageReport.By by) {
    UsageReport report = usage(by);
    assertThat(report.problems()).isEmpty();
    return report.groups().stream()
        .collect(Collectors.toMap(group -> group.key().orElseThrow(), UsageGroup::tokens));
  }

  private SearchPage search(String phrase) {
    return control.search(SearchQuery.builder(phrase).tools(true).build());
  }

  @Test
  void aWordThatIsSplitOverPartsIsFound() throws IOException {
    home.create(ID, "hello");
    addLine(
        "{'id':'a','type':'gemini','content':[{'text':'wal'},{'text':'hm','thought':true},{'text':'\\u0072us'}]}");
    addLine(
        "{'id':'b','type':'user','content':'sent','displayContent': [ 'oct', {'text':'o'}, 'pus'"
            + " ]}");
    addLine(
        "{'id':'c','type':'gemini','toolCalls':[{'id':'1','result':[{'text':'nar'},{'text':'whal'}]}]}");
    addLine("{'$patch':{'id':'answer','content':[{'text':'\\u6570'},{'text':'\\u636e'}]}}");

    for (String phrase : List.of("WALRUS", "octopus", "narwhal", "数据")) {
      assertThat(search(phrase).hits()).as(phrase).hasSize(1);
    }
  }

  @Test
  void anOlderFileIsSearchedAcrossItsLines() throws IOException {
    JsonNode answer =
        Json.parse(
            """
            {"id": "a", "type": "gemini", "content": [{"text": "a wal"}, {"text": "rus here"}],
             "toolCalls": [{"id": "1", "name": "grep", "args": {"first": "seal", "second": ["otter"]}}]}
            """);
    writeLegacy(legacyFile(), ID, message("p", "user", "hello"), answer);

    assertThat(search("walrus here").hits()).hasSize(1);
    assertThat(search("seal\",\"second\":[\"otter").hits()).hasSize(1);
  }

  @Test
  void partsTooLongToHoldAreStillSearched() throws IOException {
    home.create(ID, "hello");
    addLine(
        "{'id':'a','type':'gemini','content':['%swal','rus']}".formatted(" ".repeat(1_100_000)));

    assertThat(search("walrus").hits()).hasSize(1);
  }

  @Test
  void aFileWithoutThePhraseIsNotRead() throws IOException {
    home.create(ID, "hello");
    // Reading this would be a problem.
    addLine("{'id':'a','type':'novel','content':[{'text':'wal'},{'text':'nut'}]}");

    assertThat(search("walrus").problems()).isEmpty();
    assertThat(search("walnut").problems()).hasSize(1);
  }

  @Test
  void aDamagedLineIsAProblem() throws IOException {
    home.create(ID, "hello");
    addLine("{'id':'a','type':'gemini','tokens':{'inp");
    append(home.file(ID), call("b", 1));

    assertThat(search("walrus").problems()).hasSize(1);
    assertThat(usage(UsageReport.By.HARNESS).problems()).hasSize(1);
    assertThat(usage(UsageReport.By.HARNESS).total().tokens()).isEqualTo(tokens(1));
  }

  @Test
  void eachCallCountsOnceThoughItIsRewrittenUndoneOrListed() throws IOException {
    home.create(ID, "hello");
    append(
        home.file(ID),
        call("a", 1).putNull("tokens"),
        call("a", 1),
        call("a", 1),
        call("undone", 2));
    addLine("{'$rewindTo':'undone'}");
    ObjectNode list = Json.object();
    list.putObject("$set")
        .putArray("messages")
        .add(call("a", 1))
        .add(call("b", 4).put("model", "pro"));
    append(home.file(ID), list);

    assertThat(tokensBy(UsageReport.By.MODEL))
        .containsOnly(entry("flash", tokens(3)), entry("pro", tokens(4)));
  }

  @Test
  void aForkCountsWhatItCopiedOnlyOnceItsSourceIsGone() throws IOException {
    home.create(ID, "hello");
    append(home.file(ID), call("a", 1));
    home.create(home.file(OTHER), header(OTHER).put("startTime", "2026-02-01T00:00:00Z"), "hello");
    append(home.file(OTHER), call("a", 1), call("b", 2).put("timestamp", "2026-02-02T00:00:00Z"));

    assertThat(tokensBy(UsageReport.By.CONVERSATION))
        .containsOnly(entry(ID, tokens(1)), entry(OTHER, tokens(2)));
    Files.delete(home.file(ID));
    assertThat(tokensBy(UsageReport.By.CONVERSATION)).containsOnly(entry(OTHER, tokens(3)));
  }

  @Test
  void aConversationHasTheCallsAndBytesOfItsCopiesAndSubagents() throws IOException {
    append(home.file(ID), header(ID), message("p", "user", "hello"), call("a", 1));
    writeLegacy(legacyFile(), ID, message("p", "user", "hello"), call("a", 1), call("lost", 2));
    Path child = home.project.resolve("chats/" + ID + "/" + THIRD + ".jsonl");
    append(
        child, header(THIRD).put("kind", "subagent"), message("p", "user", "task"), call("c", 4));
    long bytes = Files.size(home.file(ID)) + Files.size(legacyFile()) + Files.size(child);

    assertThat(tokensBy(UsageReport.By.CONVERSATION)).containsOnly(entry(ID, tokens(7)));
    assertThat(usage(UsageReport.By.HARNESS).total().bytes()).hasValue(bytes);
    write(home.project.resolve("tool-outputs/session-" + ID + "/out.txt"), "12345");
    assertThat(usage(UsageReport.By.HARNESS).total().bytes()).hasValue(bytes + 5);
  }
}
