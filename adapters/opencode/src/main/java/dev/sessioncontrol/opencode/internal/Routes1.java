package dev.sessioncontrol.opencode.internal;

import static dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes.SESSIONS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.Product.Habit;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** OpenCode 1's routes. */
record Routes1(Product product) implements Routes {
  private static final int FIRST_WINDOW = 200;
  private static final int NOTES_AFTER_A_TURN = 5;

  @Override
  public HttpCall about() {
    return OpenCodeRoutes.HEALTH;
  }

  @Override
  public HttpCall create(Optional<String> title, Optional<Path> folder) {
    HttpCall call = OpenCodeRoutes.create(title);
    return folder.map(path -> OpenCodeRoutes.inFolder(product, path.toString(), call)).orElse(call);
  }

  @Override
  public HttpCall rename(String id, String title) {
    return OpenCodeRoutes.rename(id, title);
  }

  @Override
  public HttpCall setArchived(String id, boolean archived) {
    return OpenCodeRoutes.setArchived(id, archived ? System.currentTimeMillis() : 0);
  }

  @Override
  public HttpCall delete(String id) {
    return OpenCodeRoutes.delete(id);
  }

  @Override
  public HttpCall fork(String id, Optional<String> firstLeftOut) {
    ObjectNode body = Json.object();
    firstLeftOut.ifPresent(message -> body.put("messageID", message));
    return HttpCall.of("POST", "session", id, "fork").withBody(body);
  }

  @Override
  public Optional<String> unarchiveWarning() {
    return Optional.of(
        product
            + " stores an unarchive as time 0, and its /experimental/session listing keeps"
            + " hiding such a session.");
  }

  @Override
  public Optional<String> uncheckedCopy(String id) {
    return product.has(Habit.COPIES_TO_CLOUD)
        ? Optional.of(Copies.inCloud(product, id))
        : Optional.empty();
  }

  @Override
  public Upgrade upgrade(AdapterClient server, Deadline deadline) {
    return Upgrade.DONE;
  }

  @Override
  public Optional<JsonNode> info(AdapterClient server, String id, Deadline deadline) {
    return server.readUnlessGone(OpenCodeRoutes.session(id), deadline);
  }

  @Override
  public List<String> extras(AdapterClient server, String id, Deadline deadline) {
    return server.read(HttpCall.of("GET", "session", id, "todo"), deadline).isEmpty()
        ? List.of()
        : List.of("its to-do list");
  }

  @Override
  public Optional<StoredSession> find(AdapterClient server, String id, Deadline deadline) {
    return info(server, id, deadline).map(json -> session(server, json));
  }

  @Override
  public List<StoredSession> childrenOf(AdapterClient server, String id, Deadline deadline) {
    return server
        .readUnlessGone(OpenCodeRoutes.children(id), deadline)
        .map(array -> sessions(server, array))
        .orElse(List.of());
  }

  @Override
  public Optional<StoredSession> newest(AdapterClient server, Deadline deadline) {
    return sessions(server, server.read(SESSIONS.withQuery("limit", 1), deadline)).stream()
        .findFirst();
  }

  /**
   * The route's own cursor is a bare time, and skips the rows that share it. So each window starts
   * again at the time where the last one ended, and grows if it holds nothing but that time.
   */
  @Override
  public void list(AdapterClient server, PageRequest request, Consumer<StoredSession> offer) {
    PageCollector page = request.page();
    Deadline deadline = request.deadline();
    HttpCall call = request.query().children() ? SESSIONS : SESSIONS.withQuery("roots", true);
    Instant newest = page.newestWanted().orElse(null);
    int size = FIRST_WINDOW;
    while (true) {
      HttpCall sized = call.withQuery("limit", size);
      List<StoredSession> window =
          sessions(
              server,
              server.read(
                  newest == null ? sized : sized.withQuery("cursor", newest.toEpochMilli() + 1),
                  deadline));
      window.forEach(offer);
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
  public LastTurn lastTurn(ServerStore store, String id, Deadline deadline) {
    AdapterClient server = store.server();
    JsonNode none = MissingNode.getInstance();
    JsonNode classic = server.readUnlessGone(OpenCodeRoutes.messages(id, 1), deadline).orElse(none);
    JsonNode api = server.hasApi(deadline) ? newestOfApi(store, id, deadline).orElse(none) : none;
    return LastTurn.ofEngines(classic.path(0).path("info"), api);
  }

  @Override
  public boolean runs(AdapterClient server, StoredSession session, Deadline deadline) {
    return server.busy(session.folder(), deadline).contains(session.id());
  }

  @Override
  public boolean abort(AdapterClient server, StoredSession session, Deadline deadline) {
    return server.abort(session.id(), session.folder(), deadline);
  }

  @Override
  public StoredConversation conversation(AdapterClient server, String id) {
    return new ServerTranscript(server, id);
  }

  /**
   * Returns the second engine's newest message of a turn. Its route fails for a session whose
   * folder is gone, and then only the local database can tell.
   */
  private static Optional<JsonNode> newestOfApi(ServerStore store, String id, Deadline deadline) {
    HttpCall call = OpenCodeRoutes.apiMessages(id, NOTES_AFTER_A_TURN);
    try {
      return store.server().readUnlessGone(call, deadline).stream()
          .flatMap(messages -> messages.path("data").valueStream())
          .filter(message -> LastTurn.TURN_TYPES.contains(message.path("type").asText()))
          .findFirst();
    } catch (SessionControlException e) {
      if (e.reason() != Reason.STORE_UNREADABLE) {
        throw e;
      }
      return store
          .localWith(id, deadline)
          .map(
              local ->
                  local.read(deadline, (database, tables) -> Tables1.newestOfApi(database, id)));
    }
  }

  private static List<StoredSession> sessions(AdapterClient server, JsonNode array) {
    return server.elements(array).map(json -> session(server, json)).toList();
  }

  /** A time of 0 is how an unarchive is stored. */
  private static StoredSession session(AdapterClient server, JsonNode json) {
    return StoredSession.of(
            server.product(),
            json,
            json.path("directory"),
            json.at("/time/archived").asDouble() != 0)
        .orElseThrow(server::notOpenCode);
  }
}
