package dev.sessioncontrol.goose.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One look at goose's table of sessions, whichever columns its release has. */
final class GooseStore {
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
  private static final Generations GENERATIONS =
      Generations.of("goose").laterIfSuccessorOf("sessions").laterIfSuccessorOf("messages");

  private final Sqlite database;
  private final Set<String> columns;
  private final String select;

  private GooseStore(Sqlite database, Set<String> columns) {
    this.database = database;
    this.columns = columns;
    this.select =
        "SELECT %s, %s AS created, coalesce(%s, %s, 0) AS updated FROM sessions"
            .formatted(
                Sqlite.select(columns, WANTED),
                millis("created_at"),
                millis("updated_at"),
                millis("created_at"));
  }

  /** Takes a look, or returns nothing if goose has not made its table yet. */
  static <T> Optional<T> read(
      GooseHome home, Deadline deadline, Function<GooseStore, Optional<T>> look) {
    return Sqlite.open(home.store(), deadline)
        .flatMap(
            opened -> {
              try (Sqlite database = opened) {
                GENERATIONS.check(home.store(), database);
                Set<String> columns = database.sessionColumns("sessions");
                return columns.isEmpty()
                    ? Optional.empty()
                    : look.apply(new GooseStore(database, columns));
              }
            });
  }

  /** Fails if the database is damaged, or of a later generation. */
  static void checkReadable(GooseHome home, Deadline deadline) {
    read(home, deadline, Optional::of);
  }

  static void list(GooseHome home, PageCollector page, Deadline deadline) {
    boolean hasTable = read(home, deadline, store -> Optional.of(store.fill(page))).isPresent();
    if (!hasTable
        && StoreFiles.entries(home.sessions()).stream()
            .anyMatch(file -> StoreFiles.name(file).endsWith(".jsonl"))) {
      page.problem(
          home.sessions()
              + " holds sessions in goose's old file format. Run a current goose once: it imports"
              + " them.");
    }
  }

  Optional<StoredSession> find(String id) {
    return database.query(select + " WHERE id = ?", id).stream().map(StoredSession::of).findAny();
  }

  List<StoredSession> subagentsOf(String id) {
    if (!columns.contains("parent_session_id")) {
      return List.of();
    }
    return database.query(select + " WHERE parent_session_id = ?", id).stream()
        .map(StoredSession::of)
        .filter(child -> child.row().parent().isPresent() && !child.row().ref().id().equals(id))
        .toList();
  }

  boolean hasMessages(String id) {
    return database.exists("SELECT 1 FROM messages WHERE session_id = ?", id);
  }

  /** Returns a text that every turn changes, as a time in whole seconds may not. */
  String useMark(String id) {
    SqlRow messages =
        database
            .query(
                "SELECT count(*) AS count, max(id) AS last FROM messages WHERE session_id = ?", id)
            .get(0);
    return messages.number("count") + " up to " + messages.number("last");
  }

  private PageCollector fill(PageCollector page) {
    database.scan(
        select + " WHERE updated <= ? ORDER BY updated DESC",
        List.of(Sqlite.newestWanted(page)),
        columnsOfRow -> {
          if (columnsOfRow.textOrEmpty("id").isBlank()) {
            page.problem("A row of goose's table of sessions has no id.");
            return true;
          }
          StoredSession session = StoredSession.of(columnsOfRow);
          if (session.listed()) {
            page.offer(session.row());
          }
          return !page.isFullAfter(session.row().updatedAt());
        });
    return page;
  }

  /** Times are UTC text with no zone, or RFC 3339 in imported rows. Their text does not sort. */
  private String millis(String column) {
    return columns.contains(column)
        ? "CAST(round(unixepoch(" + column + ", 'auto', 'subsec') * 1000) AS INTEGER)"
        : "NULL";
  }
}
