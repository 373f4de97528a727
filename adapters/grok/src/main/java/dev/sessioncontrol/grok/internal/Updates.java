package dev.sessioncontrol.grok.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_CALL;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what a record of {@code updates.jsonl} is. */
final class Updates {
  static final String PROMPT = "user_message_chunk";
  static final String REWIND = "rewind_marker";
  static final String COMPACTION = "compaction_checkpoint";
  static final String TURN_END = "turn_completed";

  private static final String NAMED =
      """
      timestamp params update sessionUpdate content type text _meta agentTimestampMs promptIndex
      modelId target_prompt_index hideFromScrollback hostTurn displayText displayAsCron
      combinedDisplayTexts uri resource toolCallId title status x.ai/tool name entries checkpoint_id
      stop_reason agent_result usage inputTokens outputTokens cachedReadTokens cacheCreationTokens
      child_session_id description error message reason summary notes event_text
      """;

  /** A search's matches are only in its raw output. */
  static final RecordKeys KEYS = RecordKeys.of(NAMED + " rawOutput", "rawInput file_matches");

  /**
   * For a record that has no text beside its raw output. That of a command, which has, is an array
   * with a number for each byte.
   */
  private static final RecordKeys KEYS_WITH_OUTPUT = RecordKeys.of(NAMED, "rawInput rawOutput");

  private static final RecordKeys KEYS_OF_SUBAGENT = RecordKeys.of(NAMED + " output", "rawInput");

  private Updates() {}

  static JsonNode update(JsonNode record) {
    return params(record).path("update");
  }

  static String type(JsonNode record) {
    return update(record).path("sessionUpdate").asText();
  }

  /** Returns the keys with which a record must be read again, if {@link #KEYS} miss its text. */
  static Optional<RecordKeys> furtherKeys(JsonNode record) {
    JsonNode update = update(record);
    if (type(record).equals("subagent_finished")) {
      return Optional.of(KEYS_OF_SUBAGENT);
    }
    return hasEnded(update) && update.has("rawOutput") && shownOutput(update).isEmpty()
        ? Optional.of(KEYS_WITH_OUTPUT)
        : Optional.empty();
  }

  /** Returns whether a record gives an entry that the model made. */
  static boolean isFromModel(JsonNode record) {
    return !type(record).equals(PROMPT)
        && entries(record).toList().stream()
            .map(SessionEntry::kind)
            .anyMatch(kind -> kind == ASSISTANT || kind == REASONING || kind == TOOL_CALL);
  }

  /** Grok has types for much else, such as progress and settings, and adds more. */
  static Entries entries(JsonNode record) {
    Entries entries = new Entries(time(record));
    JsonNode update = update(record);
    String type = type(record);
    switch (type) {
      case PROMPT -> prompt(update, entries);
      case "agent_message_chunk" ->
          block(update.at("/_meta/hostTurn").asBoolean() ? CONTEXT : ASSISTANT, update, entries);
      case "agent_thought_chunk" -> block(REASONING, update, entries);
      case "tool_call" -> {
        String title = update.path("title").asText("");
        entries.toolCall(
            update.at("/_meta/x.ai~1tool/name").asText(title),
            update.path("toolCallId").asText(""),
            update.path("rawInput"));
        result(update, entries);
      }
      case "tool_call_update" -> result(update, entries);
      default -> {
        if (type.endsWith("_message_chunk")) {
          entries.unknown(type);
        }
        notes(type, update).forEach(note -> entries.add(CONTEXT, note));
      }
    }
    return entries;
  }

  /** Returns the tokens of all the calls of the turn that a record ends. */
  static @Nullable TokenCounts tokens(JsonNode turnEnd) {
    return counts(update(turnEnd).path("usage"));
  }

  /** Reads Grok's sums, whose input includes the cached tokens. */
  static @Nullable TokenCounts counts(JsonNode usage) {
    return Tokens.of(
            usage.path("inputTokens"),
            usage.path("outputTokens"),
            usage.path("cachedReadTokens"),
            usage.path("cacheCreationTokens"))
        .lessCachedInput()
        .counts();
  }

  static @Nullable Instant time(JsonNode record) {
    Instant time = Json.time(params(record).at("/_meta/agentTimestampMs"));
    JsonNode seconds = record.path("timestamp");
    return time == null && seconds.isIntegralNumber()
        ? Instant.ofEpochMilli(TimeUnit.SECONDS.toMillis(seconds.longValue()))
        : time;
  }

  /** Older logs have no envelope. */
  private static JsonNode params(JsonNode record) {
    return record.has("params") ? record.path("params") : record;
  }

