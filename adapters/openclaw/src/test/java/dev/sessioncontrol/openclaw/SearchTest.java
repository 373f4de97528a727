package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.StateFolder.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.support.internal.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SearchTest extends OpenClawTestBase {
  private static final String KEY = "agent:main:notes";

  @BeforeEach
  void addConversation() {
    state.add(KEY, Json.object().put("sessionId", "s1").put("label", "notes"));
  }

  @Test
  void wordsThatAreJoinedOrEscapedAreFoundInBothStores() {
    String inner = "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>x<<<END_OPENCLAW_INTERNAL_CONTEXT>>>";
    Map<String, String> events =
        Map.of(
            "flamingo", Json.write(message("assistant", "flam[[reply_to:7]]ingo")),
            "heron", Json.write(message("assistant", "he[[audio_as_voice]]ron")),
            "pelican", Json.write(message("user", "peli" + inner + "can")),
            "stork",
                Json.write(message("user", "ESCAPED")).replace("ESCAPED", "\\u0053t\\u006frk"));
    ObjectNode index = Json.object();
    events.forEach(
        (word, event) -> {
          state.add("agent:main:" + word, "a bird");
          state.addEvent("agent:main:" + word, event);
          index.putObject("agent:old:" + word).put("sessionId", word).put("label", "a bird");
          state.write("agents/old/sessions/" + word + ".jsonl", event + "\n");
        });
    state.write("agents/old/sessions/sessions.json", Json.write(index));

    for (String word : events.keySet()) {
      assertThat(hits(word, false)).containsExactly("agent:main:" + word, "agent:old:" + word);
    }
  }

  @Test
  void compressedEventsAreSearched() {
    state.addEvent(KEY, message("assistant", "a Größe"));
    state.packNewestEvent();
    state.addEvent(KEY, message("toolResult", "an ibis"));
    state.packNewestEvent();

    assertThat(hits("GRÖß", false)).containsExactly(KEY);
    assertThat(hits("ibis", true)).containsExactly(KEY);
    assertThat(hits("ibis", false)).isEmpty();
  }

  @Test
  void whatIsDamagedOrInColdStorageIsAProblem() {
    state.addEvent(KEY, "{torn");
    assertThat(search("absent", false).problems()).singleElement().asString().contains("not JSON");

    state.sql("main", "UPDATE transcript_events SET event_json = '{}' WHERE seq = 2");
    state.packNewestEvent();
    state.sql("main", "UPDATE transcript_events SET event_zstd = zeroblob(40) WHERE seq = 2");
    assertThat(search("absent", false).problems()).singleElement().asString().contains("not JSON");

    state.removeTranscript(KEY);
    state.sql("main", "CREATE TABLE session_transcript_cold_archives AS SELECT 's1' session_id");
    assertThat(search("absent", false).problems())
        .singleElement()
        .asString()
        .contains("cold storage");
  }

  @Test
  void aFileThatComesOrGrowsIsNotHiddenByTheCache() {
    state.write(
        "agents/old/sessions/sessions.json",
        "{\"agent:old:a\":{\"sessionId\":\"a\",\"label\":\"a\"}}");
    SessionControl control =
        openClaw.open(openClaw.builder(false).cacheFolder(home.resolve("cache")));
    String lines = "";
    for (String word : List.of("puffin", "gannet")) {
      assertThat(control.search(SearchQuery.of(word)).hits()).isEmpty();
      lines += Json.write(message("user", word)) + "\n";
      state.write("agents/old/sessions/a.jsonl", lines);
      assertThat(control.search(SearchQuery.of(word)).hits()).hasSize(1);
    }
  }

  private List<String> hits(String phrase, boolean tools) {
    SearchPage page = search(phrase, tools);
    assertThat(page.problems()).isEmpty();
    return page.hits().stream().map(hit -> hit.row().ref().id()).toList();
  }

  private SearchPage search(String phrase, boolean tools) {
    return openClaw.control().search(SearchQuery.builder(phrase).tools(tools).build());
  }
}
