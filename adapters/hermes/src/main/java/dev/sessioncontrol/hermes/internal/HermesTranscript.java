package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Pages backwards through a conversation, across its compressions. A position is a row's id. */
final class HermesTranscript implements ConversationReader {
  /** How many rows one query asks for. */
  private static final int BATCH = 250;

  private final HermesHome home;
  private final MessageIds ids;
  private final Compressions compressions;
  private final Map<String, String> modelsBySegment = new HashMap<>();

  HermesTranscript(HermesHome home, Sqlite database, Conversation conversation) {
    this.home = home;
    this.ids = new MessageIds(database, conversation.ids());
    this.compressions = new Compressions(ids);
    conversation.segments().forEach(segment -> noteModel(database, segment));
  }

  @Override
  public void read(TranscriptCollector page, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      Schema schema = store.schema();
      if (schema.database().isAbsent()) {
        throw StoreErrors.unreadable(home.store(), "no such file", null);
      }
      int end = page.position().map(position -> placeOf(schema, position) + 1).orElse(ids.size());
      while (end > 0 && offerBatch(schema, end, page)) {
        end -= BATCH;
      }
    }
  }

  /** Offers the rows before a place, and returns whether more are wanted. */
  private boolean offerBatch(Schema schema, int end, TranscriptCollector page) {
    int start = Math.max(0, end - BATCH);
    compressions.settle(schema, start, end);
    boolean whole = page.wants(SessionEntry.Kind.TOOL_RESULT);
    SqlRecords records = HermesMessage.records(schema, whole);
    return ids.scan(
        schema.database(),
        IntStream.iterate(end - 1, place -> place >= start, place -> place - 1)
            .filter(place -> !compressions.isOmitted(place)),
        "id, session_id, " + HermesMessage.columns(schema) + ", " + records.columns(),
        (whole ? "" : HermesMessage.MAY_BE_SPOKEN + " AND ") + schema.isNotUndone(),
        row -> message(row).offer(schema.database(), records, page));
  }

  private HermesMessage message(SqlRow row) {
    return new HermesMessage(
        row,
        modelsBySegment.get(row.textOrEmpty("session_id")),
        compressions.isInTail((int) row.number("place")));
  }

  private int placeOf(Schema schema, String position) {
    long id = position.matches("\\d{1,18}") ? Long.parseLong(position) : -1;
    int place = ids.placeOf(id);
    if (place < 0 || !schema.database().exists("SELECT 1 FROM messages WHERE id = ?", id)) {
      throw TranscriptCollector.stalePosition();
    }
    return place;
  }

  /** No message names its model, so that is known only where a segment had no other. */
  private void noteModel(Sqlite database, Segment segment) {
    String table = "session_model_usage";
    String sql =
        "SELECT DISTINCT model FROM %s WHERE session_id = ? AND coalesce(%s, '') = ''"
            .formatted(table, database.columnOrNull(table, "task"));
    List<String> used =
        database.hasTable(table)
            ? database.list(row -> row.textOrEmpty("model"), sql, segment.id())
            : List.of();
    if (used.size() == 1) {
      modelsBySegment.put(segment.id(), used.get(0));
    } else if (used.isEmpty() && segment.model() != null) {
      modelsBySegment.put(segment.id(), segment.model());
    }
  }
}
