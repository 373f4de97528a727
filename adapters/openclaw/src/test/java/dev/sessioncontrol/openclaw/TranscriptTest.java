package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.FakeOpenClaw.failure;
import static dev.sessioncontrol.openclaw.StateFolder.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.support.internal.Json;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TranscriptTest extends OpenClawTestBase {
  private static final String KEY = "agent:main:notes";
  private static final SessionRef TARGET = StateFolder.ref(KEY);

  @BeforeEach
  void addTarget() {
    state.add(KEY, Json.object().put("sessionId", "s1"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void pagesGiveWholeMessagesNewestFirstWhileTheConversationGoesOn(boolean throughGateway) {
    String lengthy = "é".repeat(9000);
    add(message("user", "first"), message("assistant", lengthy), message("toolResult", "output"));
    add(message("assistant", ""), message("user", "second"), message("assistant", "done"));
    SessionControl control = openClaw.control(throughGateway);

    TranscriptPage newest = control.transcript(TARGET, null, 2);
    add(message("user", "meanwhile"));
    TranscriptPage older = control.transcript(TARGET, newest.nextCursor().orElseThrow(), 2);

    assertThat(newest.messages())
        .containsExactly(
            TranscriptMessage.of(TranscriptMessage.Role.ASSISTANT, "done", Instant.ofEpochMilli(7)),
            TranscriptMessage.of(TranscriptMessage.Role.USER, "second", Instant.ofEpochMilli(7)));
    assertThat(texts(older)).containsExactly(lengthy, "first");
    assertThat(older.nextCursor()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCursorIsStaleOnceItsMessageOrItsConversationIsGone(boolean throughGateway) {
    add(message("user", "first"), message("assistant", "ok"));
    SessionControl control = openClaw.control(throughGateway);
    String cursor = control.transcript(TARGET, null, 1).nextCursor().orElseThrow();

    state.sql("main", "DELETE FROM transcript_events WHERE instr(event_json, 'first')");
    failure(Reason.STALE, Effect.NONE, () -> control.transcript(TARGET, cursor, 1));

    state.add(KEY, "another conversation");
    add(message("user", "first"), message("assistant", "ok"));
    failure(Reason.STALE, Effect.NONE, () -> control.transcript(TARGET, cursor, 1));
  }

  @Test
  void whatTheGatewayWillNotGiveWholeIsRefusedAndNotCut() {
    add(message("user", "x".repeat(2_000_001)));

    assertThat(
            failure(
                Reason.STORE_UNREADABLE,
                Effect.NONE,
                () -> openClaw.control(true).transcript(TARGET)))
        .contains("only the start");
  }

  @Test
  void injectedContextAndWhatCameBeforeAResetAreLeftOut() {
    ObjectNode hidden = message("user", "hidden");
    hidden.withObject("/message").put("display", false);
    add(message("user", "before"), Json.object().put("type", "reset"), hidden);
    add(
        message("user", "[Fri 2026-12-25 08:20 UTC] [Working directory: ~/p]\n\nfrom an editor"),
        message("user", "Sender: \u27e6openclaw:ctx\u27e7\n```json\n{}\n```\n\nfrom a chat"),
        message("user", "Sender (untrusted metadata):\n```json\n{}\n```\n\nfrom an older one"),
        message(
            "user", "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>x<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"),
        message("user", "[OpenClaw heartbeat poll]"),
        message("assistant", "HEARTBEAT_OK"),
        message("assistant", "[[reply_to_current]] answer"));

    assertThat(texts(openClaw.control().transcript(TARGET)))
        .containsExactly("answer", "from an older one", "from a chat", "from an editor");
  }

  @Test
  void aBranchThatTheIndexHasAbandonedIsLeftOut() {
    add(message("user", "kept"), message("user", "abandoned"), message("user", "not yet indexed"));
    state.sql(
        "main",
        "CREATE TABLE session_transcript_active_events AS SELECT 's1' session_id, 2 event_seq");
    state.sql(
        "main",
        "CREATE TABLE session_transcript_index_state AS SELECT 's1' session_id, 3 indexed_seq,"
            + " 0 needs_rebuild");

    assertThat(texts(openClaw.control().transcript(TARGET)))
        .containsExactly("not yet indexed", "kept");
  }

  @Test
  void aCompressedEventIsReadAndADamagedOneIsNamed() {
    add(message("user", "packed 日本"));
    state.packNewestEvent();
    SessionControl control = openClaw.control();
    assertThat(texts(control.transcript(TARGET))).containsExactly("packed 日本");

    state.sql("main", "UPDATE transcript_events SET event_json = NULL, event_zstd = zeroblob(40)");
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.transcript(TARGET));
  }

  @Test
  void aLargePictureDoesNotCountAgainstThePage() {
    ObjectNode event = message("user", "look");
    event.withArray("/message/content").addObject().put("data", "A".repeat(5_000_000));
    add(event);

    assertThat(texts(openClaw.control().transcript(TARGET))).containsExactly("look");
  }

  @Test
  void aTranscriptInColdStorageIsNotCalledEmpty() {
    state.sql("main", "CREATE TABLE session_transcript_cold_archives AS SELECT 's1' session_id");

    assertThat(
            failure(
                Reason.STORE_UNREADABLE, Effect.NONE, () -> openClaw.control().transcript(TARGET)))
        .contains("cold storage");
  }

  @Test
  void anOlderStoreIsReadFromTheFileBesideItsIndex() {
    state.write(
        "agents/old/sessions/sessions.json",
        """
        {"agent:old:a": {"sessionId": "a", "sessionFile": "/moved/away/a-topic.jsonl"},
         "agent:old:b": {"sessionId": "b"}}
        """);
    state.write(
        "agents/old/sessions/a-topic.jsonl",
        "\uFEFF%s\r\n%s\r\n{\"half"
            .formatted(Json.write(message("user", "one")), Json.write(message("user", "two"))));
    SessionControl control = openClaw.control();
    SessionRef old = StateFolder.ref("agent:old:a");

    TranscriptPage newest = control.transcript(old, null, 1);

    assertThat(texts(newest)).containsExactly("two");
    assertThat(texts(control.transcript(old, newest.nextCursor().orElseThrow(), 1)))
        .containsExactly("one");
    assertThat(control.transcript(StateFolder.ref("agent:old:b")).messages()).isEmpty();
  }

  private void add(ObjectNode... events) {
    for (ObjectNode event : events) {
      state.addEvent(KEY, event);
    }
  }

  private static List<String> texts(TranscriptPage page) {
    return page.messages().stream().map(TranscriptMessage::text).toList();
  }
}
