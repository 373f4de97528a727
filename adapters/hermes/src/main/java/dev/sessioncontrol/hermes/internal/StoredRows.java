package dev.sessioncontrol.hermes.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.backup.TableRows;
import dev.sessioncontrol.support.internal.conversation.ForkCut;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The rows of one conversation with all their columns, for a backup or a fork. */
final class StoredRows {
  private static final int BATCH = 250;

  private final Schema schema;
  private final Sqlite database;
  private final Conversation conversation;
  private final MessageIds ids;
  private final Compressions compressions;
  private final TableRows messages;

  StoredRows(DatabaseStore store, Conversation conversation) {
    this.schema = store.schema();
    this.database = schema.database();
    this.conversation = conversation;
    this.ids = new MessageIds(database, conversation.ids());
    this.compressions = new Compressions(ids);
    this.messages = new TableRows(database, "messages");
  }

  /** Returns the columns of a segment's row, but for those that are NULL. */
  ObjectNode columns(String segment) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    new TableRows(database, "sessions").writeAll("id = ?", List.of(segment), line);
    return parse(line.toByteArray());
  }

  /** Writes either the messages that the user has undone, or all the others. */
  void writeMessages(boolean undone, OutputStream out) throws IOException {
    forEach(0, ids.size(), undone, row -> messages.write(row, out));
  }

  /** Gives a chain the conversation as it is stored. */
  void feed(Chain chain) throws IOException {
    for (int segment = 0; segment < conversation.segments().size(); segment++) {
      String id = conversation.ids().get(segment);
      chain.begin(columns(id), id.equals(conversation.id()));
      forEach(
          ids.startOf(segment),
          ids.startOf(segment + 1),
          false,
          row -> chain.add(read(row), row.flag("live")));
      chain.end();
    }
  }

  /**
   * Gives a chain the messages up to a cut, as one segment. Those are live that the model was given
   * at the time. They get new times, so that the fork is not taken for an idle conversation.
   */
  void feedFork(ObjectNode segment, Optional<ForkCut> cut, Chain chain) throws IOException {
    int end = cut.map(this::endOf).orElse(ids.size());
    int segmentStart =
        cut.isEmpty() ? ids.startOf(conversation.segments().size() - 1) : ids.startAround(end - 1);
    boolean isPutAway = cut.isPresent() && !hasLive(segmentStart, end);
    int liveFrom =
        isPutAway ? Math.max(segmentStart, compressions.startOfContext(schema, end)) : segmentStart;
    chain.begin(segment, true);
    forEach(
        0,
        end,
        false,
        row ->
            chain.add(
                read(row).without("timestamp"),
                row.number("place") >= liveFrom && (isPutAway || row.flag("live"))));
    chain.end();
  }

  /** A summary is followed by copies, which give no entries and which the model needs. */
  private int endOf(ForkCut cut) {
    int end = ids.placeOf(Long.parseLong(cut.position())) + 1;
    if (end == 0) {
      throw SessionControlException.of(
          Reason.STALE, "Hermes has just stored " + conversation.id() + " anew. Try again.");
    }
    compressions.settle(schema, end - 1, end);
    while (end < ids.size() && compressions.isInTail(end) && !compressions.isSummary(end)) {
      end++;
    }
    return end;
  }

  private boolean hasLive(int from, int to) {
    return !ids.scan(database, IntStream.range(from, to), "id", schema.isLive(), row -> false);
  }

  /** A message whose copy was undone counts as undone too, as it does in the entries. */
  private void forEach(int from, int to, boolean undone, TableRows.RowWriter writer)
      throws IOException {
    String columns =
        "%s, %s AS live, %s AS kept"
            .formatted(messages.columns(), schema.isLive(), schema.isNotUndone());
    for (int start = from; start < to; start += BATCH) {
      int end = Math.min(to, start + BATCH);
      IntStream places = IntStream.range(start, end);
      compressions.settle(schema, start, end);
      TableRows.forEach(
          visitor -> ids.scan(database, places, columns, "1", visitor),
          row -> {
            if (undone == (!row.flag("kept") || compressions.isUndone((int) row.number("place")))) {
              writer.write(row);
            }
          });
    }
  }

  private ObjectNode read(SqlRow row) throws IOException {
    if (messages.size(row) > Chain.MOST_BYTES) {
      throw new Chain.TooLarge();
    }
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    messages.write(row, line);
    return parse(line.toByteArray());
  }

  /** Returns the row that a line holds. */
  static ObjectNode parse(byte[] line) throws IOException {
    if (Json.parse(new String(line, UTF_8)) instanceof ObjectNode row) {
      return row;
    }
    throw new IOException("a row is missing or damaged");
  }
}
