package dev.sessioncontrol.openclaw.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Pages backwards through the events of one conversation in an agent's database. */
record DatabaseTranscript(Sqlite database, StoredSession session) {
  /** OpenClaw compresses no event that is longer. One that is, is never held in memory whole. */
  private static final int LONGEST_SHORT_EVENT = 4 * 1024 * 1024;

  /** Stops at the latest reset, as OpenClaw's own history does. */
  void read(TranscriptCollector page) {
    checkNotCold();
    Optional<Long> start = session.start(page, "\\d{1,18}").map(Long::valueOf);
    if (start.isPresent()
        && !database.exists(
            "SELECT 1 FROM transcript_events WHERE session_id = ? AND seq = ?",
            session.sessionId(),
            start.get())) {
      throw TranscriptCollector.stalePosition();
    }
    String sql =
        """
        SELECT e.seq, %s AS packed,
          CASE WHEN octet_length(e.event_json) <= %d THEN e.event_json END AS json,
          octet_length(e.event_json) > %<d AS is_long
        FROM transcript_events e WHERE e.session_id = ? AND e.seq <= ? %s ORDER BY e.seq DESC
        """
            .formatted(
                database.columnOrNull("transcript_events", "event_zstd"),
                LONGEST_SHORT_EVENT,
                notAbandoned());
    database.scan(
        sql, List.of(session.sessionId(), start.orElse(Long.MAX_VALUE)), row -> offer(row, page));
  }

  /** An edit or a retry leaves a branch behind. OpenClaw indexes the one that it goes on with. */
  private String notAbandoned() {
    if (!database.hasTable("session_transcript_active_events")) {
      return "";
    }
    return """
    AND (EXISTS (SELECT 1 FROM session_transcript_active_events a
                 WHERE a.session_id = e.session_id AND a.event_seq = e.seq)
      OR NOT EXISTS (SELECT 1 FROM session_transcript_index_state i
                     WHERE i.session_id = e.session_id AND i.indexed_seq >= e.seq
                       AND NOT i.needs_rebuild))
    """;
  }

  private void checkNotCold() {
    String table = "session_transcript_cold_archives";
    if (database.hasTable(table)
        && database.exists(
            "SELECT 1 FROM " + table + " WHERE session_id = ?", session.sessionId())) {
      throw StoreErrors.unreadable(
          database.file(),
          "the transcript is in OpenClaw's cold storage. Open the conversation once, or give the"
              + " gateway's address as baseUrl",
          null);
    }
  }

  private boolean offer(SqlRow row, TranscriptCollector page) {
    long seq = row.number("seq");
    String position = session.position(seq);
    try {
      if (row.flag("is_long")) {
        return offerLong(seq, position, page);
      }
      JsonNode event = Json.parse(json(row));
      return !event.path("type").asText().equals("reset")
          && Messages.EVENTS
              .reader()
              .apply(event)
              .map(message -> page.offer(message, position))
              .orElse(true);
    } catch (IOException e) {
      throw StoreErrors.unreadable(database.file(), e);
    }
  }

  private String json(SqlRow row) {
    byte[] frame = row.bytes("packed");
    if (frame.length == 0) {
      return row.textOrEmpty("json");
    }
    try (InputStream event = Zstd.decompress(new ByteArrayInputStream(frame), database.file())) {
      return new String(event.readNBytes(LONGEST_SHORT_EVENT), UTF_8);
    } catch (IOException e) {
      throw StoreErrors.unreadable(database.file(), "a compressed message is damaged", e);
    }
  }

  private boolean offerLong(long seq, String position, TranscriptCollector page)
      throws IOException {
    try (JsonLines copy = JsonLines.spool(new LongEvent(database, session.sessionId(), seq))) {
      JsonLines.Line event = new JsonLines.Line(0, copy.size());
      return Messages.EVENTS.offer(
          copy, event, copy.parse(event, Messages.EVENTS.keys()), position, page);
    }
  }
}
