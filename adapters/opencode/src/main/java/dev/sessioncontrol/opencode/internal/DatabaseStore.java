package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.host.internal.files.LockTable;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Reads {@code opencode.db}. The file also holds credentials, so only the tables of sessions are
 * touched.
 */
record DatabaseStore(
    Path store, HarnessContext context, ChildProcesses processes, KeySnapshot<String> keys)
    implements SessionStore, LocalHome {
  private static final List<String> WANTED =
      List.of(
          "id",
          "parent_id",
          "directory",
          "title",
          "share_url",
          "model",
          "time_created",
          "time_updated",
          "time_archived");

  private static final Generations GENERATIONS = new Generations("OpenCode");

  private static final int MOST_IDS = 1000;
  private static final String NEWEST_FIRST = " ORDER BY time_created DESC, id DESC";

  @Override
  public String location() {
    return lockKey();
  }

  @Override
  public HomeEnvironment environment() {
    return OpenCodeFiles.environmentFor(context, location());
  }

  @Override
  public void checkGeneration(Deadline deadline) {
    open(deadline).close();
  }

  @Override
  public Optional<StoredSession> find(String id, Deadline deadline) {
    return where("id = ?", id, deadline).stream().findFirst();
  }

  @Override
  public List<StoredSession> childrenOf(String id, Deadline deadline) {
    return where("parent_id = ? ORDER BY id", id, deadline);
  }

  @Override
  public LastTurn lastTurn(String id, Deadline deadline) {
    try (Sqlite database = open(deadline)) {
      if (database.isAbsent()) {
        throw StoreErrors.unreadable(store, "it has just gone", null);
      }
      String classic = "SELECT id, data FROM message WHERE session_id = ?" + NEWEST_FIRST;
      return new LastTurn(newest(database, "message", classic, id), newestOfApi(database, id));
    }
  }

  /** A killed OpenCode leaves the same mark as a working one, so it counts only while one runs. */
  @Override
  public Activity activity(StoredSession session, LastTurn turn, Deadline deadline) {
    return turn.isOpen() && otherProcesses().map(count -> count > 0).orElse(true)
        ? Activity.BUSY
        : Activity.IDLE;
  }

  /** Only the process that runs a turn can stop it, and that is never the private server. */
  @Override
  public boolean stop(StoredSession session, Deadline deadline) {
    return false;
  }

  /** The table has no index by time, so pages after the first go by a snapshot of its keys. */
  @Override
  public void list(PageRequest request, PinnedIds pins) {
    PageCollector page = request.page();
    try (Sqlite database = open(request.deadline())) {
      String condition = condition(request.query(), database);
      if (request.after() == null) {
        keys.forget();
        database.scan(
            select(database) + condition + " AND time_updated <= ? ORDER BY time_updated DESC, id",
            List.of(Sqlite.newestWanted(page)),
            row -> {
              page.offer(pins.mark(StoredSession.of(row).row()));
              return !page.isFull();
            });
        return;
      }
      String allKeys = "SELECT id, time_updated FROM session WHERE " + condition;
      List<KeySnapshot.Entry<String>> rest =
          keys.after(
              List.of(store, condition),
              request.after(),
              () -> database.list(DatabaseStore::key, allKeys));
      int step = Math.min(request.query().limit(), MOST_IDS);
      for (int from = 0; from < rest.size() && !page.isFull(); from += step) {
        Object[] ids =
            rest.subList(from, Math.min(rest.size(), from + step)).stream()
                .map(KeySnapshot.Entry::where)
                .toArray();
        database
            .query(select(database) + "id IN (?" + ", ?".repeat(ids.length - 1) + ")", ids)
            .forEach(row -> page.offer(pins.mark(StoredSession.of(row).row())));
      }
    }
  }

  @Override
  public ConversationReader conversation(String id) {
    return new DatabaseTranscript(this::open, id);
  }

  /**
   * Returns whether version 1's table has a server's newest session, or like that server has none.
   * It is asked of a store of any generation, and one that cannot be read is not the server's.
   */
  boolean isBehindServerWith(Optional<String> newest, Deadline deadline) {
    try (Sqlite database = Sqlite.open(store, deadline)) {
      return !database.isAbsent()
          && newest
              .map(id -> database.exists("SELECT 1 FROM session WHERE id = ?", id))
              .orElseGet(() -> !database.exists("SELECT 1 FROM session"));
    } catch (SessionControlException e) {
      deadline.check("reading " + store);
      return false;
    }
  }

  /** Counts the processes other than ours that have the database open, where that can be told. */
  Optional<Long> otherProcesses() {
    return LockTable.countOthers(Path.of(location() + "-shm"), processes.pids()::contains);
  }

  private List<StoredSession> where(String condition, String argument, Deadline deadline) {
    try (Sqlite database = open(deadline)) {
      return database.list(StoredSession::of, select(database) + condition, argument);
    }
  }

  private Sqlite open(Deadline deadline) {
    return GENERATIONS.open(store, deadline, "session");
  }

  private static JsonNode newestOfApi(Sqlite database, String id) {
    // A prompt waits in a table of its own until the engine takes it up.
    JsonNode waiting =
        newest(
            database,
            "session_input",
            "SELECT id, json_object('time', json_object('created', time_created)) AS data FROM"
                + " session_input WHERE session_id = ? AND promoted_seq IS NULL ORDER BY"
                + " time_created DESC",
            id);
    return waiting.isObject()
        ? waiting
        : newest(
            database,
            "session_message",
            "SELECT id, data FROM session_message WHERE session_id = ? AND type IN ('"
                + String.join("', '", LastTurn.TURN_TYPES)
                + "')"
                + NEWEST_FIRST,
            id);
  }

  /** Returns a query's first message, with its id. An older OpenCode lacks some of the tables. */
  private static JsonNode newest(Sqlite database, String table, String query, String session) {
    Optional<SqlRow> row =
        database.hasTable(table) ? database.first(query, session) : Optional.empty();
    return row.isPresent() && row.get().json("data") instanceof ObjectNode message
        ? message.put("id", row.get().requireText("id"))
        : MissingNode.getInstance();
  }

  private static String select(Sqlite database) {
    return "SELECT " + database.select("session", WANTED) + " FROM session WHERE ";
  }

  private static String condition(SessionQuery query, Sqlite database) {
    String archived = "coalesce(" + database.columnOrNull("session", "time_archived") + ", 0)";
    String side =
        switch (query.state()) {
          case ACTIVE -> archived + " = 0";
          case ARCHIVED -> archived + " <> 0";
          case ALL -> "1";
        };
    return side + (query.children() ? "" : " AND coalesce(parent_id, '') = ''");
  }

  private static KeySnapshot.Entry<String> key(SqlRow row) {
    String id = row.requireText("id");
    Instant updated = Instant.ofEpochMilli(row.number("time_updated"));
    return new KeySnapshot.Entry<>(SortKey.of(updated, StoredSession.ref(id)), id);
  }
}
