package dev.sessioncontrol.opencode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads sessions through a given server, whose database may be anywhere. */
final class ServerStore implements SessionStore {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final int FIRST_WINDOW = 200;

  private final Server server;
  private final Supplier<Optional<DatabaseStore>> localDatabase;

  ServerStore(Server server, Supplier<Optional<DatabaseStore>> localDatabase) {
    this.server = server;
    this.localDatabase = localDatabase;
  }

  @Override
  public String location() {
    return server.endpoint().toString();
  }

  @Override
  public Proof.Source source() {
    return Proof.Source.HARNESS;
  }

  @Override
  public Optional<StoredSession> find(String id, Deadline deadline) {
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
  public Activity activity(StoredSession session, Deadline deadline) {
    if (runsHere(session, deadline)) {
      return Activity.BUSY;
    }
    boolean marked =
        server
            .readUnlessGone(
                HttpCall.of("GET", "session", session.id(), "message").withQuery("limit", 1),
                deadline)
            .filter(messages -> StoredSession.marksOpenTurn(messages.path(0).path("info")))
            .isPresent();
    if (!marked) {
      return Activity.IDLE;
    }
    return anotherProcessMayRun(session, deadline) ? Activity.BUSY : Activity.UNKNOWN;
  }

  /** The abort answers "true" whatever it did, so the status is watched. */
  @Override
  public boolean stop(StoredSession session, Deadline deadline) {
    if (!runsHere(session, deadline)) {
      return activity(session, deadline) != Activity.BUSY;
    }
    server.read(
        HttpCall.of("POST", "session", session.id(), "abort").withBody(Json.object()), deadline);
    while (activity(session, deadline) == Activity.BUSY) {
      deadline.pause(POLL, "waiting for the turn of " + session.id() + " to stop");
    }
    return true;
  }

  /**
   * The route's own cursor is a bare time, and skips the rows that share it. So each window starts
   * again at the time where the last one ended, and grows if it holds nothing but that time.
   */
  @Override
  public void list(
      SessionQuery query, @Nullable SortKey after, PageCollector page, Deadline deadline) {
    // Archived rows are always asked for: without that, the route also hides unarchived ones.
    HttpCall all = HttpCall.of("GET", "experimental", "session").withQuery("archived", true);
    HttpCall call = query.children() ? all : all.withQuery("roots", true);
    Instant newest = page.newestWanted().orElse(null);
    int size = FIRST_WINDOW;
    while (true) {
      HttpCall sized = call.withQuery("limit", size);
      List<StoredSession> window =
          sessions(
              server.read(
                  newest == null ? sized : sized.withQuery("cursor", newest.toEpochMilli() + 1),
                  deadline));
      window.forEach(session -> page.offer(session.row()));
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

  /** A server knows the status of one folder at a time, and its default is not the session's. */
  private boolean runsHere(StoredSession session, Deadline deadline) {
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
      return server.endpoint().isLoopback()
          && localDatabase
                  .get()
                  .filter(local -> local.find(session.id(), deadline).isPresent())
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
