package dev.sessioncontrol.openclaw;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The gateway's methods on a generated state folder, with the real one's quirks. */
final class FakeSessions {
  static final List<String> READS =
      List.of("sessions.list", "sessions.describe", "chat.history", "chat.message.get");
  static final List<String> CHANGES =
      List.of(
          "sessions.create",
          "sessions.fork",
          "sessions.patch",
          "sessions.reset",
          "sessions.delete",
          "sessions.abort");
  private static final int PAGE_SIZE = 2;

  /** An error answer. */
  static final class Refused extends Exception {
    private static final long serialVersionUID = 1L;

    final String details;

    Refused(String message, String details) {
      super(message);
      this.details = details;
    }
  }

  final Set<String> running = ConcurrentHashMap.newKeySet();
  private final StateFolder state;

  FakeSessions(StateFolder state) {
    this.state = state;
  }

  JsonNode call(String method, JsonNode params) throws Refused {
    String key =
        params.path("key").asText(params.path("sessionKey").asText()).toLowerCase(Locale.ROOT);
    return switch (method) {
      case "sessions.list" -> list(params);
      case "sessions.describe" -> Json.object().set("session", row(key).orElse(null));
      case "chat.history" ->
          params.path("limit").asInt() == 1 && state.messages(key).isEmpty()
              ? history(key, params.path("offset").asInt())
              : transcript(key, params.path("offset").asInt());
      case "chat.message.get" -> message(key, params);
      case "sessions.create" -> create(params);
      case "sessions.fork" -> fork(key, params.path("entryId").asText());
      case "sessions.abort" -> Json.object().put("aborted", running.remove(key));
      default -> change(method, key, params);
    };
  }

  void reset(String key) {
    String revision = UUID.randomUUID().toString();
    state.addEvent(key, Json.object().put("type", "reset"));
    state.save(
        key,
        state.entry(key).orElseThrow().put("lifecycleRevision", revision).put("marker", revision));
  }

  private JsonNode change(String method, String key, JsonNode params) throws Refused {
    ObjectNode entry =
        state
            .entry(key)
            .filter(found -> found.path("sessionId").equals(params.path("expectedSessionId")))
            .orElseThrow(
                () ->
                    new Refused(
                        "Session " + key + " changed.", "{\"reason\":\"session-changed\"}"));
    if (method.equals("sessions.reset")) {
      reset(key);
    } else if (method.equals("sessions.delete")) {
      if (key.endsWith(":main")) {
        throw new Refused("Cannot delete the main session (" + key + ").", "{}");
      }
      state.remove(key);
    } else if (params.has("label")) {
      state.save(key, entry.put("label", params.path("label").asText()));
    } else {
      state.save(
          key,
          params.path("archived").asBoolean()
              ? entry.put("archivedAt", 1)
              : entry.without("archivedAt"));
    }
    return Json.object().put("deleted", method.equals("sessions.delete"));
  }

  private JsonNode create(JsonNode params) {
    String key =
        "agent:" + params.path("agentId").asText("main") + ":dashboard:" + UUID.randomUUID();
    state.add(
        key,
        Json.object()
            .put("label", params.path("label").textValue())
            .put("spawnedCwd", params.path("cwd").textValue())
            .put("parentSessionKey", "agent:main:main"));
    if (params.path("fork").asBoolean()) {
      copy(params.path("parentSessionKey").asText(), key, "");
    }
    return Json.object().put("key", key);
  }

  private JsonNode fork(String source, String before) {
    String key = create(Json.object()).path("key").asText();
    copy(source, key, before);
    return Json.object().put("sessionKey", key);
  }

  private void copy(String source, String fork, String before) {
    state.messages(source).stream()
        .takeWhile(message -> !message.at("/__openclaw/id").asText().equals(before))
        .forEach(
            message ->
                state.addEvent(
                    fork,
                    Json.object().put("type", "message").<ObjectNode>set("message", message)));
  }

  private JsonNode list(JsonNode params) {
    List<ObjectNode> rows =
        state.keys().stream()
            .filter(key -> !key.contains(":run:"))
            .flatMap(key -> row(key).stream())
            .filter(row -> row.has("archivedAt") == params.path("archived").asBoolean())
            .sorted(
                Comparator.comparing((ObjectNode row) -> row.has("pinnedAt"))
                    .thenComparingLong(row -> row.path("updatedAt").asLong())
                    .reversed())
            .toList();
    int offset = params.path("offset").asInt();
    ObjectNode page =
        Json.object()
            .put("nextOffset", offset + PAGE_SIZE)
            .put("hasMore", rows.size() > offset + PAGE_SIZE);
    page.putArray("sessions").addAll(rows.stream().skip(offset).limit(PAGE_SIZE).toList());
    return page;
  }

  private JsonNode transcript(String key, int offset) {
    List<ObjectNode> all = state.messages(key);
    int end = Math.max(0, all.size() - offset);
    int start = Math.max(0, end - PAGE_SIZE);
    ObjectNode page =
        Json.object()
            .put("sessionId", state.entry(key).orElseThrow().path("sessionId").asText())
            .put("totalMessages", all.size())
            .put("nextOffset", offset + PAGE_SIZE)
            .put("hasMore", start > 0);
    page.putObject("sessionInfo").put("hasActiveRun", running.contains(key));
    for (int i = start; i < end; i++) {
      if (all.get(i).path("content").asText().equals("NO_REPLY")) {
        continue;
      }
      all.get(i).withObject("/__openclaw").put("seq", i + 1);
      if (all.get(i).has("aside")) {
        ObjectNode aside = page.withArray("/messages").addObject().put("role", "assistant");
        aside.put("content", all.get(i).path("aside").asText()).putObject("openclawStreamFallback");
        aside.set("__openclaw", all.get(i).path("__openclaw").deepCopy());
      }
      page.withArray("/messages").add(cut(all.get(i), 8000));
    }
    return page;
  }

  private JsonNode message(String key, JsonNode params) {
    ObjectNode found =
        state.messages(key).stream()
            .filter(message -> message.at("/__openclaw/id").equals(params.path("messageId")))
            .findFirst()
            .orElseThrow();
    return Json.object().set("message", cut(found, params.path("maxChars").asInt()));
  }

  private static ObjectNode cut(ObjectNode message, int longest) {
    String text = message.at("/content/0/text").asText();
    if (text.length() > longest) {
      message.put("content", text.substring(0, longest));
      message.withObject("/__openclaw").put("truncated", true);
    }
    return message;
  }

  /**
   * With no events of its own a history has three messages, of which the oldest is the marker of
   * any reset.
   */
  private JsonNode history(String key, int offset) {
    ObjectNode entry = state.entry(key).orElseGet(Json::object);
    ObjectNode history =
        Json.object()
            .put("sessionId", entry.path("sessionId").textValue())
            .put("totalMessages", 3)
            .put("hasMore", offset < 2);
    history.putObject("sessionInfo").put("hasActiveRun", running.contains(key));
    ObjectNode message = history.putArray("messages").addObject().putObject("__openclaw");
    message.put("id", UUID.randomUUID().toString());
    if (offset == 2 && entry.has("marker")) {
      message.put("kind", "reset").put("id", entry.path("marker").asText());
    }
    return history;
  }

  private Optional<ObjectNode> row(String key) {
    return state.entry(key).map(entry -> entry.put("key", key).without("lifecycleRevision"));
  }
}
