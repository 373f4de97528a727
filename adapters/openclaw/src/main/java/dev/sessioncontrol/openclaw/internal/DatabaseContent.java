package dev.sessioncontrol.openclaw.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.Sieve;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A conversation in an agent's database, for a search or a count of usage. It has no stamp, since
 * OpenClaw rewrites events in place.
 */
record DatabaseContent(Path file, StoredSession session) implements StoredContent {
  private static final String TABLE = "transcript_events";
  private static final String EVENTS = TABLE + " WHERE session_id = ?";
  private static final RecordKeys USAGE_KEYS = RecordKeys.of(StoredCalls.KEYS, "");

  // A scheduled job and its latest run share a transcript, which counts for the one that owns it.
  private static final String SELECT_TRANSCRIPTS =
      """
      SELECT session_id, rowid AS place FROM session_windows WHERE session_key = ?1
      UNION ALL SELECT ?2, NULL WHERE NOT EXISTS (
        SELECT 1 FROM session_windows w JOIN session_nodes n USING (session_key)
        WHERE w.session_id = ?2 AND n.entry_valid <> -1)
      ORDER BY place NULLS LAST
      """;

  @Override
  public ConversationReader open(Deadline unused) {
    return (page, deadline) -> {
      try (Sqlite now = DatabaseStore.open(file, deadline)) {
        new DatabaseTranscript(now, session).read(page);
      }
    };
  }

  /** What is in cold storage or is damaged is left to the reader, which reports it. */
  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    Sqlite database = database(scan);
    Sieve sieve = Messages.TEXT.sieve(query, scan);
    String id = session.sessionId();
    String packed =
        "SELECT %s AS packed FROM %s AND packed IS NOT NULL %s"
            .formatted(
                DatabaseTranscript.packed(database),
                EVENTS,
                query.tools() ? "" : "AND " + isNoPackedResult(database));
    return DatabaseTranscript.isCold(database, id)
        || sieve.mayBeInJson(database, "event_json", EVENTS + " AND event_json IS NOT NULL", id)
        || !database.scan(packed, List.of(id), row -> !mayHold(row.bytes("packed"), sieve));
  }

  private boolean mayHold(byte[] packed, Sieve sieve) {
    byte[] event = DatabaseTranscript.unpack(packed, file);
    try {
      return event.length == 0 || sieve.mayBeIn(new ByteArrayInputStream(event));
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** A rewind or a timed reset moves the key to a new transcript, and the earlier ones stay. */
  @Override
  public void usage(UsageCollector usage, Scan scan) {
    Sqlite database = database(scan);
    usage.bytes(0);
    for (SqlRow row : database.query(SELECT_TRANSCRIPTS, session.ref().id(), session.sessionId())) {
      String id = row.requireText("session_id");
      if (DatabaseTranscript.isCold(database, id)) {
        usage.problem(
            "Its transcript "
                + Text.quoted(id)
                + " is in OpenClaw's cold storage, which is not read.");
      }
      usage.bytes(new TranscriptCopy(file, id).size(database));
      readCalls(database, id, usage);
    }
  }

  private void readCalls(Sqlite database, String id, UsageCollector usage) {
    String isMarked =
        StoredCalls.MARKERS.stream()
            .map(marker -> "instr(event_json, '" + marker + "')")
            .collect(joining(" OR "));
    String sql =
        "SELECT seq, %s AS packed, %s FROM %s AND iif(packed IS NULL, %s, %s) ORDER BY seq"
            .formatted(
                DatabaseTranscript.packed(database),
                DatabaseTranscript.EVENTS.columns(),
                EVENTS,
                isMarked,
                isNoPackedResult(database));
    StoredCalls calls = new StoredCalls(usage);
    database.scan(
        sql,
        List.of(id),
        row -> {
          List<?> key = List.of(id, row.number("seq"));
          JsonNode event = parse(database, row, key);
          if (event.isObject()) {
            calls.accept(event);
          } else {
            usage.problem("Passed over " + SqlRecords.damaged(database, key) + ".");
          }
          return true;
        });
  }

  private JsonNode parse(Sqlite database, SqlRow row, List<?> key) {
    try {
      return row.has("packed")
          ? Json.parse(DatabaseTranscript.unpack(row.bytes("packed"), file), USAGE_KEYS)
          : DatabaseTranscript.EVENTS
              .parser(database, row, key)
              .parse(USAGE_KEYS, ShortStrings.PREVIEW);
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** OpenClaw notes the role beside an event that it compresses, so that need not be unpacked. */
  private static String isNoPackedResult(Sqlite database) {
    return "iif(json_valid(%s), %<s ->> '$.navigation.message.role', NULL) IS NOT 'toolResult'"
        .formatted(database.columnOrNull(TABLE, "navigation_json"));
  }

  private Sqlite database(Scan scan) {
    return Sqlite.keptBy(scan, file, () -> DatabaseStore.open(file, scan.deadline()));
  }
}
