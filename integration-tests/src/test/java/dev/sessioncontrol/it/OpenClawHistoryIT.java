package dev.sessioncontrol.it;

import static dev.sessioncontrol.testkit.fixtures.Conversations.shown;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.PlainSearch;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares rows and entries with those of OpenClaw's own gateway, on a rich history. Copies and
 * usage are tested here too, since a gateway is slow to start.
 */
class OpenClawHistoryIT {
  @TempDir private static Path folder;
  private static RealOpenClaw openClaw;
  private static OpenClawHistory rich;
  private static OpenClawHistory fork;
  private static OpenClawHistory child;
  private static List<String> keysOfTheHistory;

  @BeforeAll
  static void makeHistory() throws Exception {
    openClaw = new RealOpenClaw(folder, RealOpenClaw.VERSION);
    openClaw.start();
    rich = OpenClawHistory.rich(openClaw);
    SessionRef ref = rich.ref();
    child =
        history(
            openClaw.call("sessions.list", Map.of("spawnedBy", ref.id())).at("/sessions/0/key"));
    fork = history(call("sessions.fork", "entryId", rich.idOf("see this")).path("sessionKey"));
    openClaw.call("sessions.patch", Map.of("key", ref.id(), "label", "Rich", "pinned", true));
    keysOfTheHistory = keys(openClaw.call("sessions.list", Map.of()));
  }

  @AfterAll
  static void stopGateway() throws Exception {
    openClaw.close();
  }

  @Test
  void entriesAreThoseOfTheGatewaysHistory() throws Exception {
    rich.assertSameAsOwn(entry -> entry.text().equals("NO_REPLY"));
    fork.assertSameAsOwn(entry -> false);
    child.assertSameAsOwn(entry -> false);
  }

  @Test
  void theHistoryHasWhatItWasMeantToHave() throws Exception {
    assertThat(shown(rich.stored()))
        .containsSubsequence(
            "user: read the note",
            "reasoning: It is in a file.",
            "tool_result exec: buy milk",
            "user: see this",
            "context: [image]",
            "context: a note",
            "user: after the compaction",
            "context: NO_REPLY",
            "context: Interrupted",
            "tool_call sessions_spawn: {\"task\":\"count the stars\"}",
            "assistant: The helper saw seven.")
        .doesNotContain("user: a wrong turn")
        .anyMatch(entry -> entry.matches("(?s)compaction: .+"));
    assertThat(shown(fork.stored()))
        .contains("user: read the note")
        .doesNotContain("user: see this");
    assertThat(shown(child.stored())).contains("assistant: Seven.");
  }

  @Test
  void aSearchFindsWhatTheEntriesHold() {
    for (boolean throughGateway : List.of(false, true)) {
      try (SessionControl control = openClaw.control(throughGateway)) {
        PlainSearch plain = PlainSearch.of(control, HarnessId.OPENCLAW);
        plain.assertFinds(control, "a wrong turn");
        plain.assertFindsPieces(control, 15, throughGateway ? 5 : 60);
      }
    }
  }

  @Test
  void rowsAreThoseOfTheGatewaysList() throws Exception {
    SessionQuery query =
        SessionQuery.builder().harnesses(HarnessId.OPENCLAW).children(true).build();
    for (boolean throughGateway : List.of(false, true)) {
      try (SessionControl control = openClaw.control(throughGateway)) {
        List<SessionRow> rows = control.list(query).sessions();
        JsonNode own = openClaw.call("sessions.list", Map.of("includeDerivedTitles", true));

        assertThat(rows).map(row -> row.ref().id()).containsExactlyInAnyOrderElementsOf(keys(own));
        assertThat(rows)
            .filteredOn(row -> keysOfTheHistory.contains(row.ref().id()))
            .hasSameSizeAs(keysOfTheHistory)
            .allSatisfy(row -> assertSameAsOwn(row, own, throughGateway));
        assertThat(control.find(rich.ref()).orElseThrow())
            .returns("Rich", row -> row.title().orElseThrow())
            .returns(true, row -> row.pinned().orElseThrow());
        assertThat(control.find(child.ref()).flatMap(SessionRow::parent)).contains(rich.ref());
      }
    }
  }

