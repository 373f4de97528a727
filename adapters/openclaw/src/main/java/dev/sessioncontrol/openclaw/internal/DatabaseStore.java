package dev.sessioncontrol.openclaw.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.KeptDatabases;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reads an agent's database. The file also holds credentials, which are never touched. */
final class DatabaseStore extends AgentStore {
  private static final int FIRST_SCHEMA_WITH_CONVERSATIONS = 4;

  // A higher user_version alone is no sign: most have changed nothing that is read here.
  private static final Generations GENERATIONS = new Generations("OpenClaw");

  // A delete that keeps the transcript leaves a tombstone, whose entry_valid is -1.
  private static final String SELECT_LIVING =
      "SELECT session_key, current_session_id, entry_json, updated_at, archived_at"
          + " FROM session_nodes WHERE entry_valid <> -1 AND ";

  // A scheduled job and its latest run share a transcript, which outlives either of them.
  private static final String SELECT_OWN_TRANSCRIPT =
      """
      SELECT 1 FROM session_windows w
      WHERE w.session_id = ? AND w.session_key = ?
        AND EXISTS (SELECT 1 FROM transcript_events e WHERE e.session_id = w.session_id)
        AND NOT EXISTS (SELECT 1 FROM session_nodes n
                        WHERE n.current_session_id = w.session_id AND n.session_key <> w.session_key)
      """;

  private final Sqlite database;

  DatabaseStore(String agent, Path file, KeptDatabases databases, Deadline deadline) {
    super(agent, file);
    this.database = databases.open(file, deadline, DatabaseStore::holdsConversations);
  }

  static Sqlite open(Path file, Deadline deadline) {
    return Sqlite.open(file, deadline, DatabaseStore::holdsConversations);
  }

  /** Returns whether there is no database, or only one from before it held the conversations. */
  boolean isAbsent() {
    return database.isAbsent();
  }

  @Override
  Optional<JsonNode> entry(String key) {
    return database.first(SELECT_LIVING + "session_key = ?", key).map(DatabaseStore::toEntry);
  }

  boolean holdsTranscript(StoredSession session) {
    return database.exists(SELECT_OWN_TRANSCRIPT, session.sessionId(), session.ref().id());
  }

  /** A rewind moves the key to a new transcript, and a delete removes the earlier ones too. */
  @Override
  void addTranscripts(StoredSession session, PartCollector parts) {

    String sql = "SELECT session_id FROM session_windows WHERE session_key = ? UNION SELECT ?";
    for (SqlRow window : database.query(sql, session.ref().id(), session.sessionId())) {
      TranscriptCopy copy = new TranscriptCopy(file, window.requireText("session_id"));
      copy.stamp(database)
          .ifPresent(stamp -> parts.content(partName(copy.sessionId()), stamp, copy));
    }
  }

  @Override
  List<StoredSession> linkedTo(String key) {
    if (!database.columns("session_nodes").contains("spawned_by")) {
      return List.of();
    }
    return database
        .query(SELECT_LIVING + "(spawned_by = ? OR parent_session_key = ?)", key, key)
        .stream()
        .flatMap(row -> read(row.requireText("session_key"), toEntry(row)).stream())
        .toList();
  }

  @Override
  StoredContent content(StoredSession session) {
    return new DatabaseContent(file, session);
  }

  @Override
  Optional<String> firstPrompt(StoredSession session, Deadline deadline) {
    return new DatabaseTranscript(database, session).title();
  }

  @Override
  void list(SessionQuery.State state, PageCollector page, Deadline deadline) {
    String side =
        switch (state) {
          case ACTIVE -> "archived_at IS NULL AND ";
          case ARCHIVED -> "archived_at IS NOT NULL AND ";
          case ALL -> "";
        };
    database.scan(
        SELECT_LIVING + side + "updated_at <= ? ORDER BY updated_at DESC, session_key",
        List.of(Sqlite.newestWanted(page)),
        row -> {
          offer(row.requireText("session_key"), toEntry(row), page, deadline);
          return !page.isFullAfter(updatedAt(row));
        });
  }

  @Override
  public void close() {
    database.close();
  }

  private static boolean holdsConversations(Sqlite database) {
    GENERATIONS.checkNoSuccessor(database, "session_nodes");
    if (database.hasTable("session_nodes")) {
      return true;
    }
    String isNewer = "SELECT 1 FROM pragma_user_version WHERE user_version >= ?";
    if (database.exists(isNewer, FIRST_SCHEMA_WITH_CONVERSATIONS)) {
      throw StoreErrors.unreadable(
          database.file(),
          "its schema has no table session_nodes. Give the gateway's address as baseUrl",
          null);
    }
    return false;
  }

  /** The columns that a query selects and sorts by overrule their copies in the entry. */
  private static JsonNode toEntry(SqlRow row) {
    if (!(row.json("entry_json") instanceof ObjectNode entry)) {
      return MissingNode.getInstance();
    }
    Instant archivedAt = row.time("archived_at");
    return entry
        .put("sessionId", row.text("current_session_id"))
        .put("updatedAt", updatedAt(row).toEpochMilli())
        .put("archivedAt", archivedAt == null ? null : archivedAt.toString());
  }

  private static Instant updatedAt(SqlRow row) {
    return requireNonNullElse(row.time("updated_at"), Instant.EPOCH);
  }
}
