package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Reads sessions through a given server, whose database may be anywhere.
 *
 * @param local this machine's database, if the server is on loopback and so may be serving it
 */
record ServerStore(AdapterClient server, Optional<DatabaseStore> local) implements SessionStore {
  private static final Duration POLL = Duration.ofMillis(50);

  @Override
  public Product product() {
    return server.product();
  }

  @Override
  public String location() {
    return server.endpoint().toString();
  }

  @Override
  public String lockKey() {
    return local
        .map(DatabaseStore::lockKey)
        .orElse(server.endpoint().isLoopback() ? "loopback" : location());
  }

  @Override
  public List<Path> storePaths() {
    return local.map(DatabaseStore::storePaths).orElse(List.of());
  }

  @Override
  public Map<String, String> resumeVariables() {
    return Map.of();
  }

  @Override
  public Proof.Source source() {
    return Proof.Source.HARNESS;
  }

  @Override
  public void checkGeneration(Deadline deadline) {
    askLocal((database, opened) -> true, deadline);
    awaitUpgrade(deadline).requireDone(location());
  }

  @Override
  public Optional<Generation> generation(Deadline deadline) {
    return Optional.of(server.generation(deadline));
  }

  @Override
  public Upgrade upgrade(Deadline deadline) {
    return routes(deadline).upgrade(server, deadline);
  }

  @Override
  public Optional<StoredSession> findCopied(String id, Deadline deadline) {
    Optional<StoredSession> found = routes(deadline).find(server, id, deadline);
    if (found.isPresent() && !found.get().id().equals(id)) {
      throw server.notOpenCode();
    }
    return withDetails(found.stream().toList(), deadline).stream().findFirst();
  }

  @Override
  public List<StoredSession> childrenOf(String id, Deadline deadline) {
    return withDetails(routes(deadline).childrenOf(server, id, deadline), deadline);
  }

  @Override
  public LastTurn lastTurn(String id, Deadline deadline) {
    return routes(deadline).lastTurn(this, id, deadline);
  }

  @Override
  public Activity activity(StoredSession session, LastTurn turn, Deadline deadline) {
    if (runsHere(session, deadline)) {
      return Activity.BUSY;
    }
    if (!turn.isOpen()) {
      return Activity.IDLE;
    }
    return anotherProcessMayRun(session, turn, deadline) ? Activity.BUSY : Activity.UNKNOWN;
  }

  @Override
  public boolean stop(StoredSession session, Deadline deadline) {
    if (!routes(deadline).abort(server, session, deadline)) {
      return activity(session, lastTurn(session.id(), deadline), deadline) != Activity.BUSY;
    }
    while (runsHere(session, deadline)) {
      deadline.pause(POLL, "waiting for the turn of " + session.id() + " to stop");
    }
    return true;
  }

  @Override
  public void noteCopies(String id, Snapshot.Builder snapshot, Deadline deadline) {
    localWith(id, deadline)
        .ifPresentOrElse(
            database -> database.noteCopies(id, snapshot, deadline),
            () ->
                routes(deadline)
                    .uncheckedCopy(id)
                    .ifPresent(copy -> snapshot.notice(Notice.COPY_REMAINS, copy)));
  }

  /** A scheduled turn is for the user's own server to run. */
  @Override
  public void checkStartsNoTurn(String folder) {}

  @Override
  public void list(PageRequest request, PinnedIds pins) {
    PageCollector page = request.page();
    routes(request.deadline())
        .list(server, request, session -> page.offer(pins.mark(session.row())));
    askLocal((database, opened) -> database.addDetails(opened, page), request.deadline());
  }

  @Override
  public Export export(String id, Deadline deadline) {
    return new ServerExport(server, routes(deadline), id, lastTurn(id, deadline));
  }

  @Override
  public Optional<String> version(HarnessProgram program, Deadline deadline) {
    return server.version(deadline).map(Version::toString);
  }

  @Override
  public StoredContent content(String id) {
    return new ServerContent(this, id);
  }

  @Override
  public StoredConversation conversation(String id, Deadline deadline) {
    return routes(deadline).conversation(server, id);
  }

  /** Returns this machine's database, if it has the session and so is taken for the server's. */
  Optional<DatabaseStore> localWith(String id, Deadline deadline) {
    Tables tables = server.generation(deadline).tables();
    return local.filter(database -> database.isBehindServerWith(tables, Optional.of(id), deadline));
  }

  /** Returns this machine's database, if it has the server's newest session or like it has none. */
  Optional<DatabaseStore> localServed(Deadline deadline) {
    Generation served = server.generation(deadline);
    Optional<String> newest = served.routes().newest(server, deadline).map(StoredSession::id);
    return local.filter(database -> database.isBehindServerWith(served.tables(), newest, deadline));
  }

  private Routes routes(Deadline deadline) {
    return server.generation(deadline).routes();
  }

  private List<StoredSession> withDetails(List<StoredSession> sessions, Deadline deadline) {
    return askLocal((database, opened) -> database.withDetails(opened, sessions), deadline)
        .orElse(sessions);
  }

  /**
   * Reads this machine's database, and fails only if that is the server's. Version 1 goes on
   * serving its own tables of a store that version 2 has upgraded, and nothing in its answers says
   * so. It does not name its database either, so that is known by its sessions.
   */
  private <T> Optional<T> askLocal(
      BiFunction<DatabaseStore, Sqlite, T> reading, Deadline deadline) {
    Generation served = server.generation(deadline);
    try {
      return local.map(
          database -> {
            database.keepTo(served);
            return database.read(deadline, (opened, tables) -> reading.apply(database, opened));
          });
    } catch (SessionControlException e) {
      if (localServed(deadline).isPresent()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private boolean runsHere(StoredSession session, Deadline deadline) {
    return routes(deadline).runs(server, session, deadline);
  }

  /** Returns whether the turn may be that of a process besides the given server, which is one. */
  private boolean anotherProcessMayRun(StoredSession session, LastTurn turn, Deadline deadline) {
    return localWith(session.id(), deadline)
        .filter(database -> !turn.isAbandonedIn(database))
        .flatMap(DatabaseStore::otherProcesses)
        .filter(count -> count > 1)
        .isPresent();
  }
}
