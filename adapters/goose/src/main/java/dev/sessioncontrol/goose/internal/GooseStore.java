package dev.sessioncontrol.goose.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.backup.TableRows;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.TableListing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One look at goose's table of sessions, whichever columns its release has. */
record GooseStore(Sqlite database) implements AutoCloseable {
  private static final List<String> WANTED =
      List.of(
          "id",
          "name",
          "description",
          "session_type",
          "working_dir",
          "archived_at",
          "parent_session_id",
          "model_config_json");

  /** goose's migrations so far only add, so the number of its schema is no sign. */
  private static final Generations GENERATIONS = new Generations("goose");

  /** The database counts as absent until goose has made its table. */
  static GooseStore open(GooseHome home, Deadline deadline) {
    return new GooseStore(GENERATIONS.open(home.store(), deadline, "sessions", "messages"));
  }

  void list(GooseHome home, TableListing listing, PageRequest request) {
    PageCollector page = request.page();
    listing.fill(
        request,
        new TableListing.Table(database, select() + " WHERE 1", "updated", StoredSession::ref),
        row -> {
          StoredSession session = StoredSession.of(row);
          if (session.listed()) {
            page.offer(session.row());
          }
        });
    if (database.isAbsent()
        && StoreFiles.entries(home.sessions()).stream()
            .anyMatch(file -> StoreFiles.name(file).endsWith(".jsonl"))) {
      page.problem(
          home.sessions()
              + " holds sessions in goose's old file format. Run a current goose once: it imports"
              + " them.");
    }
  }

  Optional<StoredSession> find(String id) {
    return database.first(select() + " WHERE id = ?", id).map(StoredSession::of);
  }

  List<StoredSession> subagentsOf(String id) {
    return startedBy(id).stream()
        .filter(child -> child.row().parent().isPresent() && !child.row().ref().id().equals(id))
        .toList();
  }

  /** Returns the ids of a session and of the unlisted ones below it, whose usage is its own. */
  List<String> withUnlistedDescendants(String id) {
    List<String> ids = new ArrayList<>(List.of(id));
    for (int next = 0; next < ids.size(); next++) {
      startedBy(ids.get(next)).stream()
          .filter(child -> !child.listed())
          .map(child -> child.row().ref().id())
          .filter(child -> !child.equals(id))
          .forEach(ids::add);
    }
    return ids;
  }

  private List<StoredSession> startedBy(String id) {
    return database.columns("sessions").contains("parent_session_id")
        ? database.list(StoredSession::of, select() + " WHERE parent_session_id = ?", id)
        : List.of();
  }

  boolean hasMessages(String id) {
    return database.exists("SELECT 1 FROM messages WHERE session_id = ?", id);
  }

  /** Returns a text that every turn changes, as a time in whole seconds may not. */
  String useMark(String id) {
    String sql = "SELECT count(*) AS count, max(id) AS last FROM messages WHERE session_id = ?";
    SqlRow messages = database.first(sql, id).orElseThrow();
    return messages.number("count") + " up to " + messages.number("last");
  }

  /** Returns the columns of a session's row, but for those that are NULL. */
  ObjectNode columns(SessionRef ref) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      new TableRows(database, "sessions").writeAll("id = ?", List.of(ref.id()), line);
    } catch (IOException e) {
      throw StoreErrors.unreadable(database.file(), e);
    }
    if (Json.parse(line.toString(UTF_8)) instanceof ObjectNode columns) {
      return columns;
    }
    throw Refs.gone(ref);
  }

  /**
   * Returns what tells a session from any other that has had its id. The first message's own id
   * tells apart two that were created in one second.
   */
  String identity(StoredSession session) {
    String id = session.row().ref().id();
    String sql =
        "SELECT %s AS first FROM messages WHERE session_id = ? ORDER BY id"
            .formatted(database.columnOrNull("messages", "message_id"));
    String first = database.first(sql, id).map(row -> row.textOrEmpty("first")).orElse("");
    return Sha256.of(String.join("\n", id, session.incarnation(), first));
  }

  /** Returns the sessions that were imported under a mark, oldest first. This reads every row. */
  List<StoredSession> marked(String mark) {
    String sql =
        "SELECT id, %s AS data FROM sessions WHERE instr(%<s, ?) ORDER BY rowid"
            .formatted(database.columnOrNull("sessions", "extension_data"));
    return database.query(sql, mark).stream()
        .filter(row -> ImportFile.marksIn(row.json("data")).contains(mark))
        .flatMap(row -> find(row.textOrEmpty("id")).stream())
        .toList();
  }

  /** Returns whether the row has not changed since the second in which its import ended. */
  boolean isAsImported(StoredSession copy) {
    String sql =
        "SELECT %s AS stored FROM messages WHERE session_id = ? ORDER BY id"
            .formatted(millisOf(database.columnOrNull("messages", "timestamp")));
    return database
        .first(sql, copy.row().ref().id())
        .map(row -> row.time("stored"))
        .or(copy.row()::createdAt)
        .filter(ended -> !copy.row().updatedAt().isAfter(ended))
        .isPresent();
  }

  /** goose stores no such text today. Only short messages are searched, and none that is ASCII. */
  boolean hasTextThatImportAlters(String id) {
    String sql =
        """
        SELECT content_json FROM messages WHERE session_id = ?
          AND CASE WHEN octet_length(content_json) <= ?
            THEN length(content_json) < octet_length(content_json) END
        """;
    return !database.scan(
        sql,
        List.of(id, StoredRecord.SHORT),
        row ->
            row.json("content_json").findValuesAsText("text").stream()
                .noneMatch(ImportFile::wouldAlter));
  }

  @Override
  public void close() {
    database.close();
  }

  private String select() {
    return "SELECT %s, %s AS created, coalesce(%s, %2$s, 0) AS updated FROM sessions"
        .formatted(database.select("sessions", WANTED), millis("created_at"), millis("updated_at"));
  }

  /** Times are UTC text with no zone, or RFC 3339 in imported rows. Their text does not sort. */
  private String millis(String column) {
    return millisOf(database.columnOrNull("sessions", column));
  }

  private static String millisOf(String time) {
    return "CAST(round(unixepoch(%s, 'auto', 'subsec') * 1000) AS INTEGER)".formatted(time);
  }
}
