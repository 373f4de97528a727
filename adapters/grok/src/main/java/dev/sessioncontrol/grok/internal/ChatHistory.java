package dev.sessioncontrol.grok.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import java.util.List;

/**
 * Says what the items are that Grok sends to the model. They are in {@code chat_history.jsonl},
 * which a compaction replaces, and in the checkpoint of each compaction.
 */
final class ChatHistory {
  static final String FILE = "chat_history.jsonl";

  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          type role content text synthetic_reason model_id summary reasoning reasoning_content
          tool_calls function id name tool_call_id images compacted_history
          """,
          "arguments kind");

  private static final String SUMMARY = "This session is being continued from a previous";

  private ChatHistory() {}

  /** The first format has a role where the second has a type. */
  static List<SessionEntry> entries(JsonNode item) {
    Entries entries = new Entries(null);
    String text = Entries.textOf(item.path("content"));
    String type = item.path("type").asText(item.path("role").asText());
    switch (type) {
      case "system" -> entries.add(CONTEXT, text);
      case "user" -> prompt(item, text, entries);
      case "reasoning" -> {
        item.path("summary").forEach(part -> entries.add(REASONING, part.path("text").asText("")));
        item.path("content").forEach(part -> entries.add(REASONING, part.path("text").asText("")));
      }
      case "assistant" -> {
        return answer(item, text, entries).madeBy(Json.text(item.path("model_id")), null);
      }
      case "tool_result", "tool" -> {
        entries.toolResult("", item.path("tool_call_id").asText(""), text);
        item.path("images").forEach(image -> entries.attachment("image"));
      }
      case "backend_tool_call" -> {
        JsonNode call = item.path("kind");
        entries.toolCall(call.path("tool_type").asText(""), call.path("id").asText(""), call);
      }
      default -> entries.unknown(type);
    }
    return entries.toList();
  }

  /** Returns the summary in a checkpoint, or no text. */
  static String summaryIn(JsonNode checkpoint) {
    return checkpoint
        .path("compacted_history")
        .valueStream()
        .map(item -> Entries.textOf(item.path("content")))
        .filter(text -> text.startsWith(SUMMARY))
        .findFirst()
        .orElse("");
  }

  private static void prompt(JsonNode item, String text, Entries entries) {
    String reason = item.path("synthetic_reason").asText("");
    if (reason.equals("compaction_meta") && text.startsWith(SUMMARY)) {
      entries.compaction(text);
    } else if (reason.isEmpty() || reason.equals("interjection")) {
      Prompts.addSent(text, entries);
    } else {
      entries.add(CONTEXT, text);
    }
    for (JsonNode part : item.path("content")) {
      String type = part.path("type").asText("text");
      if (type.startsWith("image")) {
        entries.attachment("image");
      } else if (!type.equals("text")) {
        entries.unknown(type);
      }
    }
  }

  private static Entries answer(JsonNode item, String text, Entries entries) {
    entries
        .add(
            REASONING, item.at("/reasoning/text").asText(item.path("reasoning_content").asText("")))
        .add(ASSISTANT, text);
    for (JsonNode call : item.path("tool_calls")) {
      JsonNode function = call.has("function") ? call.path("function") : call;
      entries.toolCall(
          function.path("name").asText(""), call.path("id").asText(""), function.path("arguments"));
    }
    return entries;
  }
}
