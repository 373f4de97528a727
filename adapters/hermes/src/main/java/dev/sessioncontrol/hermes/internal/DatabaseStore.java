package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.host.internal.files.LockTable;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.TableListing;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;

/** One short look at a profile's {@code state.db}. A database that is not there yet is empty. */
final class DatabaseStore extends HermesStore implements AutoCloseable {
  /** Hermes's migrations so far keep both tables, so the number of its schema is no sign. */
  private static final Generations GENERATIONS = new Generations("Hermes");

  private final HermesHome home;
  private final Sqlite database;
  private final Schema schema;

  DatabaseStore(HermesHome home, Deadline deadline) {
    super(home.profile());
    this.home = home;
    this.database = GENERATIONS.open(home.store(), deadline, "sessions", "messages");
    this.schema = new Schema(database);
  }

  @Override
  Optional<Segment> segment(String id) {
    return where("id = ?", id).stream().findFirst();
  }

  @Override
  List<Segment> childrenOf(Segment parent) {
    return where(schema.session("parent_session_id") + " = ? ORDER BY id", parent.id());
  }

  @Override
  Optional<String> firstPrompt(Segment segment) {
    // The user's words may follow a whole skill.
    String sql =
        """
        SELECT substr(%s, 1, 100000) AS prompt FROM messages
        WHERE session_id = ? AND role = 'user' AND %s AND NOT %s ORDER BY timestamp, id LIMIT 20
        """
            .formatted(Schema.MESSAGE_TEXT, schema.isNotUndone(), schema.isInjected());
    List<String> typed = new ArrayList<>();
    database.scan(
        sql,
        List.of(segment.id()),
        row -> {
          InjectedText.typedIn(row.textOrEmpty("prompt")).ifPresent(typed::add);
          return typed.isEmpty();
        });
    return typed.stream().findFirst();
  }

  @Override
  Activity activity(Segment segment) {
    return activity(segment, pid -> false);
  }

  /**
   * Nothing shows which sessions a running Hermes has open, only whether one runs.
   *
   * @param isOurs tells the processes that do not count
   */
  Activity activity(Segment segment, LongPredicate isOurs) {
    if (!segment.mayBeOpen() || !mayBeOpenElsewhere(isOurs)) {
      return Activity.IDLE;
    }
    String sql =
        "SELECT role, %s IS NOT NULL AS calls FROM messages WHERE session_id = ? AND %s ORDER BY id DESC"
            .formatted(schema.message("tool_calls"), schema.isLive());
    return database
        .first(sql, segment.id())
        .filter(newest -> segment.isMidTurn(newest.requireText("role"), newest.flag("calls")))
        .map(newest -> Activity.BUSY)
        .orElse(Activity.UNKNOWN);
  }

  /** Returns whether the store holds messages that Hermes would load as the session's history. */
  boolean hasLiveMessages(Segment segment) {
    return database.exists(
        "SELECT 1 FROM messages WHERE session_id = ? AND " + schema.isLive(), segment.id());
  }

  boolean hasMessages(Segment segment) {
    return database.exists("SELECT 1 FROM messages WHERE session_id = ?", segment.id());
  }

  long countMessages(Segment segment) {
    String sql = "SELECT count(*) AS count FROM messages WHERE session_id = ?";
    return database.query(sql, segment.id()).get(0).number("count");
  }

  /** Returns the row that has a title, which is unique. */
  Optional<Segment> titled(String title) {
    return where(schema.session("title") + " = nullif(?, '')", title).stream().findFirst();
  }

  Schema schema() {
    return schema;
  }

  /** Returns every subagent's row. This reads the whole table. */
  List<Segment> subagents() {
    return where("instr(" + schema.session("model_config") + ", '_delegate_from') ORDER BY id")
        .stream()
        .filter(Segment::isSubagent)
        .toList();
  }

  /** Returns the rows that have ended, and began before a time. This reads the whole table. */
  List<Segment> endedAndBegunBefore(Instant time) {
    return where(
        schema.session("ended_at") + " IS NOT NULL AND started_at < ?", time.getEpochSecond());
  }

  /** Returns the rows that Hermes would take this id for, were its own row gone. */
  List<Segment> lookalikesOf(Segment segment) {
    return where(
        "id IN (SELECT id FROM sessions WHERE instr(lower(id), lower(?)) = 1 AND id <> ?)",
        segment.id(),
        segment.id());
  }

  void list(TableListing listing, PageRequest request) {
    SessionFiles files = new SessionFiles(home);
    String select = schema.selectSegments() + "id <> ''";
    listing.fill(
        request,
        new TableListing.Table(database, select, "last_active", this::ref),
        stored -> {
          Segment segment = Schema.segment(stored);
          Conversation conversation = containing(segment);
          if (conversation.id().equals(segment.id()) && !conversation.first().hidden()) {
            request.page().offer(row(conversation), new HermesContent(home, conversation, files));
          }
        });
  }

  @Override
  public void close() {
    database.close();
  }

  /** While this look lasts, the shared-memory file is absent only if the database has no WAL. */
  private boolean mayBeOpenElsewhere(LongPredicate isOurs) {
    Path sharedMemory = Path.of(home.location() + "-shm");
    return !StoreFiles.exists(sharedMemory)
        || LockTable.countOthers(sharedMemory, isOurs).map(count -> count > 0).orElse(true);
  }

  private List<Segment> where(String condition, Object... arguments) {
    return database.list(Schema::segment, schema.selectSegments() + condition, arguments);
  }
}
