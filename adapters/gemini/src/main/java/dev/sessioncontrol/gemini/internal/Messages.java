package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonTranscript;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells what was said from what Gemini CLI added. */
final class Messages {
  static final Set<String> KEYS =
      Set.of("id", "type", "timestamp", "content", "displayContent", "text", "thought");

  private static final List<String> INJECTED =
      List.of("<session_context>", "<hook_context>", "<state_snapshot>");

  /** What Gemini CLI has the model say after a summary of older turns. */
  private static final String ACKNOWLEDGEMENT = "Got it. Thanks for the additional context!";

  private Messages() {}

  static Optional<TranscriptMessage> said(JsonNode message) {
    String shown = text(message.path("displayContent"));
    String text = shown.isEmpty() ? text(message.path("content")) : shown;
    if (isInjected(text) || text.equals(ACKNOWLEDGEMENT)) {
      return Optional.empty();
    }
    return JsonTranscript.message(
        isFromModel(message) ? "assistant" : message.path("type").asText(),
        text,
        Json.time(message.path("timestamp")));
  }

  /** Returns the text of a message that Gemini CLI would take for a title. */
  static Optional<String> prompt(JsonNode message) {
    return Optional.of(text(message.path("content")).strip())
        .filter(text -> isFromUser(message) && !text.isEmpty())
        .filter(text -> !text.startsWith("/") && !text.startsWith("?"));
  }

  static boolean isFromUser(JsonNode message) {
    return message.path("type").asText().equals("user")
        && !isInjected(text(message.path("content")));
  }

  static boolean isFromModel(JsonNode message) {
    return message.path("type").asText().equals("gemini");
  }

  private static boolean isInjected(String text) {
    return INJECTED.stream().anyMatch(text.stripLeading()::startsWith);
  }

  /** Content is a string, a part, or a list of either. */
  private static String text(JsonNode content) {
    if (content.isTextual()) {
      return content.textValue();
    }
    if (!content.isArray()) {
      return content.path("thought").asBoolean() ? "" : content.path("text").asText("");
    }
    List<String> parts = new ArrayList<>();
    for (JsonNode part : content) {
      String text = text(part);
      // A hook's context is added to the prompt as a part of its own.
      if (parts.isEmpty() || !isInjected(text)) {
        parts.add(text);
      }
    }
    return String.join("", parts);
  }
}
