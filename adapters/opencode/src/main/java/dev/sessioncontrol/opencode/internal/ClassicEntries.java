package dev.sessioncontrol.opencode.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what a message of version 1's first engine is. It has {@code info} and {@code parts}. */
final class ClassicEntries {
  private ClassicEntries() {}

  /**
   * Returns a message's entries.
   *
   * @param firstUndone the id of a part from which on the message is undone
   */
  static List<SessionEntry> of(JsonNode message, @Nullable String firstUndone) {
    JsonNode info = message.path("info");
    List<JsonNode> parts =
        message
            .path("parts")
            .valueStream()
            .takeWhile(part -> !part.path("id").asText().equals(firstUndone))
            .toList();
    Entries entries = new Entries(time(info));
    String role = info.path("role").asText();
    return switch (role) {
      case "user" -> prompt(parts, entries.add(CONTEXT, info.path("system").asText("")));
      case "assistant" -> isSummary(message) ? summary(info, parts) : answer(info, parts);
      default -> MessageFields.unknown(message, role, entries).toList();
    };
  }

  /**
   * Returns whether a prompt is a copy. When a request overflows, OpenCode compacts, and then
   * stores the prompt again, with a note in place of each image.
   *
   * @param older is at the message before this one, and stays there
   */
  static boolean isRepeat(JsonNode message, MessageCursor older) {
    if (!isPrompt(message) || older.isAtEnd() || !isSummary(older.preview())) {
      return false;
    }
    MessageCursor earlier = older.copy().advance();
    if (earlier.isAtEnd() || !compaction(earlier.preview()).path("overflow").booleanValue()) {
      return false;
    }
    while (!earlier.isAtEnd() && !isPrompt(earlier.preview())) {
      earlier.advance();
    }
    return !earlier.isAtEnd() && texts(earlier.preview()).equals(texts(message));
  }

  /** Returns whether a part has the tokens and the cost of one call of a model. */
  static boolean endsAStep(JsonNode part) {
    return type(part).equals("step-finish");
  }

  /** All that was typed makes one entry, even where a file's text was put between its parts. */
  private static List<SessionEntry> prompt(List<JsonNode> parts, Entries entries) {
    String typed =
        parts.stream()
            .map(ClassicEntries::typed)
            .filter(text -> !text.isBlank())
            .collect(joining("\n"));
    for (JsonNode part : parts) {
      if (typed(part).isBlank()) {
        add(part, CONTEXT, entries);
      } else {
        entries.add(USER, typed);
        typed = "";
      }
    }
    return entries.toList();
  }

  /** A command is stored with its template filled in, and as a subtask if another agent runs it. */
  private static String typed(JsonNode part) {
    return switch (type(part)) {
      case "text" -> isInjected(part) ? "" : part.path("text").asText("");
      case "subtask" -> part.path("prompt").asText("");
      default -> "";
    };
  }

  /** Early releases kept all the model's calls of a turn in one message, each with its count. */
  private static List<SessionEntry> answer(JsonNode info, List<JsonNode> parts) {
    // The user's own shell command, or subtask, is stored as a tool's call with no step around it.
    boolean isUsers = parts.stream().allMatch(part -> type(part).equals("tool"));
    String model = isUsers ? null : Json.text(info.path("modelID"));
    List<SessionEntry> all = new ArrayList<>();
    Entries step = new Entries(time(info));
    JsonNode uncounted = info;
    for (JsonNode part : parts) {
      add(part, ASSISTANT, step);
      if (endsAStep(part)) {
        all.addAll(step.madeBy(model, MessageFields.tokens(part)));
        step = new Entries(time(info));
        uncounted = Json.object();
      }
    }
    all.addAll(step.add(CONTEXT, error(info)).madeBy(model, MessageFields.tokens(uncounted)));
    return all;
  }

  /** A summary that failed, or is still being written, shortens nothing. */
  private static List<SessionEntry> summary(JsonNode info, List<JsonNode> parts) {
    Entries entries = new Entries(time(info));
    parts.stream()
        .filter(part -> !type(part).equals("text"))
        .forEach(part -> add(part, CONTEXT, entries));
    String summary =
        parts.stream()
            .filter(part -> type(part).equals("text"))
            .map(part -> part.path("text").asText(""))
            .collect(joining("\n"));
    if (info.hasNonNull("finish") && !info.hasNonNull("error")) {
      entries.compaction(summary);
    } else {
      entries.add(CONTEXT, summary).add(CONTEXT, error(info));
    }
    return entries.madeBy(Json.text(info.path("modelID")), MessageFields.tokens(info));
  }

  private static void add(JsonNode part, SessionEntry.Kind ofText, Entries entries) {
    String text = part.path("text").asText("");
    switch (type(part)) {
      case "text" -> entries.add(isInjected(part) ? CONTEXT : ofText, text);
      case "reasoning" -> entries.add(REASONING, text);
      case "tool" -> tool(part, entries);
      case "file" -> MessageFields.attachment(part, entries);
      case "step-start", "step-finish", "snapshot", "patch", "retry" -> {}
      // The prompt's text names the agent, and the next message has the summary.
      case "agent", "compaction", "subtask" -> {}
      default -> MessageFields.unknown(part, type(part), entries);
    }
  }

  private static void tool(JsonNode part, Entries entries) {
    JsonNode state = part.path("state");
    String tool = part.path("tool").asText("");
    String call = part.path("callID").asText("");
    entries.toolCall(tool, call, state.path("input"));
    switch (state.path("status").asText()) {
      case "completed" -> entries.toolResult(tool, call, state.path("output").asText(""));
      case "error" ->
          entries.toolResult(
              tool,
              call,
              MessageFields.lines(
                  state.at("/metadata/output").asText(""), state.path("error").asText("")));
      default -> {}
    }
    state.path("attachments").forEach(file -> MessageFields.attachment(file, entries));
  }

  private static String error(JsonNode info) {
    return info.at("/error/data/message").asText(info.at("/error/name").asText(""));
  }

  private static List<String> texts(JsonNode message) {
    return message
        .path("parts")
        .valueStream()
        .map(part -> part.path("text").asText(part.path("prompt").asText("")))
        .filter(text -> !text.isEmpty() && !text.startsWith("[Attached "))
        .toList();
  }

  private static boolean isPrompt(JsonNode message) {
    return message.at("/info/role").asText().equals("user") && compaction(message).isEmpty();
  }

  private static boolean isSummary(JsonNode message) {
    return message.at("/info/summary").booleanValue();
  }

  /** Returns the part that asks for a compaction, or an empty one. */
  private static JsonNode compaction(JsonNode message) {
    return message
        .path("parts")
        .valueStream()
        .filter(part -> type(part).equals("compaction"))
        .findFirst()
        .orElseGet(Json::object);
  }

  /** Synthetic text is for the model alone, and ignored text is a plugin's note to the user. */
  private static boolean isInjected(JsonNode part) {
    return part.path("synthetic").asBoolean() || part.path("ignored").asBoolean();
  }

  private static String type(JsonNode part) {
    return part.path("type").asText();
  }

  private static @Nullable Instant time(JsonNode info) {
    return Json.time(info.at("/time/created"));
  }
}
