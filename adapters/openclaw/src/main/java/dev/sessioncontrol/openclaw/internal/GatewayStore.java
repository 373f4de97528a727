package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.util.List;
import java.util.Optional;

/** Reads conversations through a given gateway, whose files may be on another machine. */
record GatewayStore(Gateway gateway) implements SessionStore {
  /** The gateway derives titles for no more rows of one answer. */
  private static final int PAGE_SIZE = 100;

  /** Asks by key, since the gateway's list hides the runs of scheduled jobs. */
  @Override
  public Optional<StoredSession> find(SessionRef ref, Deadline deadline) {
    GatewayCall call =
        new GatewayCall(
            "sessions.describe", SessionKeys.params("key", ref).put("includeDerivedTitles", true));
    JsonNode row = gateway.read(call, deadline).path("session");
    if (row.isNull()) {
      return Optional.empty();
    }
    SessionRef answered = SessionKeys.of(row).orElseThrow(() -> gateway.senseless(call));
    // The gateway folds case and follows aliases, and so may answer with another conversation.
    return answered.equals(ref)
        ? Optional.of(StoredSession.of(ref, row).orElseThrow(() -> gateway.senseless(call)))
        : Optional.empty();
  }

  /** The gateway tells no revision, but the history that it shows begins at the latest reset. */
  @Override
  public Optional<String> lastReset(StoredSession session, Deadline deadline) {
    return new GatewayHistory(gateway, session)
        .resetMarker(deadline)
        .map(id -> "reset marker " + id);
  }

  /** The gateway shows a transcript only through a row that points at it. */
  @Override
  public boolean holdsTranscript(StoredSession session, Deadline deadline) {
    return false;
  }

  @Override
  public List<StoredSession> linkedTo(StoredSession session, Deadline deadline) {
    ObjectNode params = Json.object().put("spawnedBy", session.ref().id()).put("archived", "all");
    return gateway
        .read(new GatewayCall("sessions.list", params), deadline)
        .path("sessions")
        .valueStream()
        .flatMap(json -> StoredSession.of(json).stream())
        .toList();
  }

  @Override
  public ConversationReader conversation(StoredSession session, Deadline deadline) {
    return new GatewayTranscript(gateway, session)::read;
  }

  /** Older gateways list only one side of the archive at a time. */
  @Override
  public void list(PageRequest request) {
    if (request.query().state() != SessionQuery.State.ARCHIVED) {
      listSide(request, false);
    }
    if (request.query().state() != SessionQuery.State.ACTIVE) {
      listSide(request, true);
    }
  }

  private void listSide(PageRequest request, boolean archived) {
    int offset = 0;
    while (true) {
      GatewayCall call = listCall(request.query(), archived, offset);
      JsonNode answer = gateway.read(call, request.deadline());
      if (!answer.path("sessions").isArray()) {
        throw gateway.senseless(call);
      }
      if (offerAll(answer.path("sessions"), request.page())
          || !answer.path("hasMore").asBoolean()) {
        return;
      }
      int next = answer.path("nextOffset").asInt();
      if (next <= offset) {
        throw gateway.senseless(call);
      }
      offset = next;
    }
  }

  /** Returns true once no later row can get on the page. Pinned rows come first, however old. */
  private boolean offerAll(JsonNode rows, PageCollector page) {
    for (JsonNode json : rows) {
      SessionRow row = StoredSession.of(json).map(StoredSession::row).orElse(null);
      if (row == null) {
        page.problem(
            "The gateway at "
                + gateway
                + " lists "
                + Text.quoted(json.path("key").asText())
                + " without a proper key or session id. Run `openclaw doctor` there.");
      } else if (!page.offer(row)
          && !row.pinned().orElse(false)
          && page.isFullAfter(row.updatedAt())) {
        return true;
      }
    }
    return false;
  }

  /** A gateway rejects any parameter that is newer than it is, so defaults are left out. */
  private static GatewayCall listCall(SessionQuery query, boolean archived, int offset) {
    ObjectNode params =
        Json.object()
            .put("limit", PAGE_SIZE)
            .put("includeDerivedTitles", true)
            .put("includeGlobal", true)
            .put("includeUnknown", true);
    if (offset > 0) {
      params.put("offset", offset);
    }
    query.profile().ifPresent(agent -> params.put("agentId", agent));
    return new GatewayCall("sessions.list", archived ? params.put("archived", true) : params);
  }
}