  private static void prompt(JsonNode update, Entries entries) {
    JsonNode content = update.path("content");
    JsonNode meta = content.path("_meta");
    String text = content.path("text").asText("");
    if (!content.path("type").asText().equals("text")
        || update.at("/_meta/hideFromScrollback").asBoolean()
        || meta.path("displayAsCron").asBoolean()) {
      block(CONTEXT, update, entries);
    } else if (meta.path("combinedDisplayTexts").size() > 1) {
      meta.path("combinedDisplayTexts").forEach(queued -> entries.add(USER, queued.asText()));
    } else if (meta.path("displayText").isTextual()) {
      String shown = meta.path("displayText").textValue();
      entries.add(USER, shown).add(CONTEXT, text.equals(shown) ? "" : text);
    } else {
      Prompts.addLogged(text, entries);
    }
  }

  private static void block(SessionEntry.Kind kind, JsonNode holder, Entries entries) {
    JsonNode content = holder.path("content");
    String type = content.path("type").asText();
    switch (type) {
      case "text" -> entries.add(kind, content.path("text").asText(""));
      case "image", "audio" -> entries.attachment(type);
      case "resource_link" -> entries.attachment("file " + content.path("uri").asText(""));
      case "resource" ->
          entries
              .attachment("file " + content.at("/resource/uri").asText(""))
              .add(CONTEXT, content.at("/resource/text").asText(""));
      default -> entries.unknown(type);
    }
  }

  /** The updates before a call's last say how it is shown, and repeat its output so far. */
  private static void result(JsonNode update, Entries entries) {
    if (!hasEnded(update)) {
      return;
    }
    String shown = shownOutput(update);
    JsonNode raw = update.path("rawOutput");
    String text = shown.isEmpty() ? rawText(raw) : shown + matches(raw);
    entries.toolResult("", update.path("toolCallId").asText(""), text);
    for (JsonNode part : update.path("content")) {
      if (part.has("content") && !part.at("/content/type").asText().equals("text")) {
        block(CONTEXT, part, entries);
      }
    }
  }

  private static boolean hasEnded(JsonNode update) {
    String status = update.path("status").asText();
    return status.equals("completed") || status.equals("failed");
  }

  private static String shownOutput(JsonNode update) {
    List<String> texts = update.path("content").valueStream().map(Updates::textOfPart).toList();
    return texts.size() == 1 ? texts.get(0) : String.join("", texts);
  }

  /** Returns what a part of a call's content adds to the text of its result. */
  static String textOfPart(JsonNode part) {
    return part.at("/content/text").asText("");
  }

  /** Each tool has a form of its own, in which one of a few keys holds what the model got. */
  private static String rawText(JsonNode output) {
    return Stream.of("tool_output_for_prompt", "output_for_prompt", "summary_for_prompt", "content")
        .map(output::findPath)
        .filter(JsonNode::isTextual)
        .findFirst()
        .map(JsonNode::textValue)
        .orElseGet(() -> Entries.textOrJson(output));
  }

  private static String matches(JsonNode output) {
    StringBuilder lines = new StringBuilder();
    for (JsonNode file : output.path("file_matches")) {
      for (JsonNode match : file.path("matches")) {
        lines.append(
            "\n%s:%s:%s"
                .formatted(
                    file.path("path").asText(),
                    match.path("line_number").asText(),
                    match.path("content").asText()));
      }
    }
    return lines.toString();
  }

  /** Returns what Grok shows of an event beside the conversation. */
  private static Stream<String> notes(String type, JsonNode update) {
    String subagent = "Subagent " + update.path("child_session_id").asText();
    return switch (type) {
      case "plan" ->
          update
              .path("entries")
              .valueStream()
              .map(
                  step ->
                      "- [" + step.path("status").asText() + "] " + step.path("content").asText());
      case "subagent_spawned" ->
          Stream.of(subagent + " started: " + update.path("description").asText(""));
      case "subagent_finished" ->
          Stream.concat(
              Stream.of(subagent + " " + update.path("status").asText()),
              texts(update, "error", "output"));
      case TURN_END ->
          switch (update.path("stop_reason").asText()) {
            case "cancelled" -> Stream.of("[turn cancelled]");
            case "error", "rate_limit" ->
                Stream.concat(Stream.of("[turn failed]"), texts(update, "agent_result"));
            default -> Stream.empty();
          };
      case "retry_state" ->
          update.path("type").asText().equals("retrying")
              ? Stream.empty()
              : texts(update, "reason", "message");
      case "auto_compact_failed", "auto_recovery_exhausted" -> texts(update, "error");
      case "hook_annotation", "image_compressed" -> texts(update, "message");
      case "image_dropped" -> update.path("notes").valueStream().map(JsonNode::asText);
      case "model_auto_switched" -> texts(update, "reason");
      case "monitor_event" -> texts(update, "event_text");
      case "session_recap" -> texts(update, "summary");
      default -> Stream.empty();
    };
  }

  private static Stream<String> texts(JsonNode update, String... keys) {
    return Stream.of(keys).map(key -> update.path(key).asText(""));
  }
}
