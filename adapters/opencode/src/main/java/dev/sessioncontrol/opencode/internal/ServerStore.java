package dev.sessioncontrol.opencode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads sessions through a given server, whose database may be anywhere. */
final class ServerStore implements SessionStore {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final int FIRST_WINDOW = 200;
  private static final int NOTES_AFTER_A_TURN = 5;

  // An older server is not asked: it may pass a route that it lacks on to the vendor, with our
  // credentials.
  private static final Version OLDEST_WITH_API = new Version(1, 19, 5);

  // Archived rows are always asked for: without that, the route also hides unarchived ones.
  private static final HttpCall ALL =
      HttpCall.of("GET", "experimental", "session").withQuery("archived", true);

  private final Server server;
  private final Optional<DatabaseStore> local;
  private Optional<Version> version = Optional.empty();

  /** Takes this machine's database too, if the server is on loopback and so may be serving it. */
  ServerStore(Server server, Optional<DatabaseStore> local) {
    this.server = server;
    this.local = local;
  }

  /** Returns the server's version, as {@link #checkGeneration} found it. */
  Optional<Version> version() {
    return version;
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
  public Optional<Path> file() {
    return local.flatMap(DatabaseStore::file);
  }

  @Override
  public void checkGeneration(Deadline deadline) {
    version = server.versionIfTold(deadline);
    checkDatabase(deadline);
  }

  @Override
  public Proof.Source source() {
    return Proof.Source.HARNESS;
  }

  @Override
  public Optional<StoredSession> find(String id, Deadline deadline) {
    checkDatabase(deadline);
    return server
        .readUnlessGone(HttpCall.of("GET", "session", id), deadline)
        .map(
            json ->
                StoredSession.of(json)
                    .filter(session -> session.id().equals(id))
                    .orElseThrow(server::notOpenCode));
  }

  @Override
  public List<StoredSession> childrenOf(String id, Deadline deadline) {
    return server
        .readUnlessGone(HttpCall.of("GET", "session", id, "children"), deadline)
        .map(this::sessions)
        .orElse(List.of());
  }

  @Override
  public LastTurn lastTurn(String id, Deadline deadline) {
    HttpCall classic = HttpCall.of("GET", "session", id, "message").withQuery("limit", 1);
    return new LastTurn(
        server
            .readUnlessGone(classic, deadline)
            .map(messages -> messages.path(0).path("info"))
            .orElse(MissingNode.getInstance()),
        (hasApi() ? newestOfApi(id, deadline) : Optional.<JsonNode>empty())
            .orElse(MissingNode.getInstance()));
  }

  /** The route fails for a session whose folder is gone, where that engine can run no turn. */
  private Optional<JsonNode> newestOfApi(String id, Deadline deadline) {
    HttpCall call =
        HttpCall.of("GET", "api", "session", id, "message").withQuery("limit", NOTES_AFTER_A_TURN);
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

  /**
   * Each engine stops only its own turn, and says yes whatever it did. So the status is watched.
   */
  @Override
  public boolean stop(StoredSession session, Deadline deadline) {
    boolean classic = runsClassic(session, deadline);
    boolean api = runsThroughApi(session, deadline);
    if (classic) {
      server.read(
          HttpCall.of("POST", "session", session.id(), "abort").withBody(Json.object()), deadline);
    }
    if (api) {
      server.tell(
          HttpCall.of("POST", "api", "session", session.id(), "interrupt").withBody(Json.object()),
          deadline);
    }
    while ((classic || api) && runsHere(session, deadline)) {
      deadline.pause(POLL, "waiting for the turn of " + session.id() + " to stop");
    }
    return classic
        || api
        || activity(session, lastTurn(session.id(), deadline), deadline) != Activity.BUSY;
  }

  /**
   * The route's own cursor is a bare time, and skips the rows that share it. So each window starts
   * again at the time where the last one ended, and grows if it holds nothing but that time.
   */
  @Override
  public void list(
      SessionQuery query,
      @Nullable SortKey after,
      PinnedIds pins,
      PageCollector page,
      Deadline deadline) {
    checkDatabase(deadline);
    HttpCall call = query.children() ? ALL : ALL.withQuery("roots", true);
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
  public void transcript(String id, TranscriptCollector page, Deadline deadline) {
    ServerTranscript.read(server, id, page, deadline);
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
          sessions(server.read(ALL.withQuery("limit", 1), deadline)).stream()
              .map(StoredSession::id)
              .findFirst();
      if (local.orElseThrow().isBehindServerWith(newest, deadline)) {
        throw e;
      }
    }
  }

  private boolean hasApi() {
    return version.filter(found -> !found.isBefore(OLDEST_WITH_API)).isPresent();
  }

  private boolean runsHere(StoredSession session, Deadline deadline) {
    return runsClassic(session, deadline) || runsThroughApi(session, deadline);
  }

  private boolean runsThroughApi(StoredSession session, Deadline deadline) {
    return hasApi()
        && server
            .read(HttpCall.of("GET", "api", "session", "active"), deadline)
            .path("data")
            .has(session.id());
  }

  /** A server knows the status of one folder at a time, and its default is not the session's. */
  private boolean runsClassic(StoredSession session, Deadline deadline) {
    return spellings(session.row().cwd().orElse(""))
        .map(
            folder ->
                server.read(
                    Calls.inFolder(HttpCall.of("GET", "session", "status"), folder), deadline))
        .anyMatch(status -> !status.path(session.id()).path("type").asText("idle").equals("idle"));
  }

  /** The given server is one of the processes that have the database open. */
  private boolean anotherProcessMayRun(StoredSession session, Deadline deadline) {
    try {
      return local
              .filter(database -> database.find(session.id(), deadline).isPresent())
              .flatMap(DatabaseStore::otherProcesses)
              .orElse(0L)
          > 1;
    } catch (SessionControlException e) {
      return false;
    }
  }

  /**
   * OpenCode decodes a stored folder once more, and so runs a turn of {@code a%20b} in {@code a b}.
   */
  private static Stream<String> spellings(String folder) {
    try {
      return Stream.of(folder, URLDecoder.decode(folder.replace("+", "%2B"), UTF_8)).distinct();
    } catch (IllegalArgumentException e) {
      return Stream.of(folder);
    }
  }

  private List<StoredSession> sessions(JsonNode array) {
    if (!array.isArray()) {
      throw server.notOpenCode();
    }
    List<StoredSession> sessions = new ArrayList<>();
    array.forEach(json -> sessions.add(StoredSession.of(json).orElseThrow(server::notOpenCode)));
    return sessions;
  }
}
