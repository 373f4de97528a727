package dev.sessioncontrol.opencode.internal;

import static dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes2.SESSIONS;
import static dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes2.byId;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes2;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** OpenCode 2's routes. Results come in {@code data}, and most changes are answered 204. */
record Routes2() implements Routes {
  private static final int WINDOW = 200;

  @Override
  public HttpCall about() {
    return OpenCodeRoutes.INFO_OF_VERSION_2;
  }

  @Override
  public HttpCall create(Optional<String> title, Optional<Path> folder) {
    return OpenCodeRoutes2.create(title, folder, Optional.empty());
  }

  @Override
  public HttpCall rename(String id, String title) {
    return byId("PATCH", id).withBody(Json.object().put("title", title));
  }

  @Override
  public HttpCall setArchived(String id, boolean archived) {
    return byId("PATCH", id).withBody(Json.object().put("archived", archived));
  }

  @Override
  public HttpCall delete(String id) {
    return byId("DELETE", id);
  }

  @Override
  public HttpCall fork(String id, Optional<String> firstLeftOut) {
    ObjectNode body = Json.object();
    firstLeftOut.ifPresent(message -> body.put("before", message));
    return HttpCall.of("POST", "api", "session", id, "fork").withBody(body);
  }

  @Override
  public Optional<String> unarchiveWarning() {
    return Optional.empty();
  }

  @Override
  public Optional<String> uncheckedCopy(String id) {
    return Optional.of(
        "If session %s is from before OpenCode 2, version 1 keeps its own copy in the server's database. That is not checked."
            .formatted(id));
  }

  /** Version 1 lacks this route, so its 404 for a session never passes for version 2's. */
  @Override
  public Upgrade upgrade(AdapterClient server, Deadline deadline) {
    return switch (server.read(OpenCodeRoutes2.UPGRADE, deadline).path("status").asText()) {
      case "completed" -> Upgrade.DONE;
      case "running", "required" -> Upgrade.RUNNING;
      case "error" -> Upgrade.STOPPED;
      default -> throw server.notOpenCode();
    };
  }

  @Override
  public Optional<JsonNode> info(AdapterClient server, String id, Deadline deadline) {
    return server.readUnlessGone(byId("GET", id), deadline).map(json -> json.path("data"));
  }

  /** The server is not asked for these, so they are always named. */
  @Override
  public List<String> extras(AdapterClient server, String id, Deadline deadline) {
    return List.of("any queued prompts, schedules and added instructions that it has");
  }

  @Override
  public Optional<StoredSession> find(AdapterClient server, String id, Deadline deadline) {
    return info(server, id, deadline).map(json -> session(server, json));
  }

  @Override
  public List<StoredSession> childrenOf(AdapterClient server, String id, Deadline deadline) {
    List<StoredSession> children = new ArrayList<>();
    walk(server, SESSIONS.withQuery("parentID", id), Optional.empty(), children::addAll, deadline);
    return children;
  }

  @Override
  public Optional<StoredSession> newest(AdapterClient server, Deadline deadline) {
    return sessions(server, server.read(SESSIONS.withQuery("limit", 1), deadline)).stream()
        .findFirst();
  }

  @Override
  public void list(AdapterClient server, PageRequest request, Consumer<StoredSession> offer) {
    walk(
        server,
        request.query().children() ? SESSIONS : SESSIONS.withQuery("parentID", "null"),
        request.page().newestWanted(),
        window -> {
          window.forEach(offer);
          return !request.page().isFullAfter(oldest(window));
        },
        request.deadline());
  }

  @Override
  public LastTurn lastTurn(ServerStore store, String id, Deadline deadline) {
    JsonNode time =
        store
            .server()
            .readUnlessGone(byId("GET", id), deadline)
            .orElse(MissingNode.getInstance())
            .at("/data/time");
    return LastTurn.ofTimes(time.path("busy").asLong(), time.path("idle").asLong());
  }

  @Override
  public boolean runs(AdapterClient server, StoredSession session, Deadline deadline) {
    return server.busyThroughApi(deadline).anyMatch(session.id()::equals);
  }

  @Override
  public boolean abort(AdapterClient server, StoredSession session, Deadline deadline) {
    return server.abortThroughApi(session.id(), deadline);
  }

  @Override
  public StoredConversation conversation(AdapterClient server, String id) {
    return ServerTranscript.ofVersion2(server, id);
  }

  /**
   * Hands over windows of a listing for as long as the visitor returns true.
   *
   * @param newest a time; sessions that are newer may be left out
   */
  private static void walk(
      AdapterClient server,
      HttpCall listing,
      Optional<Instant> newest,
      Predicate<List<StoredSession>> visitor,
      Deadline deadline) {
    // One row is enough to get a cursor that can be moved.
    HttpCall call = listing.withQuery("limit", newest.isPresent() ? 1 : WINDOW);
    while (true) {
      JsonNode reply = server.read(call, deadline);
      List<StoredSession> window = sessions(server, reply);
      String next = Json.text(reply.at("/cursor/next"));
      if (window.isEmpty() || !visitor.test(window) || next == null) {
        return;
      }
      Optional<Instant> ahead =
          newest.map(time -> time.plusMillis(1)).filter(oldest(window)::isAfter);
      call =
          listing
              .withQuery("limit", WINDOW)
              .withQuery("cursor", ahead.map(time -> movedTo(time, next)).orElse(next));
    }
  }

  /**
   * Moves a cursor on to a time. The route has no parameter for that, and without it each of our
   * pages would read all the pages before. A cursor of another shape is left as it is.
   */
  private static String movedTo(Instant time, String cursor) {
    try {
      JsonNode fields = Json.parse(new String(Base64.getUrlDecoder().decode(cursor), UTF_8));
      if (fields.path("anchor") instanceof ObjectNode anchor && anchor.path("time").isNumber()) {
        anchor.put("time", time.toEpochMilli());
        return Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString(Json.write(fields).getBytes(UTF_8));
      }
      return cursor;
    } catch (IllegalArgumentException e) {
      return cursor;
    }
  }

  private static Instant oldest(List<StoredSession> window) {
    return window.get(window.size() - 1).row().updatedAt();
  }

  private static List<StoredSession> sessions(AdapterClient server, JsonNode reply) {
    return server.elements(reply.path("data")).map(json -> session(server, json)).toList();
  }

  private static StoredSession session(AdapterClient server, JsonNode json) {
    return StoredSession.of(
            server.product(),
            json,
            json.at("/location/directory"),
            json.at("/time/archived").isNumber())
        .orElseThrow(server::notOpenCode);
  }
}