  @Test
  void entriesAreTheSameBeforeAndAfterTheIndexIsRebuilt() throws Exception {
    List<SessionEntry> indexed = rich.stored();
    String mine = " WHERE session_id = '" + sessionId(rich.ref()) + "'";
    assertThat(
            Lab.sql(openClaw.database("main"), "SELECT event_json FROM transcript_events" + mine))
        .anyMatch(event -> event.contains("a wrong turn"));

    Lab.sql(
        openClaw.database("main"),
        "UPDATE session_transcript_index_state SET needs_rebuild = 1" + mine);
    Lab.sql(openClaw.database("main"), "DELETE FROM session_transcript_active_events" + mine);
    assertThat(rich.stored()).isEqualTo(indexed);

    RealOpenClaw.await(
        "the gateway to rebuild the index",
        () -> openClaw.answers("chat.history", Map.of("sessionKey", rich.ref().id())));
    assertThat(
            Lab.sql(
                openClaw.database("main"),
                "SELECT needs_rebuild FROM session_transcript_index_state" + mine))
        .containsExactly("0");
    assertThat(rich.stored()).isEqualTo(indexed);
  }

  /** It grows a copy of the database, which the gateway never sees. */
  @Test
  void aLongConversationIsExportedInLittleMemory(@TempDir Path elsewhere) throws Exception {
    int count = 100_000;
    Lab lab = new Lab(elsewhere);
    Path copy = lab.home.resolve(openClaw.lab.home.relativize(openClaw.database("main")));
    Files.createDirectories(copy.getParent());
    Lab.sql(openClaw.database("main"), "VACUUM INTO ?", copy.toString());
    Lab.sql(
        copy,
        """
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
        INSERT INTO transcript_events (session_id, seq, created_at, event_json)
        SELECT ?, 1000 + i, 0, replace(replace(?, 'ID', i), 'PARENT', i - 1) FROM n
        """,
        count,
        sessionId(rich.ref()),
        PiMessages.generated("ID", "PARENT"));

    LongConversation.assertExports(lab, rich.ref(), count, count * 1000L);
  }

  @Nested
  class Copies extends OpenClawCopies {
    Copies() {
      super(openClaw, rich.ref());
    }
  }

  @Nested
  class ContractForCopies extends CopyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) {
      return new OpenClawFixture(openClaw, emptyFolder);
    }
  }

  @Nested
  class Usage extends OpenClawUsage {
    Usage() {
      super(openClaw);
    }
  }

  /** In the state folder, a row that the gateway has no title for has its first prompt. */
  private static void assertSameAsOwn(SessionRow row, JsonNode list, boolean throughGateway) {
    JsonNode own =
        list.path("sessions")
            .valueStream()
            .filter(one -> one.path("key").asText().equals(row.ref().id()))
            .findFirst()
            .orElseThrow();
    Map<SessionRef, String> firstPrompts =
        Map.of(fork.ref(), "read the note", child.ref(), "count the stars");
    String firstPrompt = throughGateway ? null : firstPrompts.get(row.ref());
    assertThat(row)
        .returns(own.path("derivedTitle").asText(firstPrompt), ours -> ours.title().orElse(null))
        .returns(Instant.ofEpochMilli(own.path("updatedAt").asLong()), SessionRow::updatedAt)
        .returns(
            own.path("createdAt").asLong(), ours -> ours.createdAt().orElseThrow().toEpochMilli())
        .returns(own.path("pinned").asBoolean(), ours -> ours.pinned().orElseThrow())
        .returns(own.path("archived").asBoolean(), SessionRow::archived)
        .returns(
            own.path("spawnedBy").asText(""), ours -> ours.parent().map(SessionRef::id).orElse(""));
  }

  private static List<String> keys(JsonNode list) {
    return list.path("sessions").valueStream().map(row -> row.path("key").asText()).toList();
  }

  private static JsonNode call(String method, String name, String value) throws Exception {
    return openClaw.call(method, Map.of("sessionKey", rich.ref().id(), name, value));
  }

  private static OpenClawHistory history(JsonNode key) {
    return new OpenClawHistory(openClaw, SessionRef.of(HarnessId.OPENCLAW, key.asText(), "main"));
  }

  private static String sessionId(SessionRef ref) throws Exception {
    return openClaw.describe(ref).path("sessionId").asText();
  }
}
