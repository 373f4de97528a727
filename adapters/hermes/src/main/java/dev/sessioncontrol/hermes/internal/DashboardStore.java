package dev.sessioncontrol.hermes.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at a profile through its dashboard. Each thing is asked for once in a look. */
final class DashboardStore extends HermesStore {
  private static final int PAGE = 500;
  private static final int FEW_MESSAGES = 5;

  private record Detail(Segment segment, JsonNode newestMessage) {}

  /**
   * An entry of the listing.
   *
   * @param parentId of the first row
   */
  private record Entry(String firstId, String newestId, String parentId) {}

  private final Dashboard dashboard;

  private final Deadline deadline;
  private final Map<String, Optional<Detail>> details = new HashMap<>();
  private @Nullable List<Entry> listing;

  DashboardStore(Dashboard dashboard, @Nullable String profile, Deadline deadline) {
    super(profile);
    this.dashboard = dashboard;
    this.deadline = deadline;
  }

  @Override
  Optional<Segment> segment(String id) {
    return detail(id).map(Detail::segment);
  }

  /**
   * No route gives a row's children, so they are worked out from the listing. That shows branches
   * and the ends of chains, and hides subagents.
   */
  @Override
  List<Segment> childrenOf(Segment parent) {
    Set<String> above = withAncestors(parent.id());
    return listing().stream()
        .filter(entry -> entry.parentId().equals(parent.id()) || above.contains(entry.firstId()))
        .flatMap(entry -> withAncestors(entry.newestId()).stream())
        .distinct()
        .flatMap(id -> segment(id).stream())
        .filter(segment -> parent.id().equals(segment.parentId()))
        .toList();
  }

  @Override
  Optional<String> firstPrompt(Segment segment) {
    return messages(segment.id(), 0).stream()
        .filter(message -> message.path("role").asText().equals("user"))
        .flatMap(message -> InjectedText.typedIn(Entries.textOf(message.path("content"))).stream())
        .findFirst();
  }

  /** The archived flag means nothing to a Hermes that only has the session open. */
  @Override
  Activity activity(Segment segment) {
    JsonNode newest = detail(segment.id()).orElseThrow().newestMessage();
    return segment.isMidTurn(newest.path("role").asText(), !newest.path("tool_calls").isEmpty())
        ? Activity.BUSY
        : Activity.IDLE;
  }

  boolean isEmpty() {
    return page(0, 1).isEmpty();
  }

  private Set<String> withAncestors(String id) {
    Set<String> ids = new LinkedHashSet<>(List.of(id));
    ids.addAll(
        Refs.descendants(id, child -> segment(child).map(Segment::parentId).stream().toList()));
    return ids;
  }

  private Optional<Detail> detail(String id) {
    return details.computeIfAbsent(
        id,
        key ->
            dashboard
                .read(HttpCall.of("GET", "api", "sessions", id), deadline)
                // The dashboard answers for a unique prefix too.
                .filter(row -> requireText(row, "id").equals(id))
                .map(this::toDetail));
  }

  private Detail toDetail(JsonNode row) {
    String id = requireText(row, "id");
    Instant started = time(row.path("started_at")).orElseThrow(dashboard::notHermes);
    List<JsonNode> tail = messages(id, Math.max(0, row.path("message_count").asInt() - 1));
    JsonNode newest = tail.isEmpty() ? MissingNode.getInstance() : tail.get(tail.size() - 1);
    Instant lastActive =
        Stream.of(newest.path("timestamp"), row.path("last_activity_at"))
            .flatMap(seconds -> time(seconds).stream())
            .max(Comparator.naturalOrder())
            .orElse(started);
    if (!row.has("archived")) {
      throw SessionControlException.of(
          Reason.TOO_OLD, "The Hermes at " + dashboard.endpoint() + " has no archive. Update it.");
    }
    return new Detail(
        new Segment(
            id,
            row.path("source").asText(""),
            row.path("title").asText(""),
            Json.text(row.path("model")),
            Json.text(row.path("cwd")),
            Json.text(row.path("git_branch")),
            Json.text(row.path("parent_session_id")),
            Segment.Origin.of(Json.parse(row.path("model_config").asText())),
            started,
            lastActive,
            time(row.path("ended_at")).orElse(null),
            row.path("end_reason").asText(""),
            row.path("archived").asBoolean(),
            row.path("hidden").asBoolean(),
            row.hasNonNull("pinned") ? row.path("pinned").asBoolean() : null),
        newest);
  }

  /** For a row that has gone on elsewhere, the dashboard sends that other row's messages. */
  private List<JsonNode> messages(String id, int offset) {
    HttpCall call =
        HttpCall.of("GET", "api", "sessions", id, "messages")
            .withQuery("limit", FEW_MESSAGES)
            .withQuery("offset", offset);
    return dashboard.read(call, deadline).stream()
        .filter(page -> page.path("session_id").asText().equals(id))
        .flatMap(page -> page.path("messages").valueStream())
        .toList();
  }

  private List<Entry> listing() {
    if (listing == null) {
      List<Entry> entries = new ArrayList<>();
      JsonNode rows;
      do {
        rows = page(entries.size(), PAGE);
        for (JsonNode row : rows) {
          String id = requireText(row, "id");
          entries.add(
              new Entry(
                  row.path("_lineage_root_id").asText(id),
                  id,
                  row.path("parent_session_id").asText("")));
        }
      } while (!rows.isEmpty());
      listing = entries;
    }
    return listing;
  }

  private JsonNode page(int offset, int limit) {
    HttpCall call =
        HttpCall.of("GET", "api", "sessions")
            .withQuery("archived", "include")
            .withQuery("limit", limit)
            .withQuery("offset", offset);
    return dashboard
        .read(call, deadline)
        .map(page -> page.path("sessions"))
        .filter(JsonNode::isArray)
        .orElseThrow(dashboard::notHermes);
  }

  private String requireText(JsonNode row, String field) {
    return Optional.ofNullable(Json.text(row.path(field))).orElseThrow(dashboard::notHermes);
  }

  private static Optional<Instant> time(JsonNode seconds) {
    return seconds.isNumber()
        ? Optional.of(Instant.ofEpochMilli((long) (seconds.doubleValue() * 1000)))
        : Optional.empty();
  }
}
