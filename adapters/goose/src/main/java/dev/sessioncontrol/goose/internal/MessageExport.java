package dev.sessioncontrol.goose.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.backup.TableRows;
import dev.sessioncontrol.support.internal.conversation.ForkCut;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** Writes the stored messages of a session as the array that goose's export has. */
record MessageExport(Sqlite database, String session) {
  private static final SqlRecords RECORDS = GooseTranscript.RECORDS;

  /** A message's place in goose's order. */
  private record Place(long created, long id) {
    static final Place FIRST = new Place(Long.MIN_VALUE, Long.MIN_VALUE);
    static final Place LAST = new Place(Long.MAX_VALUE, Long.MAX_VALUE);

    static Place of(GooseMessage message) {
      return new Place(message.created(), message.id());
    }

    static Place of(ForkCut cut) {
      String[] halves = cut.position().split(":", 2);
      return new Place(Long.parseLong(halves[0]), Long.parseLong(halves[1]));
    }
  }

  /** Gives a message's metadata as it is to be written. */
  private interface Metadata {
    ObjectNode of(SqlRow row) throws IOException;
  }

  void writeAll(OutputStream out) throws IOException {
    write(Place.LAST, MessageExport::metadata, out);
  }

  /**
   * Writes the messages up to a cut. A compaction hides all before it from the model, so where the
   * cut leaves one out, the model is given back what it had at the time.
   */
  void writeUpTo(ForkCut cut, OutputStream out) throws IOException {
    Place last = Place.of(cut);
    write(
        last,
        cut.dropsCompaction() ? new Revealing(lastSummary(last)) : MessageExport::metadata,
        out);
  }

  private void write(Place last, Metadata metadata, OutputStream out) throws IOException {
    AtomicBoolean begun = new AtomicBoolean();
    out.write('[');
    forEach(
        last,
        row -> {
          ObjectNode message =
              Json.object()
                  .put("id", row.text("message_id"))
                  .put("role", row.textOrEmpty("role"))
                  .put("created", row.number("created_timestamp"))
                  .set("metadata", metadata.of(row));
          String start = Json.write(message);
          out.write((begun.getAndSet(true) ? ",\n" : "\n").getBytes(UTF_8));
          out.write((start.substring(0, start.length() - 1) + ",\"content\":").getBytes(UTF_8));
          RECORDS.open(database, row, List.of(row.number("id"))).transferTo(out);
          out.write('}');
        });
    out.write(']');
  }

  /** Returns the place of the last summary, which is the message before its note; or the first. */
  private Place lastSummary(Place last) throws IOException {
    AtomicReference<Place> previous = new AtomicReference<>(Place.FIRST);
    AtomicReference<Place> summary = new AtomicReference<>(Place.FIRST);
    forEach(
        last,
        row -> {
          GooseMessage message = message(row);
          Place before = previous.getAndSet(Place.of(message));
          if (message.followsSummary()) {
            summary.set(before);
          }
        });
    return requireNonNull(summary.get());
  }

  /** Shows the model the messages from a place on, but for goose's commands and their replies. */
  private final class Revealing implements Metadata {
    private final Place from;
    private boolean begun;
    private boolean afterCommand;

    Revealing(Place from) {
      this.from = from;
      this.begun = from.equals(Place.FIRST);
    }

    @Override
    public ObjectNode of(SqlRow row) throws IOException {
      GooseMessage message = message(row);
      boolean isOwn = message.isCommand() || (afterCommand && message.mayBeReplyToCommand());
      afterCommand = message.isCommand();
      begun |= Place.of(message).equals(from);
      return begun && !isOwn ? metadata(row).put("agentVisible", true) : metadata(row);
    }
  }

  /** The ids are sorted apart, so that SQLite does not sort the messages' content with them. */
  private void forEach(Place last, TableRows.RowWriter writer) throws IOException {
    String sql =
        """
        SELECT id, role, created_timestamp, %s AS message_id, %s AS metadata, %s
        FROM (SELECT id AS wanted FROM messages
          WHERE session_id = ? AND (created_timestamp, id) <= (?, ?)
          ORDER BY created_timestamp, id LIMIT -1)
        CROSS JOIN messages ON id = wanted
        """
            .formatted(
                database.columnOrNull("messages", "message_id"),
                database.columnOrNull("messages", "metadata_json"),
                RECORDS.columns());
    TableRows.forEach(
        visitor -> database.scan(sql, List.of(session, last.created(), last.id()), visitor),
        writer);
  }

  private GooseMessage message(SqlRow row) throws IOException {
    long id = row.number("id");
    return new GooseMessage(
        id,
        row.number("created_timestamp"),
        row.textOrEmpty("role"),
        row.json("metadata"),
        RECORDS.read(database, row, List.of(id), new TranscriptCollector(null, 1)));
  }

  /** A message that was stored without metadata is shown to both. */
  private static ObjectNode metadata(SqlRow row) {
    ObjectNode metadata = shownToBoth();
    return row.json("metadata") instanceof ObjectNode stored ? metadata.setAll(stored) : metadata;
  }

  static ObjectNode shownToBoth() {
    return Json.object().put("userVisible", true).put("agentVisible", true);
  }
}
