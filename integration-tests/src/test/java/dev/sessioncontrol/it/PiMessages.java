package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionEntry.Kind;
import dev.sessioncontrol.TokenCounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Maps the messages that pi's or OpenClaw's own reader gives. It shares no code with an adapter.
 */
final class PiMessages {
  /** A picture of one pixel, in Base64. */
  static final String PICTURE =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

  private PiMessages() {}

  /** Returns the entries of a prompt, an answer or a result, where that has nothing around it. */
  static List<SessionEntry> entries(JsonNode message) {
    return switch (message.path("role").asText()) {
      case "user" -> List.of(entry(message, Kind.USER, text(message)).build());
      case "toolResult" -> List.of(result(message, message));
      case "assistant" -> answer(message);
      default -> throw new AssertionError("An unexpected message: " + message);
    };
  }

  static SessionEntry.Builder entry(JsonNode message, Kind kind, String text) {
    JsonNode time = message.path("timestamp");
    return SessionEntry.builder(kind, text)
        .time(time.isNumber() ? Instant.ofEpochMilli(time.asLong()) : Instant.parse(time.asText()));
  }

  static SessionEntry context(JsonNode message, String text) {
    return entry(message, Kind.CONTEXT, text).build();
  }

  static SessionEntry call(JsonNode message, JsonNode part) {
    return entry(message, Kind.TOOL_CALL, part.path("arguments").toString())
        .tool(part.path("name").asText())
        .callId(part.path("id").asText())
        .build();
  }

  static SessionEntry result(JsonNode message, JsonNode result) {
    return entry(message, Kind.TOOL_RESULT, text(result))
        .tool(result.path("toolName").asText())
        .callId(result.path("toolCallId").asText())
        .build();
  }

  static String text(JsonNode message) {
    JsonNode content = message.path("content");
    return content.isTextual()
        ? content.asText()
        : String.join("\n", content.findValuesAsText("text"));
  }

  static TokenCounts tokens(JsonNode holder) {
    JsonNode usage = holder.path("usage");
    return usage.path("totalTokens").asLong() == 0
        ? null
        : TokenCounts.of(
            usage.path("input").asLong(),
            usage.path("output").asLong(),
            usage.path("cacheRead").asLong(),
            usage.path("cacheWrite").asLong());
  }

  /** Returns a record of 1 KB, with which a conversation is made long. */
  static String generated(String id, String parent) {
    return """
    {"type":"message","id":"%s","parentId":"%s","message":{"role":"user","content":"%s"}}\
    """
        .formatted(id, parent, LongConversation.MARK + "word ".repeat(200));
  }

  /** Returns every field of each entry, so that a failure shows where two lists differ. */
  static List<String> inFull(List<SessionEntry> entries) {
    return entries.stream()
        .map(
            e ->
                List.of(e.time(), e.tool(), e.callId(), e.model(), e.tokens(), e.notice()).stream()
                    .map(field -> field.map(Object::toString).orElse(""))
                    .collect(Collectors.joining("|", e.kind() + " ", " " + e.text())))
        .toList();
  }

  private static List<SessionEntry> answer(JsonNode message) {
    List<SessionEntry> entries = new ArrayList<>();
    JsonNode parts = message.path("content");
    for (int i = 0; i < parts.size(); i++) {
      JsonNode part = parts.get(i);
      SessionEntry.Builder entry =
          switch (part.path("type").asText()) {
            case "text" -> entry(message, Kind.ASSISTANT, part.path("text").asText());
            case "thinking" -> entry(message, Kind.REASONING, part.path("thinking").asText());
            default -> call(message, part).toBuilder();
          };
      if (!message.path("provider").asText().equals("openclaw")) {
        entry.model(message.path("model").asText());
      }
      entries.add(entry.tokens(i == parts.size() - 1 ? tokens(message) : null).build());
    }
    return entries;
  }
}
