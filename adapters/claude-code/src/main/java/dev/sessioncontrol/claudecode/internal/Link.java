package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import org.jspecify.annotations.Nullable;

/**
 * A record's place in the tree of a transcript. Pure.
 *
 * @param id empty if it has none
 * @param parent null at a root, and {@link Tree#ANY} if it follows whichever record came before
 * @param call for an answer, what the lines of one call of the model have in common
 */
record Link(Role role, String id, @Nullable String parent, String call, JsonNode json) {
  enum Role {
    /** Opens a turn. */
    PROMPT,
    /** One part of what the model gave back. */
    ANSWER,
    /** Holds the result of a tool. */
    RESULT,
    /** Goes along with a prompt, an answer or a result. */
    COMPANION,
    /** Marks a compaction. It is a root. */
    BOUNDARY,
    /** What a compaction kept of all before it. */
    SUMMARY,
    /** A message of Claude Code's to the user. */
    SYSTEM,
    /** Bookkeeping, though a chain may lead through it. */
    OTHER
  }

  static Link of(JsonNode json) {
    String id = json.path("uuid").asText("");
    Role role = role(json);
    String call =
        role == Role.ANSWER
            ? json.path("message").path("id").asText(id) + json.path("requestId").asText("")
            : "";
    return new Link(role, id, Json.text(json.path("parentUuid")), call, json);
  }

  boolean has(String wanted) {
    return !id.isEmpty() && id.equals(wanted);
  }

  boolean startsAnew() {
    return role == Role.PROMPT || role == Role.BOUNDARY;
  }

  /** Returns the link as it counts for a conversation of which it is not a part. */
  Link asBookkeeping() {
    return new Link(Role.OTHER, id, parent, "", json);
  }

  /** Returns the link as the child of whichever record came before it. */
  Link asSequel() {
    return new Link(role, id, Tree.ANY, call, json);
  }

  static Role role(JsonNode json) {
    return switch (json.path("type").asText()) {
      case "user" -> userRole(json);
      case "assistant" -> json.path("isVirtual").asBoolean() ? Role.COMPANION : Role.ANSWER;
      case "attachment" -> Prompts.isQueued(json) ? Role.PROMPT : Role.COMPANION;
      case "system" ->
          json.path("subtype").asText().equals("compact_boundary") ? Role.BOUNDARY : Role.SYSTEM;
      default -> Role.OTHER;
    };
  }

  private static Role userRole(JsonNode json) {
    JsonNode content = json.path("message").path("content");
    if (json.path("isCompactSummary").asBoolean()) {
      return Role.SUMMARY;
    }
    if (Prompts.hasPart(content, "tool_result")) {
      return Role.RESULT;
    }
    // This caveat comes before its command, and so is the first of that turn.
    return json.path("isMeta").asBoolean()
            && !Entries.textOf(content).startsWith("<local-command-caveat>")
        ? Role.COMPANION
        : Role.PROMPT;
  }
}
