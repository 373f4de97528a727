package dev.sessioncontrol.openclaw.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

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
    return matching(Json.object().put("spawnedBy", session.ref().id()), deadline);
  }

  /** Returns the conversation of an agent that has a label, which no other can then be given. */
  Optional<StoredSession> labelled(String agent, String label, Deadline deadline) {
    return matching(Json.object().put("agentId", agent).put("label", label), deadline).stream()
        .filter(session -> session.label().equals(label))
        .findAny();
  }

  /** A note adds a message and leaves the row's time, so the messages are counted too. */
  @Override
  public void addParts(StoredSession session, PartCollector parts, Deadline deadline) {
    String entry = Json.write(Json.object().put("sessionId", session.sessionId()));
    int messages =
        new GatewayHistory(gateway, session).read(0, 1, deadline).path("totalMessages").asInt();
    parts.content(ENTRY, entry + messages, out -> out.write(entry.getBytes(UTF_8)));
    parts.notRestored(notInABackup());
  }

  @Override
  public String notInABackup() {
    return "Through a baseUrl, the backup has only what the gateway's history shows: nothing from"
        + " before a reset, and no other branch. For those, make it on the gateway's machine"
        + " with no baseUrl.";
  }

  @Override
  public ConversationReader conversation(StoredSession session, Deadline deadline) {
    return new GatewayContent(gateway, session).open(deadline);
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
    scan(
        listParams(request.query()),
        archived,
        rows -> offerAll(rows, request.page()),
        request.deadline());
  }

  private List<StoredSession> matching(ObjectNode filter, Deadline deadline) {
    List<StoredSession> found = new ArrayList<>();
    for (boolean archived : List.of(false, true)) {
      scan(
          filter,
          archived,
          rows -> {
            rows.forEach(row -> StoredSession.of(row).ifPresent(found::add));
            return false;
          },
          deadline);
    }
    return found;
  }

  /**
   * Hands over one answer's rows after another, until they are enough. A gateway rejects any
   * parameter that is newer than it is, so defaults are left out.
   */
  private void scan(
      ObjectNode filter, boolean archived, Predicate<JsonNode> areEnough, Deadline deadline) {
    int offset = 0;
    while (true) {
      ObjectNode params = filter.deepCopy();
      if (offset > 0) {
        params.put("offset", offset);
      }
      GatewayCall call =
          new GatewayCall("sessions.list", archived ? params.put("archived", true) : params);
      JsonNode answer = gateway.read(call, deadline);
      if (!answer.path("sessions").isArray()) {
        throw gateway.senseless(call);
      }
      if (areEnough.test(answer.path("sessions")) || !answer.path("hasMore").asBoolean()) {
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
      StoredSession session = StoredSession.of(json).orElse(null);
      if (session == null) {
        page.problem(
            "The gateway at "
                + gateway
                + " lists "
                + Text.quoted(json.path("key").asText())
                + " without a proper key or session id. Run `openclaw doctor` there.");
      } else if (!page.offer(session.row(), new GatewayContent(gateway, session))
          && !session.row().pinned().orElse(false)
          && page.isFullAfter(session.row().updatedAt())) {
        return true;
      }
    }
    return false;
  }

  private static ObjectNode listParams(SessionQuery query) {
    ObjectNode params =
        Json.object()
            .put("limit", PAGE_SIZE)
            .put("includeDerivedTitles", true)
            .put("includeGlobal", true)
            .put("includeUnknown", true);
    query.profile().ifPresent(agent -> params.put("agentId", agent));
    return params;
  }
}
