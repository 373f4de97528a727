package dev.sessioncontrol.vibe.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says what the items of Vibe's history are. */
final class HistoryItems {
  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          type id createdAt updatedAt role content text summary outcome resource kind message
          details summaryLength detail toolName state status output outputText display
          """,
          "input structured_content");

  /** What Vibe adds to a prompt, and what a fork shows as one though nobody typed it. */
  private static final Pattern INJECTED =
      Pattern.compile(
          "<skill_content name=\"|<loop_instructions>\n|Runtime notification:\n\\{"
              + "|Skill '[^']+' is already loaded earlier");

  private static final Set<String> UNFINISHED = Set.of("pending", "running", "blocked");

  private HistoryItems() {}

  static List<SessionEntry> entries(JsonNode item) {
    Entries entries = new Entries(Json.time(item.path("createdAt")));
    String type = item.path("type").asText();
    switch (type) {
      case "message" -> addMessage(item, entries);
      case "reasoning" -> {
        entries.add(SessionEntry.Kind.REASONING, item.path("text").asText(""));
        item.path("summary")
            .forEach(part -> entries.add(SessionEntry.Kind.REASONING, part.asText()));
      }
      case "effect" -> {
        return callAndResult(item, entries);
      }
      case "checkpoint", "notice" -> {
        if (item.path("details").has("summaryLength")) {
          entries.compaction("");
        } else {
          entries.add(SessionEntry.Kind.CONTEXT, item.path("message").asText(""));
        }
      }
      case "callback" -> {} // A request for approval. The call that it is about has an item.
      default -> entries.unknown(type);
    }
    return entries.toList();
  }

  static Entries addMessage(JsonNode message, Entries entries) {
    SessionEntry.Kind kind = kindOf(message);
    for (JsonNode part : message.path("content")) {
      String type = part.path("type").asText();
      String text = part.path("text").asText("");
      switch (type) {
        case "text" -> {
          // All that follows a notification is its own.
          if (kind == SessionEntry.Kind.USER && INJECTED.matcher(text).lookingAt()) {
            kind = SessionEntry.Kind.CONTEXT;
          }
          entries.add(kind, text);
        }
        case "image", "audio", "resource", "resource_link" ->
            entries
                .attachment(type)
                .add(SessionEntry.Kind.CONTEXT, part.at("/resource/text").asText(""));
        default -> entries.unknown(type);
      }
    }
    return entries;
  }

  /** An answer that was discarded, as by an interrupt, is kept from the model and from a fork. */
  private static SessionEntry.Kind kindOf(JsonNode message) {
    return switch (message.path("role").asText()) {
      case "user" -> SessionEntry.Kind.USER;
      case "assistant" ->
          message.at("/outcome/type").asText().equals("discarded")
              ? SessionEntry.Kind.CONTEXT
              : SessionEntry.Kind.ASSISTANT;
      default -> SessionEntry.Kind.CONTEXT;
    };
  }

  private static List<SessionEntry> callAndResult(JsonNode effect, Entries entries) {
    String tool = effect.at("/detail/toolName").asText();
    String id = effect.path("id").asText();
    List<SessionEntry> both =
        new ArrayList<>(entries.toolCall(tool, id, effect.at("/detail/input")).toList());
    JsonNode state = effect.path("state");
    if (!UNFINISHED.contains(state.path("status").asText())) {
      String result =
          Stream.of("/outputText", "/output/structured_content", "/display/message")
              .map(place -> Entries.textOrJson(state.at(place)))
              .filter(text -> !text.isEmpty())
              .findFirst()
              .orElse("");
      both.addAll(
          new Entries(Json.time(effect.path("updatedAt"))).toolResult(tool, id, result).toList());
    }
    return both;
  }
}
