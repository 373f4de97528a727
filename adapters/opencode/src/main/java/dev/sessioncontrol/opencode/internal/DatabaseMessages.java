package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fetches messages from the database, and gives each the shape that OpenCode's routes give it. A
 * window is named by its first message: the number that orders it, and its id.
 */
final class DatabaseMessages implements MessageSource {
  private static final Pattern NAME = Pattern.compile("(?s)(-?\\d{1,18}):(.+)");
  private static final int MOST_IN_A_WINDOW = 64;

  private final Sqlite database;
  private final String session;
  private final Engine engine;
  private final MessageTables tables;
  private final SqlRecords messages;
  private final SqlRecords parts;
  private final String partsQuery;

  DatabaseMessages(Sqlite database, String session, Engine engine) {
    this.database = database;
    this.session = session;
    this.engine = engine;
    tables = MessageTables.of(engine);
    messages = new SqlRecords("data", tables.messages() + " WHERE id = ?", MessageFields.KEYS);
    String ofMessage = tables.parts() + " WHERE message_id = ?";
    parts =
        new SqlRecords("data", ofMessage + " AND " + tables.partKey() + " = ?", MessageFields.KEYS);
    partsQuery =
        "SELECT %s AS key, %s FROM %s ORDER BY %1$s"
            .formatted(tables.partKey(), parts.columns(), ofMessage);
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public Optional<Place> placeOf(String id) {
    String query = "SELECT id, %s AS number FROM %s WHERE id = ? AND session_id = ?";
    return tables.areIn(database)
        ? database
            .first(query.formatted(tables.order(), tables.messages()), id, session)
            .map(row -> new Place(name(row), ""))
        : Optional.empty();
  }

  @Override
  public Window window(String name) {
    Matcher start = NAME.matcher(name);
    if (!name.equals(NEWEST) && !start.matches()) {
      throw TranscriptCollector.stalePosition();
    }
    List<Message> found = new ArrayList<>();
    if (tables.areIn(database)) {
      database.scan(
          windowQuery(),
          name.equals(NEWEST)
              ? List.of(session, Long.MAX_VALUE, "")
              : List.of(session, Long.parseLong(start.group(1)), start.group(2)),
          row -> {
            boolean hasRoom = !isFull(found);
            found.add(message(row));
            return hasRoom;
          });
    }
    // One more is read than fits, to name the next window.
    List<Message> allButLast = found.subList(0, Math.max(0, found.size() - 1));
    return isFull(allButLast)
        ? new Window(allButLast, found.get(allButLast.size()).place().window())
        : new Window(found, null);
  }

  private String windowQuery() {
    String sizeOfParts =
        engine == Engine.API || !database.hasTable(tables.parts())
            ? "NULL"
            : "(SELECT sum(octet_length(data)) FROM %s WHERE message_id = m.id)"
                .formatted(tables.parts());
    return """
    SELECT id, %s AS number, time_created, %s AS type, %s, %s AS parts_size FROM %s m
    WHERE session_id = ? AND (%1$s, id) <= (?, ?) ORDER BY %1$s DESC, id DESC
    """
        .formatted(
            tables.order(),
            database.columnOrNull(tables.messages(), "type"),
            messages.columns(),
            sizeOfParts,
            tables.messages());
  }

  private static boolean isFull(List<Message> window) {
    return window.size() >= MOST_IN_A_WINDOW
        || window.stream().mapToLong(Message::size).sum() > StoredRecord.SHORT;
  }

  private static String name(SqlRow row) {
    return row.number("number") + ":" + row.requireText("id");
  }

  private Message message(SqlRow row) {
    return new Message(
        row.requireText("id"),
        row.number("time_created"),
        new Place(name(row), ""),
        SqlRecords.size(row) + row.number("parts_size"),
        (keys, longest) -> assemble(row, keys, longest));
  }

  /** In version 2, rows of parts take the place of the content that is in the message itself. */
  private JsonNode assemble(SqlRow row, Json.KeyFilter keys, int longest) {
    List<String> id = List.of(row.requireText("id"));
    Optional<ObjectNode> stored = parse(messages, row, id, keys, longest);
    if (stored.isEmpty()) {
      return MessageFields.damaged(SqlRecords.damaged(database, id));
    }
    ObjectNode message = stored.get();
    if (engine == Engine.CLASSIC) {
      return Json.object()
          .<ObjectNode>set("info", message)
          .set("parts", partsOf(id, keys, longest));
    }
    if (row.has("parts_size") && message.has("content")) {
      message.set("content", partsOf(id, keys, longest));
    }
    return message.put("type", row.textOrEmpty("type"));
  }

  private ArrayNode partsOf(List<String> id, Json.KeyFilter keys, int longest) {
    ArrayNode all = Json.object().arrayNode();
    database.scan(
        partsQuery,
        id,
        row -> {
          List<?> key =
              List.of(
                  id.get(0), engine == Engine.CLASSIC ? row.requireText("key") : row.number("key"));
          ObjectNode part =
              parse(parts, row, key, keys, longest)
                  .orElseGet(() -> MessageFields.damaged(SqlRecords.damaged(database, key)));
          all.add(engine == Engine.CLASSIC ? part.put("id", row.requireText("key")) : part);
          return true;
        });
    return all;
  }

  private static boolean isLong(SqlRow row) {
    return SqlRecords.size(row) > StoredRecord.SHORT;
  }

  /**
   * Returns a long row without its bulk, if that makes it short: a turn's diffs, a file's content,
   * and for a transcript a tool's output. SQLite drops them far faster than they can be fetched.
   */
  private Optional<SqlRow> lean(SqlRecords records, List<?> key, Json.KeyFilter keys) {
    boolean wantsTools = keys.keeps("input");
    String query =
        """
        WITH lean AS MATERIALIZED (
          SELECT json_remove(data, '$.summary.diffs', '$.url'%s) AS data FROM %s AND json_valid(data))
        SELECT %s FROM lean
        """
            .formatted(wantsTools ? "" : ", '$.state'", records.source(), records.columns());
    return database.first(query, key.toArray()).filter(row -> !isLong(row));
  }

  private Optional<ObjectNode> parse(
      SqlRecords records, SqlRow row, List<?> key, Json.KeyFilter keys, int longest) {
    SqlRow lean =
        engine == Engine.CLASSIC && isLong(row) ? lean(records, key, keys).orElse(row) : row;
    try {
      return records.parser(database, lean, key).parse(keys, longest) instanceof ObjectNode object
          ? Optional.of(object)
          : Optional.empty();
    } catch (IOException e) {
      throw StoreErrors.unreadable(database.file(), e);
    }
  }
}
