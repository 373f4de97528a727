package dev.sessioncontrol.claudecode.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Says what each record of a transcript is. Pure. */
final class Messages {
  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          type subtype timestamp cwd uuid parentUuid logicalParentUuid leafUuid explicit requestId
          compactMetadata preservedMessages preservedSegment anchorUuid headUuid tailUuid uuids
          message id model content text thinking name tool_use_id tool_name title url stdout stderr
          usage input_tokens output_tokens cache_read_input_tokens cache_creation_input_tokens
          attachment rendered filename prompt commandMode origin kind turnOrigin hostText shown
          isMeta isSidechain isCompactSummary isVisibleInTranscriptOnly isVirtual textNotTyped
          isApiErrorMessage blockingError
          """,
          "input");

  /** Parts that hold nothing to read. */
  private static final Set<String> SILENT =
      Set.of("redacted_thinking", "fallback", "mcp_tool_listing", "tool_addition", "tool_removal");

  /** What Claude Code writes in the model's place to close a turn, and does not show. */
  private static final String NO_RESPONSE = "No response requested.";

  private Messages() {}

  /** Other records hold titles, settings, snapshots of files and copies of requests. */
  static List<SessionEntry> entries(JsonNode record, @Nullable TokenCounts tokens) {
    Entries entries = new Entries(Json.time(record.path("timestamp")));
    JsonNode content = record.path("message").path("content");
    switch (record.path("type").asText()) {
      case "assistant" -> {
        return answer(record, entries, tokens);
      }
      case "user" -> {
        if (record.path("isCompactSummary").asBoolean()) {
          entries.compaction(Entries.textOf(content));
        } else {
          toModel(record, content, entries);
        }
      }
      case "attachment" -> attachment(record, entries);
      case "system" -> system(record, entries);
      default -> {}
    }
    return entries.toList();
  }

  static @Nullable TokenCounts tokens(JsonNode record) {
    JsonNode usage = record.path("message").path("usage");
    return Tokens.of(
            usage.path("input_tokens"),
            usage.path("output_tokens"),
            usage.path("cache_read_input_tokens"),
            usage.path("cache_creation_input_tokens"))
        .counts();
  }

  private static List<SessionEntry> answer(
      JsonNode record, Entries entries, @Nullable TokenCounts tokens) {
    JsonNode content = record.path("message").path("content");
    String model = record.path("message").path("model").asText("");
    // Claude Code puts its own notices and errors in the mouth of a model of this name.
    boolean own = model.equals("<synthetic>") || record.path("isApiErrorMessage").asBoolean();
    if (own && !Prompts.hasPart(content, "tool_use")) {
      String text = Entries.textOf(content);
      return entries.add(CONTEXT, text.equals(NO_RESPONSE) ? "" : text).toList();
    }
    return answer(content, entries).madeBy(own ? null : model, tokens);
  }

  private static Entries answer(JsonNode content, Entries entries) {
    entries.add(ASSISTANT, content.asText(""));
    for (JsonNode part : content) {
      switch (part.path("type").asText()) {
        case "text" -> entries.add(ASSISTANT, part.path("text").asText(""));
        case "thinking" -> entries.add(REASONING, part.path("thinking").asText(""));
        case "tool_use", "server_tool_use", "mcp_tool_use" ->
            entries.toolCall(
                part.path("name").asText(""), part.path("id").asText(""), part.path("input"));
        case "compaction" -> entries.compaction(part.path("content").asText(""));
        default -> otherPart(part, entries);
      }
    }
    return entries;
  }

  /** Adds what the model was sent as the user's: a prompt, results of tools, or context. */
  private static void toModel(JsonNode record, JsonNode content, Entries entries) {
    boolean typed = !Prompts.content(record).isMissingNode();
    if (content.isTextual()) {
      text(content.textValue(), record, typed, entries);
    }
    for (JsonNode part : content) {
      if (part.path("type").asText().equals("text")) {
        text(part.path("text").asText(""), record, typed, entries);
      } else {
        otherPart(part, entries);
      }
    }
  }

  private static void text(String text, JsonNode record, boolean typed, Entries entries) {
    if (typed) {
      TypedText parts = Prompts.split(text, record);
      entries.add(CONTEXT, parts.before()).add(USER, parts.typed()).add(CONTEXT, parts.after());
    } else {
      entries.add(CONTEXT, text);
    }
  }

  private static void otherPart(JsonNode part, Entries entries) {
    String type = part.path("type").asText();
    JsonNode content = part.path("content");
    String call = part.path("tool_use_id").asText("");
    switch (type) {
      case "tool_result", "mcp_tool_result" -> result(call, content, entries);
      case "image", "document", "container_upload", "browser_state" -> entries.attachment(type);
      case "search_result" -> entries.add(CONTEXT, Entries.textOf(content));
      default -> {
        // Tools that run at Anthropic each have a type of result of their own.
        if (type.endsWith("_tool_result")) {
          entries.toolResult("", call, Entries.textOrJson(content));
        } else if (!SILENT.contains(type)) {
          entries.unknown(type);
        }
      }
    }
  }

  private static void result(String call, JsonNode content, Entries entries) {
    StringJoiner text = new StringJoiner("\n");
    for (JsonNode part : content) {
      switch (part.path("type").asText()) {
        case "text" -> text.add(part.path("text").asText(""));
        case "tool_reference" -> text.add(part.path("tool_name").asText(""));
        default -> {}
      }
    }
    entries.toolResult("", call, content.isTextual() ? content.textValue() : text.toString());
    content
        .valueStream()
        .filter(part -> !Set.of("text", "tool_reference").contains(part.path("type").asText()))
        .forEach(part -> otherPart(part, entries));
  }

  /** Older releases do not store what an attachment told the model, only what it was made from. */
  private static void attachment(JsonNode record, Entries entries) {
    JsonNode attachment = record.path("attachment");
    if (Prompts.isQueued(record)) {
      toModel(record, attachment.path("prompt"), entries);
    } else if (!record.path("rendered").isEmpty()) {
      record.path("rendered").forEach(told -> toModel(record, told.path("content"), entries));
    } else {
      if (attachment.path("filename").isTextual()) {
        entries.attachment("file " + attachment.path("filename").textValue());
      }
      JsonNode content = attachment.path("content");
      entries
          .add(CONTEXT, attachment.path("text").asText(""))
          .add(CONTEXT, (content.isObject() ? content.path("content") : content).asText(""));
      entries.add(CONTEXT, hookError(attachment));
      if (content.isArray()) {
        content.forEach(line -> entries.add(CONTEXT, line.asText("")));
      }
    }
  }

  private static String hookError(JsonNode attachment) {
    return switch (attachment.path("type").asText()) {
      case "hook_blocking_error" -> attachment.at("/blockingError/blockingError").asText("");
      case "hook_non_blocking_error" -> attachment.path("stderr").asText("");
      default -> "";
    };
  }

  /** A compaction's entry is made from its summary, which follows the boundary. */
  private static void system(JsonNode record, Entries entries) {
    String subtype = record.path("subtype").asText();
    String text = record.path("content").asText("");
    if (!subtype.equals("compact_boundary")) {
      boolean command =
          subtype.equals("local_command") && text.strip().matches("(?s)(<command-|/).*");
      text(text, record, command, entries);
    }
  }
}
