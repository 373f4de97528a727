package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.OpenCodeAnswers.assertSame;
import static dev.sessioncontrol.it.OpenCodeHistory.text;
import static dev.sessioncontrol.testkit.fixtures.Conversations.shown;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.it.Script.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Rows and entries equal what the routes of real OpenCode 1 give, for a history that it made. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OpenCodeHistoryIT {
  private RealOpenCode openCode;
  private OpenCodeHistory history;
  private SessionRef twoEngines;

  RealOpenCode install(Path folder) throws IOException {
    return new RealOpenCode(folder);
  }

  /** Returns words from what the second engine's tool makes of notes.txt. */
  String resultOfApiRead() {
    return "the text of the notes";
  }

  boolean storesImagesFirst() {
    return false;
  }

  @BeforeAll
  void makeHistory(@TempDir Path folder) throws Exception {
    openCode = install(folder);
    twoEngines = openCode.createForApi();
    history = new OpenCodeHistory(openCode);
  }

  @AfterAll
  void stop() {
    openCode.close();
  }

  private List<SessionEntry> ours(SessionRef session) throws Exception {
    return OpenCodeAnswers.ours(openCode, session);
  }

  private List<JsonNode> messages(SessionRef session) throws Exception {
    return history.get("/session/" + session.id() + "/message").valueStream().toList();
  }

  private Stream<JsonNode> apiMessages(SessionRef session) throws Exception {
    return history
        .get("/api/session/" + session.id() + "/message?order=asc")
        .path("data")
        .valueStream();
  }

  private SessionRef create(Path folder) throws Exception {
    return openCode.server().create(folder, Map.of("title", "short"));
  }

  /** Stores a prompt and asks no model. Like every prompt, it makes an undo final. */
  private void note(SessionRef session, String text) throws Exception {
    history.post(session, "message", Map.of("noReply", true, "parts", List.of(text(text))));
  }

  private void promptThroughApi(String text) throws Exception {
    openCode.promptThroughApi(twoEngines, text);
    Lab.await("the turn to end", () -> !openCode.runsThroughApi(twoEngines));
  }

  /** The route also gives what is undone, and the prompt that a compaction stored again. */
  private List<SessionEntry> own(SessionRef session) throws Exception {
    JsonNode undone = history.get("/session/" + session.id()).at("/revert/messageID");
    List<JsonNode> live =
        new ArrayList<>(
            messages(session).stream()
                .takeWhile(message -> !message.at("/info/id").equals(undone))
                .toList());
    live.removeAll(
        live.stream()
            .filter(message -> message.at("/parts/0/text").asText().equals("too much"))
            // Kilo stores it as injected text, which is shown as such.
            .filter(message -> !message.at("/parts/0").has("synthetic"))
            .skip(1)
            .toList());
    return OpenCodeAnswers.ofClassic(live.stream());
  }

  @Test
  void entriesAreThoseOfItsOwnRoute() throws Exception {
    List<SessionEntry> entries = ours(history.main);

    assertSame(entries, own(history.main));
    assertThat(shown(entries))
        .containsSubsequence(
            "context: " + (storesImagesFirst() ? "[image dot.png]\n" : "") + "an editor's note",
            "user: look around 日本",
            "reasoning: where to begin",
            "assistant: I will look",
            "tool_result bash: " + OpenCodeHistory.LONG_OUTPUT,
            "tool_call read: {\"filePath\":\"missing.txt\"}",
            "user: delegate it",
            "user: review it",
            "tool_result bash: by hand\n",
            "user: SLOW",
            "context: Aborted",
            "context: made_up_error",
            "compaction: the summary",
            "user: too much",
            "compaction: the summary",
            "user: instead")
        .anyMatch(
            line ->
                line.contains("the text of the notes")
                    && line.contains(storesImagesFirst() ? "[file notes.txt]" : "[image dot.png]"))
        .anyMatch(line -> line.startsWith("tool_result read: File not found"))
        .anyMatch(line -> line.startsWith("tool_result task: "))
        .containsOnlyOnce("user: too much")
        .noneMatch(line -> line.contains("undone"));
    assertThat(entries.stream().flatMap(entry -> entry.tokens().stream()))
        .startsWith(OpenCodeHistory.SCRIPTED_TOKENS);
    assertThat(history.get("/session/" + history.main.id() + "/message").findValuesAsText("text"))
        .containsSubsequence("too much", "too much", "undone for now");
  }

  @Test
  void soAreThoseOfAForkAndOfSubagents() throws Exception {
    assertSame(ours(history.fork), own(history.fork));
    // Kilo's fork has copies of the subagents, and names those.
    assertThat(shown(own(history.fork)).toString().replaceAll("ses_\\w+", "ID"))
        .isEqualTo(shown(own(history.main)).toString().replaceAll("ses_\\w+", "ID"));

    List<String> prompts = new ArrayList<>();
    for (JsonNode child : history.get("/session/" + history.main.id() + "/children")) {
      SessionRef ref = SessionRef.of(openCode.harness, child.path("id").asText());
      assertSame(ours(ref), own(ref));
      prompts.add(own(ref).get(0).text());
    }
    assertThat(prompts).containsExactlyInAnyOrder("child task", "review it");
  }

  /** Comes first, since a later test adds 100 MB. */
  @Test
  @Order(1)
  void aSearchFindsWhatTheEntriesHold() throws Exception {
    OpenCodeAnswers.assertSearches(openCode);
  }

  @Test
  void rowsAreThoseOfItsOwnListing() throws Exception {
    JsonNode own = history.get("/experimental/session?archived=true");
    try (SessionControl stored = openCode.open();
        SessionControl served = openCode.through(openCode.server()).build()) {
      for (SessionControl control : List.of(stored, served)) {
        OpenCodeAnswers.assertRows(own, control, history.main, history.fork);
      }
    }
  }

  @Test
  void anUndoFromAPartHidesWhatOpenCodeThenDeletes() throws Exception {
    SessionRef session = create(openCode.lab.project);
    history.prompt(session, text("look around"));
    JsonNode call =
        messages(session)
            .get(1)
            .path("parts")
            .valueStream()
            .filter(part -> part.path("tool").asText().equals("read"))
            .findFirst()
            .orElseThrow();
    history.post(
        session, "revert", Map.of("messageID", call.path("messageID"), "partID", call.path("id")));

    List<SessionEntry> whileUndone = ours(session);
    note(session, "next");

    List<SessionEntry> afterwards = own(session);
    assertSame(whileUndone, afterwards.subList(0, afterwards.size() - 1));
    assertThat(shown(whileUndone)).last().asString().startsWith("tool_result bash");
  }

  @Test
  void anUndoAfterTheIdsWrappedHidesOnlyItself() throws Exception {
    SessionRef session = create(openCode.lab.project);
    for (String id : List.of("msg_ffffffffffff", "msg_000000000001", "msg_000000000002")) {
      history.post(
          session, "message", Map.of("messageID", id, "noReply", true, "parts", List.of(text(id))));
    }
    history.post(session, "revert", Map.of("messageID", "msg_000000000002"));

    assertThat(shown(ours(session)))
        .containsExactly("user: msg_ffffffffffff", "user: msg_000000000001");
  }

  @Test
  void theTurnsOfBothEnginesShowInTheirOrderAndTheSecondHasItsOwnUndo() throws Exception {
    openCode.model.script.when(
        "read the notes",
        Reply.text("reading").thinking("which").calling("read", "{\"path\":\"notes.txt\"}"));
    note(twoEngines, "before");
    promptThroughApi("read the notes");
    note(twoEngines, "between");
    promptThroughApi("last");

    List<SessionEntry> entries = ours(twoEngines);

    assertThat(shown(entries))
        .containsSubsequence(
            "user: before",
            "user: read the notes",
            "reasoning: which",
            "tool_call read: {\"path\":\"notes.txt\"}",
            "user: between",
            "user: last",
            "assistant: ok")
        .anyMatch(line -> line.matches("tool_result read: .*" + resultOfApiRead() + ".*"));
    List<SessionEntry> classic = own(twoEngines);
    assertSame(
        entries.stream().filter(entry -> !classic.contains(entry)).toList(),
        OpenCodeAnswers.ofApi(apiMessages(twoEngines)));

    JsonNode last =
        apiMessages(twoEngines)
            .filter(message -> message.path("text").asText().equals("last"))
            .findFirst()
            .orElseThrow();
    String revert = "/api/session/" + twoEngines.id() + "/revert/";
    history.send("POST", revert + "stage", Map.of("messageID", last.path("id")));
    List<SessionEntry> whileUndone = ours(twoEngines);
    history.send("POST", revert + "commit", Map.of());
    assertSame(whileUndone, ours(twoEngines));
    assertThat(whileUndone).hasSize(entries.size() - 1);
  }

  @Test
  void aSessionWhoseFolderIsGoneIsStillReadThroughTheServer() throws Exception {
    Path folder = Files.createDirectory(openCode.lab.home.resolve("gone"));
    SessionRef session = create(folder);
    note(session, "hello");
    Files.delete(folder);

    try (SessionControl served = openCode.through(openCode.server()).build();
        Stream<SessionEntry> entries = served.entries(session)) {
      assertThat(shown(entries.toList()))
          .satisfiesExactly(
              first -> assertThat(first).isEqualTo("user: hello"),
              second ->
                  assertThat(second).startsWith("context: Passed over any turns behind /api"));
    }
  }

  @Test
  void aLongConversationExportsInASmallHeap() throws Exception {
    SessionRef session = create(openCode.lab.project);
    note(session, "x".repeat(50_000) + LongConversation.MARK);
    for (String copies :
        List.of(
            "message SELECT id || i, session_id, time_created + i, time_updated, data",
            "part SELECT id || i, message_id || i, session_id, time_created, time_updated, data")) {
      Lab.sql(
          openCode.database(),
          """
          WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1999)
          INSERT INTO %s FROM %s, n WHERE session_id = ?
          """
              .formatted(copies, copies.substring(0, copies.indexOf(' '))),
          session.id());
    }

    LongConversation.assertExports(openCode.lab, session, 2000, 100_000_000);
  }
}
