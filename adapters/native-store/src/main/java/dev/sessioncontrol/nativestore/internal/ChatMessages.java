package dev.sessioncontrol.nativestore.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Reads a transcript of chat-completions messages as entries. They have no time or tokens. */
final class ChatMessages {
  private static final RecordKeys KEYS =
      RecordKeys.of(
          """
          role content type text refusal reasoning reasoning_content
          tool_calls tool_call_id id function function_call custom name
          """,
          "arguments input");

  private ChatMessages() {}

  /** The reader keeps to the file that it opened, be that saved anew or archived meanwhile. */
  static ConversationReader open(Path file) {
    return RecordLog.open(file, KEYS)
        .reader(
            (log, page, deadline) ->
                log.backwards(
                    log.end(page.position()),
                    page,
                    deadline,
                    (line, record) ->
                        record.offer(ChatMessages::entries, RecordLog.position(line))));
  }

  /** Returns how many of a message's entries are the user's. */
  static long prompts(JsonNode message) {
    return entries(message).stream().filter(entry -> entry.kind() == USER).count();
  }

  private static List<SessionEntry> entries(JsonNode message) {
    Entries entries = new Entries(null);
    JsonNode content = message.path("content");
    String role = message.path("role").asText("");
    switch (role) {
      case "user" -> content(USER, content, entries);
      case "system", "developer" -> content(CONTEXT, content, entries);
      case "assistant" -> answer(message, entries);
      case "tool", "function" -> {
        entries.toolResult(
            message.path("name").asText(""),
            message.path("tool_call_id").asText(""),
            Entries.textOf(content));
        content
            .valueStream()
            .filter(part -> !type(part).equals("text"))
            .forEach(part -> part(CONTEXT, part, entries));
      }
      default -> entries.unknown(role);
    }
    return entries.toList();
  }

  private static void answer(JsonNode message, Entries entries) {
    entries.add(
        REASONING, message.path("reasoning_content").asText(message.path("reasoning").asText("")));
    content(ASSISTANT, message.path("content"), entries);
    entries.add(ASSISTANT, message.path("refusal").asText(""));
    for (JsonNode call : message.path("tool_calls")) {
      call(
          call.path("id").asText(""),
          call.path(call.has("custom") ? "custom" : "function"),
          entries);
    }
    if (message.hasNonNull("function_call")) {
      call("", message.path("function_call"), entries);
    }
  }

  private static void call(String id, JsonNode tool, Entries entries) {
    entries.toolCall(
        tool.path("name").asText(""), id, tool.path(tool.has("input") ? "input" : "arguments"));
  }

  private static void content(SessionEntry.Kind kind, JsonNode content, Entries entries) {
    entries.add(kind, content.isTextual() ? content.textValue() : "");
    content.forEach(part -> part(kind, part, entries));
  }

  private static void part(SessionEntry.Kind kind, JsonNode part, Entries entries) {
    String type = type(part);
    switch (type) {
      case "text", "refusal" ->
          entries.add(kind, (part.isTextual() ? part : part.path(type)).asText(""));
      case "image_url" -> entries.attachment("image");
      case "input_audio" -> entries.attachment("audio");
      case "file" -> entries.attachment("file");
      default -> entries.unknown(type);
    }
  }

  private static String type(JsonNode part) {
    return part.path("type").asText("text").toLowerCase(Locale.ROOT);
  }
}
