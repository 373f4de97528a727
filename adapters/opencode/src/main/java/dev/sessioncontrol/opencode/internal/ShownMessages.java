package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonTranscript;

/** Decides which of OpenCode's messages and parts a person would call the conversation. */
final class ShownMessages {
  private ShownMessages() {}

  /**
   * Returns whether a message is shown. An undo keeps the messages from its own on until the next
   * prompt, and ids grow with time.
   */
  static boolean isShown(String id, JsonNode info, JsonNode revert) {
    String undoneFrom = Json.text(revert.path("messageID"));
    boolean isCompactionSummary = info.path("summary").booleanValue();
    return !isCompactionSummary && (undoneFrom == null || id.compareTo(undoneFrom) < 0);
  }

  /** A synthetic part is context that OpenCode added, such as the text of a mentioned file. */
  static boolean isSpoken(JsonNode part) {
    return part.path("type").asText().equals("text")
        && !part.path("synthetic").asBoolean()
        && !part.path("ignored").asBoolean();
  }

  /** Returns whether more are wanted. */
  static boolean offer(JsonNode info, String text, String position, TranscriptCollector page) {
    return JsonTranscript.message(
            info.path("role").asText(), text, Json.time(info.at("/time/created")))
        .map(message -> page.offer(message, position))
        .orElse(true);
  }
}
