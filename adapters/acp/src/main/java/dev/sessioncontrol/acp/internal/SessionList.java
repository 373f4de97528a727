package dev.sessioncontrol.acp.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All the pages of an agent's list. A list that cannot be read to its end is no list. */
final class SessionList {
  private static final int MOST_PAGES = 5_000;
  private static final int MOST_ITEMS = 100_000;

  private final HarnessId agent;
  private final Map<String, ListedSession> sessions = new LinkedHashMap<>();
  private final Set<String> inTwoFolders = new HashSet<>();
  private int items;
  private int unusable;

  private SessionList(HarnessId agent) {
    this.agent = agent;
  }

  /**
   * Follows the cursors to the last page.
   *
   * @param ask gives the agent's result for the parameters of one request
   */
  static SessionList read(HarnessId agent, @Nullable String cwd, UnaryOperator<JsonNode> ask) {
    SessionList list = new SessionList(agent);
    Set<JsonNode> cursors = new HashSet<>();
    ObjectNode first = cwd == null ? Json.object() : Json.object().put("cwd", cwd);
    JsonNode params = first;
    while (true) {
      JsonNode page = ask.apply(params);
      if (!page.path("sessions").isArray()) {
        throw list.unreadable("its answer has no list of sessions");
      }
      page.path("sessions").forEach(list::add);
      JsonNode cursor = page.path("nextCursor");
      if (cursor.isMissingNode() || cursor.isNull() || "".equals(cursor.textValue())) {
        return list;
      }
      if (!cursors.add(cursor)) {
        throw list.unreadable("its cursors go round in a circle");
      }
      if (cursors.size() >= MOST_PAGES || list.items >= MOST_ITEMS) {
        throw list.unreadable(
            "it has no end after " + cursors.size() + " pages with " + list.items + " items");
      }
      params = first.deepCopy().set("cursor", cursor);
    }
  }

  Collection<ListedSession> sessions() {
    return sessions.values();
  }

  /** Returns a sentence for each way in which the rows are not all that the agent listed. */
  List<String> problems() {
    List<String> problems = new ArrayList<>();
    if (unusable > 0) {
      problems.add("%s listed %s items with no id that can be used.".formatted(agent, unusable));
    }
    inTwoFolders.forEach(id -> problems.add(ambiguity(id)));
    return problems;
  }

  /**
   * Looks up an exact id.
   *
   * @throws SessionControlException {@code STORE_UNREADABLE} if it may be an item with no usable id
   */
  Optional<ListedSession> find(String id) {
    if (unusable > 0 && !sessions.containsKey(id)) {
      throw unreadable("it has items with no usable id, and one may be " + Text.quoted(id));
    }
    return Optional.ofNullable(sessions.get(id));
  }

  /** Does the same for an id that is to be sent, and so must name one conversation alone. */
  Optional<ListedSession> findOnly(String id) {
    if (inTwoFolders.contains(id)) {
      throw SessionControlException.of(Reason.BLOCKED, ambiguity(id) + " Use the agent itself.");
    }
    return find(id);
  }

  /** Adds what another list has and this one lacks, and returns the ids of that. */
  List<String> addAll(SessionList other) {
    List<String> added =
        other.sessions.keySet().stream().filter(id -> !sessions.containsKey(id)).toList();
    other.sessions().forEach(this::add);
    inTwoFolders.addAll(other.inTwoFolders);
    unusable += other.unusable;
    return added;
  }

  /** An id that a caller could not hand back unchanged would name another conversation, or none. */
  private void add(JsonNode item) {
    items++;
    String id = Json.text(item.path("sessionId"));
    if (id == null || !id.equals(id.strip()) || Text.hasControl(id)) {
      unusable++;
    } else {
      add(ListedSession.of(SessionRef.of(agent, id), item));
    }
  }

  /** A conversation that is used while the pages are read can be on two of them. */
  private void add(ListedSession session) {
    String id = session.row().ref().id();
    ListedSession earlier = sessions.putIfAbsent(id, session);
    if (earlier != null && !Objects.equals(earlier.cwd(), session.cwd())) {
      inTwoFolders.add(id);
    }
  }

  private String ambiguity(String id) {
    return "%s lists the id %s in two folders.".formatted(agent, Text.quoted(id));
  }

  private SessionControlException unreadable(String why) {
    return SessionControlException.of(
        Reason.STORE_UNREADABLE, "Cannot read the list of " + agent + ": " + why + ".");
  }
}
