package dev.sessioncontrol.opencode.internal;

import static dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes.SESSIONS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads sessions through a given server, whose database may be anywhere.
 *
 * @param local this machine's database, if the server is on loopback and so may be serving it
 */
record ServerStore(AdapterClient server, Optional<DatabaseStore> local) implements SessionStore {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final int FIRST_WINDOW = 200;
  private static final int NOTES_AFTER_A_TURN = 5;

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
    server.checkVersion(deadline);
    checkDatabase(deadline);
  }

  @Override
  public Optional<StoredSession> find(String id, Deadline deadline) {
    checkDatabase(deadline);
    return server
        .readUnlessGone(OpenCodeRoutes.session(id), deadline)
        .map(
            json ->
                StoredSession.of(json)
                    .filter(session -> session.id().equals(id))
                    .orElseThrow(server::notOpenCode));
  }

  @Override
  public List<StoredSession> childrenOf(String id, Deadline deadline) {
    return server
        .readUnlessGone(OpenCodeRoutes.children(id), deadline)
        .map(this::sessions)
        .orElse(List.of());
  }

  @Override
  public LastTurn lastTurn(String id, Deadline deadline) {

    JsonNode none = MissingNode.getInstance();
    JsonNode classic = server.readUnlessGone(OpenCodeRoutes.messages(id, 1), deadline).orElse(none);
    JsonNode api = server.hasApi(deadline) ? newestOfApi(id, deadline).orElse(none) : none;
    return new LastTurn(classic.path(0).path("info"), api);
  }

  /**
   * Returns the second engine's newest message of a turn. Its route fails for a session whose
   * folder is gone, and then only the local database can tell.
   */
  private Optional<JsonNode> newestOfApi(String id, Deadline deadline) {
    HttpCall call = OpenCodeRoutes.apiMessages(id, NOTES_AFTER_A_TURN);
    try {
      return server.readUnlessGone(call, deadline).stream()
          .flatMap(messages -> messages.path("data").valueStream())
          .filter(message -> LastTurn.TURN_TYPES.contains(message.path("type").asText()))
          .findFirst();
    } catch (SessionControlException e) {
      if (e.reason() != Reason.STORE_UNREADABLE) {
        throw e;
      }
      return local
          .filter(database -> database.isBehindServerWith(Optional.of(id), deadline))
          .map(database -> database.lastTurn(id, deadline).api());
    }
  }

  @Override
  public Activity activity(StoredSession session, LastTurn turn, Deadline deadline) {
    if (runsHere(session, deadline)) {
      return Activity.BUSY;
    }
    if (!turn.isOpen()) {
      return Activity.IDLE;
    }
    return anotherProcessMayRun(session, deadline) ? Activity.BUSY : Activity.UNKNOWN;
  }

  @Override
  public boolean stop(StoredSession session, Deadline deadline) {
    if (!server.abort(session.id(), session.folder(), deadline)) {
      return activity(session, lastTurn(session.id(), deadline), deadline) != Activity.BUSY;
    }
    while (runsHere(session, deadline)) {
      deadline.pause(POLL, "waiting for the turn of " + session.id() + " to stop");
    }
    return true;
  }

  /**
   * The route's own cursor is a bare time, and skips the rows that share it. So each window starts
   * again at the time where the last one ended, and grows if it holds nothing but that time.
   */
  @Override
  public void list(PageRequest request, PinnedIds pins) {
    PageCollector page = request.page();
    Deadline deadline = request.deadline();
    checkDatabase(deadline);
    HttpCall call = request.query().children() ? SESSIONS : SESSIONS.withQuery("roots", true);
    Instant newest = page.newestWanted().orElse(null);
    int size = FIRST_WINDOW;
    while (true) {
      HttpCall sized = call.withQuery("limit", size);
      List<StoredSession> window =
          sessions(
              server.read(
                  newest == null ? sized : sized.withQuery("cursor", newest.toEpochMilli() + 1),
                  deadline));
      window.forEach(session -> page.offer(pins.mark(session.row())));
      if (window.size() < size) {
        return;
      }
      Instant oldest = window.get(window.size() - 1).row().updatedAt();
      if (page.isFullAfter(oldest)) {
        return;
      }
      size = newest != null && !oldest.isBefore(newest) ? size * 2 : size;
      newest = oldest;
    }
  }

  @Override
  public ConversationReader conversation(String id) {
    return new ServerTranscript(server, id);
  }

  /**
   * Version 1 goes on serving its own tables of a store that version 2 has upgraded, and nothing in
   * its answers says so. It does not name its database either, so that is known by its sessions.
   */
  private void checkDatabase(Deadline deadline) {
    try {
      local.ifPresent(database -> database.checkGeneration(deadline));
    } catch (SessionControlException e) {
      Optional<String> newest =
          sessions(server.read(SESSIONS.withQuery("limit", 1), deadline)).stream()
              .map(StoredSession::id)
              .findFirst();
      if (local.orElseThrow().isBehindServerWith(newest, deadline)) {
        throw e;
      }
    }
  }

  private boolean runsHere(StoredSession session, Deadline deadline) {
    return server.busy(session.folder(), deadline).contains(session.id());
  }

  /** Returns whether a process has the database open besides the given server, which is one. */
  private boolean anotherProcessMayRun(StoredSession session, Deadline deadline) {
    try {
      return local
          .filter(database -> database.find(session.id(), deadline).isPresent())
          .flatMap(DatabaseStore::otherProcesses)
          .filter(count -> count > 1)
          .isPresent();
    } catch (SessionControlException e) {
      return false;
    }
  }

  private List<StoredSession> sessions(JsonNode array) {
    if (!array.isArray()) {
      throw server.notOpenCode();
    }
    return array
        .valueStream()
        .map(json -> StoredSession.of(json).orElseThrow(server::notOpenCode))
        .toList();
  }
}
