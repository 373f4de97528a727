package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.host.internal.files.LockTable;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code opencode.db}. The file also holds credentials, so only the tables of sessions are
 * touched.
 */
final class DatabaseStore implements SessionStore, LocalHome {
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

  private static final Generations GENERATIONS =
      Generations.of("OpenCode").laterIfSuccessorOf("session");

  private static final int MOST_IDS = 1000;

  private final Path file;
  private final HarnessContext context;
  private final ChildProcesses processes;
  private final KeySnapshot<String> keys;

  DatabaseStore(
      Path file, HarnessContext context, ChildProcesses processes, KeySnapshot<String> keys) {
    this.file = file;
    this.context = context;
    this.processes = processes;
    this.keys = keys;
  }

  @Override
  public String location() {
    return Folders.real(file).toString();
  }

  @Override
  public Path store() {
    return file;
  }

  @Override
  public HomeEnvironment environment() {
    return OpenCodeFiles.environmentFor(context, location());
  }

  @Override
  public void checkGeneration(Deadline deadline) {
    read(deadline, (database, columns) -> {});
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
    List<LastTurn> found = new ArrayList<>();
    read(
        deadline,
        (database, columns) ->
            found.add(
                new LastTurn(
                    newest(
                        database,
                        "message",
                        "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created"
                            + " DESC, id DESC",
                        id),
                    newestOfApi(database, id))));
    return found.stream()
        .findFirst()
        .orElseThrow(() -> StoreErrors.unreadable(file, "it has just gone", null));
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
  public void list(
      SessionQuery query,
      @Nullable SortKey after,
      PinnedIds pins,
      PageCollector page,
      Deadline deadline) {
    read(
        deadline,
        (database, columns) -> {
          String condition = condition(query, columns);
          if (after == null) {
            keys.forget();
            database.scan(
                select(columns)
                    + condition
                    + " AND time_updated <= ? ORDER BY time_updated DESC, id",
                List.of(Sqlite.newestWanted(page)),
                row -> {
                  page.offer(pins.mark(StoredSession.of(row).row()));
                  return !page.isFull();
                });
            return;
          }
          List<KeySnapshot.Entry<String>> rest =
              keys.after(List.of(file, condition), after, () -> keys(database, condition));
          int step = Math.min(query.limit(), MOST_IDS);
          for (int from = 0; from < rest.size() && !page.isFull(); from += step) {
            Object[] ids =
                rest.subList(from, Math.min(rest.size(), from + step)).stream()
                    .map(KeySnapshot.Entry::where)
                    .toArray();
            database
                .query(select(columns) + "id IN (?" + ", ?".repeat(ids.length - 1) + ")", ids)
                .forEach(row -> page.offer(pins.mark(StoredSession.of(row).row())));
          }
        });
  }

  @Override
  public void transcript(String id, TranscriptCollector page, Deadline deadline) {
    read(
        deadline,
        (database, columns) -> {
          String revert =
              database
                  .query(
                      "SELECT "
                          + Sqlite.select(columns, List.of("id", "revert"))
                          + " FROM session WHERE id = ?",
                      id)
                  .stream()
                  .flatMap(row -> Stream.ofNullable(row.text("revert")))
                  .findFirst()
                  .orElse("");
          DatabaseTranscript.read(database, id, Json.parse(revert), page);
        });
  }

  /**
   * Returns whether version 1's table has a server's newest session, or like that server has none.
   * It is asked of a store of any generation, and one that cannot be read is not the server's.
   */
  boolean isBehindServerWith(Optional<String> newest, Deadline deadline) {
    try (Sqlite database = Sqlite.open(file, deadline).orElse(null)) {
      return database != null
          && newest
              .map(id -> database.exists("SELECT 1 FROM session WHERE id = ?", id))
              .orElseGet(() -> !database.exists("SELECT 1 FROM session"));
    } catch (SessionControlException e) {
      deadline.check("reading " + file);
      return false;
    }
  }

  /** Counts the processes other than ours that have the database open, where that can be told. */
  Optional<Long> otherProcesses() {
    Path real = Folders.real(file);
    Set<Long> own = processes.pids();
    return LockTable.holders(real.resolveSibling(real.getFileName() + "-shm"))
        .map(
            holders ->
                holders.stream()
                    .filter(pid -> pid != RunningProcess.current().pid() && !own.contains(pid))
                    .count());
  }

  private List<StoredSession> where(String condition, String argument, Deadline deadline) {
    List<SqlRow> rows = new ArrayList<>();
    read(
        deadline,
        (database, columns) -> rows.addAll(database.query(select(columns) + condition, argument)));
    return rows.stream().map(StoredSession::of).toList();
  }

  private void read(Deadline deadline, BiConsumer<Sqlite, Set<String>> reader) {
    Optional<Sqlite> opened = Sqlite.open(file, deadline);
    if (opened.isPresent()) {
      try (Sqlite database = opened.get()) {
        GENERATIONS.check(file, database);
        Set<String> columns = database.sessionColumns("session");
        if (!columns.isEmpty()) {
          reader.accept(database, columns);
        }
      }
    }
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
                + "') ORDER BY time_created DESC, id DESC",
            id);
  }

  /** Returns a query's first message, with its id. An older OpenCode lacks some of the tables. */
  private static JsonNode newest(Sqlite database, String table, String query, String session) {
    List<SqlRow> rows =
        database.hasTable(table) ? database.query(query + " LIMIT 1", session) : List.of();
    return !rows.isEmpty() && rows.get(0).json("data") instanceof ObjectNode message
        ? message.put("id", rows.get(0).requireText("id"))
        : MissingNode.getInstance();
  }

  private static String select(Set<String> columns) {
    return "SELECT " + Sqlite.select(columns, WANTED) + " FROM session WHERE ";
  }

  private static String condition(SessionQuery query, Set<String> columns) {
    String archived = columns.contains("time_archived") ? "coalesce(time_archived, 0)" : "0";
    String side =
        switch (query.state()) {
          case ACTIVE -> archived + " = 0";
          case ARCHIVED -> archived + " <> 0";
          case ALL -> "1";
        };
    return side + (query.children() ? "" : " AND coalesce(parent_id, '') = ''");
  }

  private static List<KeySnapshot.Entry<String>> keys(Sqlite database, String condition) {
    List<KeySnapshot.Entry<String>> keys = new ArrayList<>();
    database.scan(
        "SELECT id, time_updated FROM session WHERE " + condition,
        List.of(),
        row -> {
          String id = row.requireText("id");
          return keys.add(
              new KeySnapshot.Entry<>(
                  SortKey.of(
                      Instant.ofEpochMilli(row.number("time_updated")), StoredSession.ref(id)),
                  id));
        });
    return keys;
  }
}
