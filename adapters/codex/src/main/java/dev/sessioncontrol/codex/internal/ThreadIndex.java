package dev.sessioncontrol.codex.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at Codex's index of threads, the database {@code state_5.sqlite}. */
record ThreadIndex(Sqlite database, Set<String> columns) implements AutoCloseable {
  /** How far Codex has got with indexing the rollouts that it found when the database was new. */
  enum State {
    MISSING,
    BUILDING,
    COMPLETE
  }

  /**
   * A thread's row, and the facts about it that a {@link SessionRow} has no room for.
   *
   * @param isReview whether it has a parent that only its rollout names
   * @param mayHaveLostName whether it has no name here, and Codex would look for one in its log
   */
  record Entry(
      SessionRow row,
      String rolloutPath,
      String name,
      boolean isReview,
      boolean hasPrompt,
      boolean mayHaveLostName) {
    List<RolloutName> rolloutName() {
      return RolloutName.parse(rolloutPath).stream().toList();
    }

    boolean wasReverted() {
      return rolloutName().stream().anyMatch(rollout -> rollout.revision() != null);
    }

    /** Gives nothing for a path that this system cannot follow. */
    Optional<Path> path() {
      try {
        return Optional.of(Path.of(rolloutPath)).filter(Path::isAbsolute);
      } catch (InvalidPathException e) {
        return Optional.empty();
      }
    }
  }

  static final Pattern FILE_NAME = Pattern.compile("state_(\\d{1,9})\\.sqlite");

  static final int NEWEST_READ = 5;

  private static final String USUAL_NAME = "state_" + NEWEST_READ + ".sqlite";

  /** The section that Codex makes for pinned threads. It has this id in every home. */
  private static final String PINNED_SECTION = "01984de2-8f74-7c91-a3b2-5c5e937cf318";

  private static final List<String> WANTED =
      List.of(
          "id",
          "rollout_path",
          "cwd",
          "title",
          "name",
          "preview",
          "history_mode",
          "archived",
          "is_pinned",
          "thread_section_id",
          "attached_thread_parent_id",
          "model",
          "git_branch",
          "source");

  static ThreadIndex open(CodexHome home, Deadline deadline) {
    Path usual = home.databaseFolder().resolve(USUAL_NAME);
    Path file = newestFile(home).orElse(usual);
    // The check lists the folder again, and can refuse only if the newest file is another.
    if (!file.equals(usual)) {
      home.checkGeneration(deadline);
    }
    Sqlite database = home.databases().open(file, deadline, opened -> opened.hasTable("threads"));
    return new ThreadIndex(database, database.columns("threads"));
  }

  State state() {
    if (database.isAbsent()) {
      return State.MISSING;
    }
    // Codex makes the table of threads some migrations before the one that tells its progress.
    // An older index may never get that one.
    boolean complete =
        database.hasTable("backfill_state")
            ? database.exists("SELECT 1 FROM backfill_state WHERE status = 'complete'")
            : !(database.file().endsWith(USUAL_NAME) && database.hasTable("_sqlx_migrations"));
    return complete ? State.COMPLETE : State.BUILDING;
  }

  Optional<Entry> find(String id) {
    return having("id", "= ?", id).findFirst();
  }

  /** Returns those of these threads that have no row. */
  Set<String> missing(Set<String> ids) {
    if (ids.isEmpty()) {
      return Set.of();
    }
    String sql =
        "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM threads WHERE threads.id ="
            + " value)";
    ArrayNode list = Json.object().arrayNode();
    ids.forEach(list::add);
    return Set.copyOf(database.list(row -> row.textOrEmpty("value"), sql, Json.write(list)));
  }

  /** Returns when any thread was last used; 0 if there is none. */
  long newestMillis() {
    return database
        .first("SELECT max(" + activityMillis() + ") AS newest FROM threads")
        .map(row -> row.number("newest"))
        .orElse(0L);
  }

  List<String> spawnedBy(String id) {
    String sql =
        "SELECT child_thread_id FROM thread_spawn_edges WHERE parent_thread_id = ? ORDER BY 1";
    return database.hasTable("thread_spawn_edges")
        ? database.list(edge -> edge.requireText("child_thread_id"), sql, id)
        : List.of();
  }

  /** Returns whether the user has pinned a thread, or put it in a section or a project. */
  boolean isFiled(String id) {
    String sql =
        "SELECT 1 FROM threads WHERE id = ? AND (%s OR coalesce(%s, %s) IS NOT NULL)"
            .formatted(
                database.columnOrNull("threads", "is_pinned"),
                database.columnOrNull("threads", "thread_section_id"),
                database.columnOrNull("threads", "project_id"));
    return database.exists(sql, id);
  }

