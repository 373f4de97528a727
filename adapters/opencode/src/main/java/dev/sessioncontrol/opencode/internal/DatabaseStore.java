package dev.sessioncontrol.opencode.internal;

import static java.util.Objects.requireNonNullElseGet;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.LockTable;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.Product.Habit;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.KeptDatabases;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.TableListing;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a product's database. The file also holds credentials, so only what tells of sessions and
 * of the upgrade is touched.
 *
 * @param keptTo the generation that this operation has found or been told; any other is refused
 */
record DatabaseStore(
    Path store,
    OpenCodeFiles files,
    ChildProcesses processes,
    TableListing listing,
    KeptDatabases databases,
    AtomicReference<@Nullable Generation> keptTo)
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
          "time_updated");

  DatabaseStore(
      Path store,
      OpenCodeFiles files,
      ChildProcesses processes,
      TableListing listing,
      KeptDatabases databases) {
    this(store, files, processes, listing, databases, new AtomicReference<>());
  }

  @Override
  public Product product() {
    return files.product();
  }

  @Override
  public String location() {
    return lockKey();
  }

  @Override
  public WatchedStore watched() {
    Place database = Place.database(store);
    return files
        .pinsFile()
        .map(pins -> WatchedStore.of(database, Place.file(pins)))
        .orElseGet(() -> WatchedStore.of(database));
  }

  @Override
  public HomeEnvironment environment() {
    return files.environmentFor(location());
  }

  @Override
  public void checkGeneration(Deadline deadline) {
    awaitUpgrade(deadline).requireDone(location());
  }

  @Override
  public Optional<Generation> generation(Deadline deadline) {
    return read(deadline, (database, tables) -> Generation.of(product(), database));
  }

  /** From now on refuses a database of another generation, unless one was found before. */
  void keepTo(Generation generation) {
    keptTo.compareAndSet(null, generation);
  }

  @Override
  public Upgrade upgrade(Deadline deadline) {
    if (read(deadline, (database, tables) -> tables.isUpgraded(database))) {
      return Upgrade.DONE;
    }
    return anotherMayRun() ? Upgrade.RUNNING : Upgrade.STOPPED;
  }

  /** One look is enough unless an upgrade is unfinished, and a delete takes many. */
  @Override
  public Optional<StoredSession> find(String id, Deadline deadline) {
    try (Sqlite database = open(deadline)) {
      if (tables().isUpgraded(database)) {
        return where(database, "id = ?", id).stream().findFirst();
      }
    }
    return SessionStore.super.find(id, deadline);
  }

  @Override
  public Optional<StoredSession> findCopied(String id, Deadline deadline) {
    return read(deadline, (database, tables) -> where(database, "id = ?", id)).stream().findFirst();
  }

  @Override
  public List<StoredSession> childrenOf(String id, Deadline deadline) {
    return read(deadline, (database, tables) -> where(database, "parent_id = ? ORDER BY id", id));
  }

  @Override
  public LastTurn lastTurn(String id, Deadline deadline) {
    return read(
        deadline,
        (database, tables) -> {
          if (database.isAbsent()) {
            throw StoreErrors.unreadable(store, "it has just gone", null);
          }
          return tables.lastTurn(database, id);
        });
  }

  /**
   * A killed OpenCode leaves the same mark as a working one, so it counts only while one runs that
   * is old enough to have made it.
   */
  @Override
  public Activity activity(StoredSession session, LastTurn turn, Deadline deadline) {
    return turn.isOpen() && anotherMayRun() && !turn.isAbandonedIn(this)
        ? Activity.BUSY
        : Activity.IDLE;
  }

  /** Only the process that runs a turn can stop it, and that is never the private server. */
  @Override
  public boolean stop(StoredSession session, Deadline deadline) {
    return false;
  }

  @Override
  public void noteCopies(String id, Snapshot.Builder snapshot, Deadline deadline) {
    try (Sqlite database = open(deadline)) {
      new Copies(product(), database, tables(), id, snapshot).note(files.dataFolders(store));
    }
  }

  @Override
  public void checkStartsNoTurn(String folder) {
    if (product().has(Habit.SCHEDULES_TURNS)) {
      files
          .dataFolders(store)
          .forEach(data -> new ScheduledTurns(product(), data).checkNoneIn(folder));
    }
  }

  @Override
  public void list(PageRequest request, PinnedIds pins) {
    try (Sqlite database = open(request.deadline())) {
      offerSessions(database, request, row -> request.page().offer(pins.mark(row)));
      addDetails(database, request.page());
      if (request.after() == null) {
        tables().unseenUse(database).ifPresent(request.page()::problem);
      }
    }
  }

  private void offerSessions(Sqlite database, PageRequest request, Consumer<SessionRow> offer) {
    String select = select(database) + condition(request.query(), database);
    listing.fill(
        request,
        new TableListing.Table(database, select, "time_updated", product()::ref),
        row -> offer.accept(session(row).row()));
  }

  /** Adds the details to the rows that have made the page, and returns those that had any. */
  Set<String> addDetails(Sqlite database, PageCollector page) {
    List<SessionRow> rows = page.toPage().sessions();
    Map<String, SessionDetails> details =
        SessionDetails.read(database, tables(), rows.stream().map(row -> row.ref().id()).toList());
    for (SessionRow row : rows) {
      Optional.ofNullable(details.get(row.ref().id()))
          .ifPresent(found -> page.offer(found.addTo(row)));
    }
    return details.keySet();
  }

  /** Does the same for sessions. One that the database lacks stays as it is. */
  List<StoredSession> withDetails(Sqlite database, List<StoredSession> sessions) {
    Map<String, SessionDetails> details =
        SessionDetails.read(database, tables(), sessions.stream().map(StoredSession::id).toList());
    return sessions.stream()
        .map(
            session ->
                Optional.ofNullable(details.get(session.id())).map(session::with).orElse(session))
        .toList();
  }

  @Override
  public Export export(String id, Deadline deadline) {
    return read(deadline, (database, tables) -> new DatabaseExport(this::open, tables, id));
  }

  @Override
  public Optional<String> version(HarnessProgram program, Deadline deadline) {
    return program.version(deadline).map(Version::toString);
  }

  @Override
  public StoredContent content(String id) {
    return new DatabaseContent(this, id);
  }

  @Override
  public StoredConversation conversation(String id, Deadline deadline) {
    return read(deadline, (database, tables) -> new DatabaseTranscript(this::open, tables, id));
  }

  /**
   * Returns whether a server's table has its newest session, or like that server has none. It is
   * asked of a store of any generation, and one that cannot be read is not the server's.
   */
  boolean isBehindServerWith(Tables served, Optional<String> newest, Deadline deadline) {
    String any = "SELECT 1 FROM " + served.sessions();
    try (Sqlite database = Sqlite.open(store, deadline)) {
      return !database.isAbsent()
          && newest
              .map(id -> database.exists(any + " WHERE id = ?", id))
              .orElseGet(() -> !database.exists(any));
    } catch (SessionControlException e) {
      deadline.check("reading " + store);
      return false;
    }
  }

  /** Counts the processes other than ours that have the database open, where that can be told. */
  Optional<Long> otherProcesses() {
    return LockTable.countOthers(Path.of(location() + "-shm"), processes.pids()::contains);
  }

  /** Takes one look at the database. */
  <T> T read(Deadline deadline, BiFunction<Sqlite, Tables, T> reading) {
    try (Sqlite database = open(deadline)) {
      return reading.apply(database, tables());
    }
  }

  private boolean anotherMayRun() {
    return otherProcesses().map(count -> count > 0).orElse(true);
  }

  private List<StoredSession> where(Sqlite database, String condition, String argument) {
    return withDetails(
        database, database.list(this::session, select(database) + condition, argument));
  }

  Sqlite open(Deadline deadline) {
    List<String> names =
        Generation.all(product()).stream().map(known -> known.tables().sessions()).toList();
    Sqlite database =
        new Generations(product().toString()).openAnyOf(databases, store, deadline, names);
    try {
      files.checkIsOwn(database);
      Generation.of(product(), database).ifPresent(this::checkIsKeptTo);
      return database;
    } catch (SessionControlException e) {
      database.close();
      throw e;
    }
  }

  private void checkIsKeptTo(Generation found) {
    keepTo(found);
    Generation used = keptTo.get();
    if (!found.equals(used)) {
      throw StoreErrors.unreadable(
          store,
          "its sessions are now those of %s, in the table %s, and what %s does or shows is apart from them. Use %s, or a server of it"
              .formatted(found, found.tables().sessions(), used, found),
          null);
    }
  }

  /** Any will do for a database that is absent, since no query of it has a row. */
  private Tables tables() {
    return requireNonNullElseGet(keptTo.get(), () -> Generation.first(product())).tables();
  }

  private String select(Sqlite database) {
    String table = tables().sessions();
    return "SELECT %s, %s AS archived FROM %s WHERE "
        .formatted(database.select(table, WANTED), tables().isArchived(database), table);
  }

  private String condition(SessionQuery query, Sqlite database) {
    String side =
        switch (query.state()) {
          case ACTIVE -> "NOT " + tables().isArchived(database);
          case ARCHIVED -> tables().isArchived(database);
          case ALL -> "1";
        };
    return side + (query.children() ? "" : " AND coalesce(parent_id, '') = ''");
  }

  private StoredSession session(SqlRow row) {
    return StoredSession.of(product(), row);
  }
}
