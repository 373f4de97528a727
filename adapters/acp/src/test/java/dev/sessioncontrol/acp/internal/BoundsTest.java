package dev.sessioncontrol.acp.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.support.internal.Json;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What an agent says is not trusted to be well formed, or to end. */
class BoundsTest {
  private static final HarnessId ID = HarnessId.of("fake");

  private static SessionList read(UnaryOperator<JsonNode> agent) {
    return SessionList.read(ID, null, agent);
  }

  private static void assertUnreadable(String words, Executable call) {
    assertThat(assertThrows(SessionControlException.class, call))
        .returns(Reason.STORE_UNREADABLE, SessionControlException::reason)
        .hasMessageContaining(words);
  }

  private static ObjectNode page(int cursor, int items) {
    ObjectNode page = Json.object().put("nextCursor", String.valueOf(cursor));
    ArrayNode sessions = page.putArray("sessions");
    IntStream.range(0, items).forEach(item -> sessions.addObject());
    return page;
  }

  @Test
  void aListThatLoopsHasNoEndOrIsNoneIsRefused() {
    assertUnreadable(
        "circle", () -> read(params -> page((params.path("cursor").asInt() + 1) % 3, 0)));
    assertUnreadable(
        "no end after 5000 pages",
        () -> read(params -> page(params.path("cursor").asInt() + 1, 0)));
    assertUnreadable(
        "no end after 100 pages",
        () -> read(params -> page(params.path("cursor").asInt() + 1, 1000)));
    assertUnreadable("no list", () -> read(params -> Json.object()));
  }

  @Test
  void anItemWithNoUsableIdIsAProblemAndNoProofOfAbsence() {
    SessionList list =
        read(
            params ->
                Json.parse(
                    "{\"sessions\": [{\"sessionId\": \"a \"}, {\"id\": \"b\"}, {\"sessionId\":"
                        + " \"c\"}, {\"sessionId\": \"c\"}]}"));

    assertThat(list.sessions()).hasSize(1);
    assertThat(list.findOnly("c")).isPresent();
    assertThat(list.problems()).containsExactly("fake listed 2 items with no id that can be used.");
    assertUnreadable("no usable id", () -> list.find("b"));
  }

  @Test
  void aReplayThatDoesNotFitIsRefusedAndNotCut() {
    Replay replay = new Replay(SessionRef.of(ID, "a"), 100);
    JsonNode chunk =
        Json.parse(
            "{\"sessionId\": \"a\", \"update\": {\"sessionUpdate\": \"user_message_chunk\","
                + " \"content\": {\"text\": \"hi\"}}}");
    replay.onNotification("session/update", chunk);
    assertThat(replay.entries()).hasSize(1);

    replay.onNotification("session/update", chunk);
    assertUnreadable("too long", replay::entries);
  }
}
