package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A kind of short record that Claude Code appends between messages. The last one counts. */
enum Note {
  CUSTOM_TITLE("custom-title", "customTitle"),
  AI_TITLE("ai-title", "aiTitle"),
  LAST_PROMPT("last-prompt", "lastPrompt"),
  SUMMARY("summary", "summary"),
  RELOCATED("relocated", "relocatedCwd"),
  CONTINUED_IN("continued-in", "continuedInSessionId");

  final String type;
  final String key;

  Note(String type, String key) {
    this.type = type;
    this.key = key;
  }

  /** Returns what a record of this kind says, which may be empty; null for any other record. */
  @Nullable String valueIn(JsonNode record) {
    return record.path("type").asText().equals(type) ? record.path(key).textValue() : null;
  }
}
