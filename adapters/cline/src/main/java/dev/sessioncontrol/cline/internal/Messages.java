package dev.sessioncontrol.cline.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionEntry.Kind;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says what each of Cline's stored messages is. */
final class Messages {

  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          role ts content type text thinking id name tool_use_id path modelInfo metrics inputTokens
          outputTokens cacheReadTokens cacheWriteTokens metadata kind displayRole userRunSpan summary
          """,
          "content input modelToolActivities");

  private static final Pattern WRAPPER = Pattern.compile("</?user_(?:input|command)\\b[^<>]*>");
  private static final Pattern COMMAND = Pattern.compile("\\s*<user_command slash=\"([^\"]+)\"");
  private static final Pattern MODE_NOTICE = Pattern.compile("<mode_notice>([^<]*)</mode_notice>");

  /** How the prompts start that Cline writes itself, and does not always mark as such. */
  private static final List<String> INJECTED =
      List.of(
          "[TASK RESUMPTION]",
          "The user approved switching to act mode. Continue with the approved plan now.",
          "System-delivered teammate async run updates:");

  private static final Set<String> NOTICES =
      Set.of(
          "auto_compaction",
          "compaction_budget_emergency",
          "completion_reminder",
          "loop_detection_notice",
          "manual_compaction",
          "mistake_stop_notice",
          "recovery_notice");

  private Messages() {}

  static List<SessionEntry> entriesOf(JsonNode message) {
    Entries entries = new Entries(Json.time(message.path("ts")));
    JsonNode metadata = message.path("metadata");
    JsonNode content = message.path("content");
    if (isSummary(message)) {
      return entries.compaction(metadata.path("summary").asText(Entries.textOf(content))).toList();
    }
    metadata.path("modelToolActivities").forEach(tool -> addProvidersTool(tool, entries));
    Kind speaker = speakerOf(message);
    if (content.isTextual()) {
      addText(speaker, content.textValue(), entries);
    }
    content.forEach(block -> addBlock(speaker, block, entries));
    return entries.madeBy(modelOf(message), tokensOf(message));
  }

  static boolean isSummary(JsonNode message) {
    return message.at("/metadata/kind").asText().equals("compaction_summary");
  }

  static @Nullable String modelOf(JsonNode message) {
    return Json.text(message.at("/modelInfo/id"));
  }

  static @Nullable TokenCounts tokensOf(JsonNode message) {
    JsonNode metrics = message.path("metrics");
    return Tokens.of(
            metrics.path("inputTokens"),
            metrics.path("outputTokens"),
            metrics.path("cacheReadTokens"),
            metrics.path("cacheWriteTokens"))
        .lessCachedInput()
        .counts();
  }

  /** Returns a prompt without the tags that Cline puts around it. */
  static String typed(String stored) {
    Matcher command = COMMAND.matcher(stored);
    String text =
        WRAPPER.matcher(MODE_NOTICE.matcher(stored).replaceAll("")).replaceAll("").strip();
    return command.lookingAt() ? ("/" + command.group(1) + " " + text).strip() : text;
  }

  private static Kind speakerOf(JsonNode message) {
    JsonNode metadata = message.path("metadata");
    if (metadata.path("displayRole").asText().matches("system|status|error")) {
      return Kind.CONTEXT;
    }
    boolean isNotice =
        metadata.path("userRunSpan").asInt(1) == 0
            || NOTICES.contains(metadata.path("kind").asText());
    return switch (message.path("role").asText()) {
      case "assistant" -> Kind.ASSISTANT;
      case "user" -> isNotice ? Kind.CONTEXT : Kind.USER;
      default -> Kind.CONTEXT;
    };
  }

  private static void addBlock(Kind speaker, JsonNode block, Entries entries) {
    String type = block.path("type").asText();
    String tool = block.path("name").asText();
    switch (type) {
      case "text" -> addText(speaker, block.path("text").asText(""), entries);
      case "thinking" -> entries.add(Kind.REASONING, block.path("thinking").asText(""));
      case "redacted_thinking" -> {}
      case "tool_use" -> entries.toolCall(tool, block.path("id").asText(), block.path("input"));
      case "tool_result" ->
          entries.toolResult(
              tool, block.path("tool_use_id").asText(), outputOf(block.path("content")));
      case "file" ->
          entries
              .attachment("file " + block.path("path").asText())
              .add(Kind.CONTEXT, block.path("content").asText(""));
      case "image", "media" -> entries.attachment(type);
      default -> entries.unknown(type);
    }
  }

  private static void addText(Kind speaker, String stored, Entries entries) {
    if (speaker != Kind.USER) {
      entries.add(speaker, stored);
      return;
    }
    MODE_NOTICE
        .matcher(stored)
        .results()
        .forEach(notice -> entries.add(Kind.CONTEXT, notice.group(1)));
    String text = typed(stored);
    // What a user typed has a wrapper, even if it starts with these words.
    boolean isInjected =
        stored.startsWith("[SYSTEM]") || INJECTED.stream().anyMatch(text::startsWith);
    entries.add(isInjected ? Kind.CONTEXT : Kind.USER, text);
  }

  /** Adds a tool that the model's provider ran, such as a search of the web. */
  private static void addProvidersTool(JsonNode activity, Entries entries) {
    String tool = activity.path("toolName").asText();
    String callId = activity.path("toolCallId").asText();
    entries.toolCall(tool, callId, activity.path("input"));
    if (activity.has("output")) {
      entries.toolResult(tool, callId, Entries.textOrJson(activity.path("output")));
    }
  }

  private static String outputOf(JsonNode content) {
    if (!content.isArray()) {
      return Entries.textOrJson(content);
    }
    StringJoiner output = new StringJoiner("\n");
    for (JsonNode part : content) {
      output.add(
          switch (part.path("type").asText()) {
            case "text" -> part.path("text").asText("");
            case "image" -> "[image]";
            default -> Entries.textOrJson(part);
          });
    }
    return output.toString();
  }
}