  List<String> attachedTo(String id) {
    return having("attached_thread_parent_id", "= ?", id)
        .map(entry -> entry.row().ref().id())
        .toList();
  }

  /** The source of a review is a JSON object, and a range finds those by the column's index. */
  List<Entry> reviews() {
    return having("source", ">= ? AND source NOT LIKE '%\"thread_spawn\"%'", "{")
        .filter(Entry::isReview)
        .toList();
  }

  private Stream<Entry> having(String column, String test, String value) {
    return columns.contains(column)
        ? database.list(this::entry, select() + " WHERE " + column + " " + test, value).stream()
        : Stream.empty();
  }

  /** Visits rows in the order of a listing, for as long as the visitor returns true. */
  void scan(SessionQuery.State state, long newestMillis, Predicate<Entry> visitor) {
    // The plus keeps SQLite on the index of the time, which needs no sort.
    String side =
        switch (state) {
          case ACTIVE -> " AND +archived = 0";
          case ARCHIVED -> " AND archived = 1";
          case ALL -> "";
        };
    database.scan(
        select() + " WHERE %s <= ?%s ORDER BY %1$s DESC, id".formatted(activityMillis(), side),
        List.of(newestMillis),
        row -> visitor.test(entry(row)));
  }

  @Override
  public void close() {
    database.close();
  }

  private String select() {
    return "SELECT "
        + database.select("threads", WANTED)
        + ", "
        + millis("created_at")
        + " AS created, "
        + activityMillis()
        + " AS activity FROM threads";
  }

  /** An unarchive sets {@code updated_at} to now, and leaves {@code recency_at} alone. */
  private String activityMillis() {
    return millis(columns.contains("recency_at_ms") ? "recency_at" : "updated_at");
  }

  private String millis(String secondsColumn) {
    return columns.contains(secondsColumn + "_ms")
        ? secondsColumn + "_ms"
        : secondsColumn + " * 1000";
  }

  private Entry entry(SqlRow row) {
    // Before there was a name column, a rename overwrote the title.
    String name = row.text(columns.contains("name") ? "name" : "title");
    JsonNode source =
        row.textOrEmpty("source").startsWith("{") ? row.json("source") : MissingNode.getInstance();
    String spawner = Tie.spawner(source);
    String parent = spawner != null ? spawner : row.text("attached_thread_parent_id");

    return new Entry(
        SessionRow.builder(
                StoredThread.ref(row.requireText("id")),
                requireNonNullElse(row.time("activity"), Instant.EPOCH))
            .title(
                Stream.of(name, row.text("title"), row.text("preview"))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .map(title -> title.equals(row.text("name")) ? title : Prompt.title(title))
                    .orElse(null))
            .cwd(withoutWindowsPrefix(row.textOrEmpty("cwd")))
            .createdAt(row.time("created"))
            .archived(row.flag("archived"))
            .pinned(pinned(row))
            .model(row.text("model"))
            .gitBranch(row.text("git_branch"))
            .parent(parent == null ? null : StoredThread.ref(parent))
            .build(),
        withoutWindowsPrefix(row.textOrEmpty("rollout_path")),
        requireNonNullElse(name, ""),
        parent == null && source.has("subagent"),
        !columns.contains("preview") || row.text("preview") != null,
        row.text("name") == null
            && !row.textOrEmpty("history_mode").equals("paginated")
            && (row.text("title") == null || row.textOrEmpty("title").equals(row.text("preview"))));
  }

  /** A pin was a flag at first, and is now a place in a section. */
  private @Nullable Boolean pinned(SqlRow row) {
    return (columns.contains("is_pinned") || columns.contains("thread_section_id"))
        ? row.flag("is_pinned") || PINNED_SECTION.equals(row.text("thread_section_id"))
        : null;
  }

  private static String withoutWindowsPrefix(String path) {
    if (path.startsWith("\\\\?\\UNC\\")) {
      return "\\" + path.substring("\\\\?\\UNC".length());
    }
    return path.startsWith("\\\\?\\") ? path.substring("\\\\?\\".length()) : path;
  }

  static Optional<Path> newestFile(CodexHome home) {
    return StoreFiles.entries(home.databaseFolder()).stream()
        .map(StoreFiles::name)
        .filter(name -> name.startsWith("state_"))
        .map(FILE_NAME::matcher)
        .filter(Matcher::matches)
        .max(Comparator.comparingInt(name -> Integer.parseInt(name.group(1))))
        .map(name -> home.databaseFolder().resolve(name.group()));
  }
}
