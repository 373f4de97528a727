package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One reading of the events of a conversation in an agent's database. */
final class DatabaseTranscript {
  /** OpenClaw compresses no event that is longer. */
  private static final int LONGEST_PACKED = 4 * 1024 * 1024;

  private static final String ONE_EVENT = "transcript_events WHERE session_id = ? AND seq = ?";
  private static final String IDENTITIES = "transcript_event_identities";
  static final SqlRecords EVENTS = new SqlRecords("event_json", ONE_EVENT, Messages.KEYS);

  private final Sqlite database;
  private final StoredSession session;

  /** The last event that OpenClaw's index of the live branch covers, or -1 while it has none. */
  private final long indexed;

  private final Branch branch = new Branch();
  private boolean sawDamage;
  private boolean sawEvent;

  DatabaseTranscript(Sqlite database, StoredSession session) {
    this.database = database;
    this.session = session;
    this.indexed = lastIndexed();
  }

  /** Stops at the latest reset, as OpenClaw's own history does. */
  void read(TranscriptCollector page) {
    checkNotCold();
    Optional<Long> start = session.start(page, "\\d{1,18}").map(Long::valueOf);
    if (start.isPresent()
        && !database.exists("SELECT 1 FROM " + ONE_EVENT, session.sessionId(), start.get())) {
      throw TranscriptCollector.stalePosition();
    }
    database.scan(
        select("seq <= ? ORDER BY seq DESC"),
        List.of(session.sessionId(), start.orElse(Long.MAX_VALUE)),
        row -> offer(row, page));
    if (sawDamage && !sawEvent) {
      throw StoreErrors.unreadable(
          database.file(), "every event of this conversation is damaged", null);
    }
  }

  /** Returns the first prompt since the latest reset. */
  Optional<String> title() {
    TranscriptCollector page = new TranscriptCollector(null, 1);
    List<String> titles = new ArrayList<>();
    database.scan(
        select("seq > ? ORDER BY seq LIMIT " + Messages.SEARCHED_FOR_A_TITLE),
        List.of(session.sessionId(), lastReset()),
        row -> {
          try {
            Messages.MEANING.title(event(row, page).preview()).ifPresent(titles::add);
            return titles.isEmpty();
          } catch (IOException e) {
            throw StoreErrors.unreadable(database.file(), e);
          }
        });
    return titles.stream().findFirst();
  }

  private String select(String rest) {
    String live =
        """
        AND (seq > %d OR EXISTS (SELECT 1 FROM session_transcript_active_events a
                                 WHERE a.session_id = e.session_id AND a.event_seq = e.seq))
        """;
    return "SELECT seq, %s AS packed, %s FROM transcript_events e WHERE session_id = ? %s AND %s"
        .formatted(
            packed(database), EVENTS.columns(), indexed < 0 ? "" : live.formatted(indexed), rest);
  }

  private boolean offer(SqlRow row, TranscriptCollector page) {
    long seq = row.number("seq");
    try {
      StoredRecord event = event(row, page);
      if (!event.preview().isObject()) {
        sawDamage = true;
        page.passOver(SqlRecords.damaged(database, List.of(session.sessionId(), seq)));
        return true;
      }
      sawEvent = true;
      if (seq > indexed && !branch.takes(event.preview(), id -> hasBefore(id, seq))) {
        return !branch.hasEnded();
      }
      return !Messages.isReset(event.preview())
          && event.offer(Messages.MEANING, session.position(seq))
          && !branch.hasEnded();
    } catch (IOException e) {
      throw StoreErrors.unreadable(database.file(), e);
    }
  }

  private StoredRecord event(SqlRow row, TranscriptCollector page) throws IOException {
    if (!row.has("packed")) {
      return EVENTS.read(database, row, List.of(session.sessionId(), row.number("seq")), page);
    }
    byte[] json = unpack(row.bytes("packed"), database.file());
    return new StoredRecord(() -> new ByteArrayInputStream(json), json.length, Messages.KEYS, page);
  }

  /** A damaged frame gives no bytes, which are no event. */
  static byte[] unpack(byte[] frame, Path file) {
    try (InputStream event = Zstd.decompress(new ByteArrayInputStream(frame), file)) {
      return event.readNBytes(LONGEST_PACKED);
    } catch (IOException damaged) {
      return new byte[0];
    }
  }

  private boolean hasBefore(String id, long seq) {
    return database.exists(
        "SELECT 1 FROM " + IDENTITIES + " WHERE session_id = ? AND event_id = ? AND seq < ?",
        session.sessionId(),
        id,
        seq);
  }

  private long lastReset() {
    return seqOf(IDENTITIES, "seq", "event_type = 'reset' ORDER BY seq DESC");
  }

  private long lastIndexed() {
    return seqOf("session_transcript_index_state", "indexed_seq", "NOT needs_rebuild");
  }

  /** Returns a column of this conversation's first matching row in a table, or else -1. */
  private long seqOf(String table, String column, String condition) {
    String sql = "SELECT %s FROM %s WHERE session_id = ? AND %s";
    return database.hasTable(table)
        ? database
            .first(sql.formatted(column, table, condition), session.sessionId())
            .map(row -> row.number(column))
            .orElse(-1L)
        : -1;
  }

  /** Returns the column of an event that is compressed, or NULL if there is none. */
  static String packed(Sqlite database) {
    return database.columnOrNull("transcript_events", "event_zstd");
  }

  static boolean isCold(Sqlite database, String sessionId) {
    String table = "session_transcript_cold_archives";
    return database.hasTable(table)
        && database.exists("SELECT 1 FROM " + table + " WHERE session_id = ?", sessionId);
  }

  private void checkNotCold() {
    if (isCold(database, session.sessionId())) {
      throw StoreErrors.unreadable(
          database.file(),
          "the transcript is in OpenClaw's cold storage. Open the conversation once, or give the"
              + " gateway's address as baseUrl",
          null);
    }
  }
}
