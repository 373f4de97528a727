package dev.sessioncontrol.opencode.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import java.util.List;

/**
 * Says what a message of {@code session_message} is. All of version 2's are, and those that version
 * 1 makes behind {@code /api}.
 */
final class ApiEntries {
  static final String SUBAGENT = "You are a subagent spawned by another session.\n";

  private ApiEntries() {}

  static List<SessionEntry> of(JsonNode message) {
    Entries entries = new Entries(Json.time(message.at("/time/created")));
    switch (type(message)) {
      case "user" -> prompt(message, entries);
      case "assistant" -> message.path("content").forEach(part -> answer(part, entries));
      case "compaction" -> {
        // Version 1 stores only those that were completed, with no status.
        if (message.path("status").asText("completed").equals("completed")) {
          entries.compaction(message.path("summary").asText(""));
        }
      }
      case "synthetic", "system", "skill" -> entries.add(CONTEXT, text(message));
      case "shell" -> entries.add(CONTEXT, shell(message));
      case "location-switched" ->
          entries.add(CONTEXT, "Moved to " + message.at("/location/directory").asText());
      case "agent-switched", "model-switched", "idle" -> {}
      default -> MessageFields.unknown(message, type(message), entries);
    }
    return entries
        .add(CONTEXT, error(message))
        .madeBy(Json.text(message.at("/model/id")), MessageFields.tokens(message));
  }

  /**
   * Returns whether this is the end of a turn, which only repeats the error of its last message.
   *
   * @param older is at the message before this one, and stays there
   */
  static boolean isRepeat(JsonNode message, MessageCursor older) {
    return type(message).equals("idle")
        && !error(message).isEmpty()
        && !older.isAtEnd()
        && error(older.preview()).equals(error(message));
  }

  private static void prompt(JsonNode message, Entries entries) {
    message.path("skills").forEach(skill -> entries.add(CONTEXT, text(skill)));
    String text = text(message);
    if (text.startsWith(SUBAGENT)) {
      entries.add(CONTEXT, SUBAGENT.strip()).add(USER, text.substring(SUBAGENT.length()));
    } else {
      entries.add(USER, text);
    }
    message.path("files").forEach(file -> MessageFields.attachment(file, entries));
  }

  private static void answer(JsonNode part, Entries entries) {
    switch (type(part)) {
      case "text" -> entries.add(ASSISTANT, text(part));
      case "reasoning" -> entries.add(REASONING, text(part));
      case "tool" -> tool(part, entries);
      default -> MessageFields.unknown(part, type(part), entries);
    }
  }

  private static void tool(JsonNode part, Entries entries) {
    JsonNode state = part.path("state");
    JsonNode content = state.path("content");
    String tool = part.path("name").asText("");
    String call = part.path("id").asText("");
    entries.toolCall(tool, call, state.path("input"));
    if (!List.of("completed", "error").contains(state.path("status").asText())) {
      return;
    }
    // Some of version 1's tools answer with an object alone.
    JsonNode structured = state.path("structured");
    String output =
        content.isEmpty() && !structured.isEmpty()
            ? Entries.textOrJson(structured)
            : Entries.textOf(content);
    entries.toolResult(tool, call, MessageFields.lines(output, error(state)));
    for (JsonNode item : content) {
      switch (type(item)) {
        case "text" -> {}
        case "file" -> MessageFields.attachment(item, entries);
        default -> entries.unknown(type(item));
      }
    }
    state.path("attachments").forEach(file -> MessageFields.attachment(file, entries));
  }

  /** The output is text in version 1, and in version 2 an object that has the text. */
  private static String shell(JsonNode message) {
    JsonNode output = message.path("output");
    return MessageFields.lines(
        "$ " + message.path("command").asText(""),
        (output.isObject() ? output.path("output") : output).asText(""));
  }

  private static String error(JsonNode holder) {
    return holder.at("/error/message").asText("");
  }

  private static String text(JsonNode holder) {
    return holder.path("text").asText("");
  }

  private static String type(JsonNode holder) {
    return holder.path("type").asText();
  }
}
