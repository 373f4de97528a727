package dev.sessioncontrol.kimi.internal;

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
import org.jspecify.annotations.Nullable;

/** Says what each record of a {@link Wire} is. */
final class Records {
  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          type time count summary contextSummary message id role content text think hidden origin
          kind trigger inTurn ownerPromptId skillActivations skillName skillArgs pluginId commandName
          commandArgs toolCalls function name toolCallId event part result output
          """,
          "args arguments");

  private static final String MESSAGE = "context.append_message";
  private static final String COMPACTION = "context.apply_compaction";

  private Records() {}

  /** Returns a record's type, or that of the event in it. */
  static String type(JsonNode record) {
    String type = record.path("type").asText();
    return type.equals("context.append_loop_event") ? record.at("/event/type").asText() : type;
  }

  static boolean isFromModel(JsonNode record) {
    return type(record).equals("content.part") || type(record).equals("tool.call");
  }

  /** Returns whether it is a prompt that an undo counts. One sent into a running turn is not. */
  static boolean startsTurn(JsonNode record) {
    return type(record).equals(MESSAGE)
        && isTyped(record.path("message"))
        && !record.at("/message/origin/inTurn").asBoolean();
  }

  static boolean stopsUndo(JsonNode record) {
    return type(record).equals(COMPACTION) || type(record).equals("context.clear");
  }

  static boolean isInjection(JsonNode record) {
    return record.at("/message/origin/kind").asText().equals("injection");
  }

  static @Nullable TokenCounts tokens(JsonNode usage) {
    return Tokens.of(
            usage.path("inputOther"),
            usage.path("output"),
            usage.path("inputCacheRead"),
            usage.path("inputCacheCreation"))
        .counts();
  }

  static Entries entries(JsonNode record) {
    Entries entries = new Entries(Json.time(record.path("time")));
    JsonNode event = record.path("event");
    String callId = event.path("toolCallId").asText();
    switch (type(record)) {
      case MESSAGE -> addMessage(entries, record.path("message"));
      case "content.part" -> addPart(entries, ASSISTANT, event.path("part"));
      case "tool.call" -> entries.toolCall(event.path("name").asText(), callId, event.path("args"));
      case "tool.result" -> addResult(entries, callId, event.at("/result/output"));
      case COMPACTION -> entries.compaction(summaryOf(record));
      default -> {}
    }
    return entries;
  }

  /** Answers and results are whole messages only in a session that {@code kimi migrate} made. */
  private static void addMessage(Entries entries, JsonNode message) {
    JsonNode content = message.path("content");
    String role = message.path("role").asText();
    if (role.equals("tool")) {
      addResult(entries, message.path("toolCallId").asText(), content);
      return;
    }
    JsonNode origin = message.path("origin");
    String command = isTyped(message) ? commandOf(origin) : "";
    entries.add(USER, command);
    SessionEntry.Kind ofOthers = role.equals("assistant") ? ASSISTANT : CONTEXT;
    SessionEntry.Kind kind = isTyped(message) && command.isEmpty() ? USER : ofOthers;
    // The text of each skill that a prompt names is put before the prompt's own.
    int skills = origin.path("skillActivations").size();
    for (int i = 0; i < content.size(); i++) {
      addPart(entries, i < skills ? CONTEXT : kind, content.path(i));
    }
    for (JsonNode call : message.path("toolCalls")) {
      JsonNode function = call.has("function") ? call.path("function") : call;
      entries.toolCall(
          function.path("name").asText(), call.path("id").asText(), function.path("arguments"));
    }
  }

  private static boolean isTyped(JsonNode message) {
    return message.path("role").asText().equals("user")
        && (message.at("/origin/kind").asText("user").equals("user")
            || message.at("/origin/trigger").asText().equals("user-slash"));
  }

  /** Returns the slash command whose text a message holds, or empty. */
  private static String commandOf(JsonNode origin) {
    String plugin = origin.path("pluginId").asText() + ":" + origin.path("commandName").asText();
    return switch (origin.path("kind").asText()) {
      case "skill_activation" ->
          command(origin.path("skillName").asText(), origin.path("skillArgs"));
      case "plugin_command" -> command(plugin, origin.path("commandArgs"));
      default -> "";
    };
  }

  private static String command(String name, JsonNode arguments) {
    return ("/" + name + " " + arguments.asText("")).strip();
  }

  private static void addPart(Entries entries, SessionEntry.Kind kind, JsonNode part) {
    String type = part.path("type").asText();
    switch (type) {
      case "text" -> entries.add(kind, part.path("text").asText(""));
      case "think" ->
          entries.add(
              REASONING, part.path("hidden").asBoolean() ? "" : part.path("think").asText(""));
      case "image_url", "audio_url", "video_url" -> entries.attachment(type.replace("_url", ""));
      default -> entries.unknown(type);
    }
  }

  private static void addResult(Entries entries, String callId, JsonNode output) {
    entries.toolResult("", callId, Entries.textOf(output));
    for (JsonNode part : output) {
      if (!part.has("text")) {
        addPart(entries, CONTEXT, part);
      }
    }
  }

  /** An older log has the summary as a message. */
  private static String summaryOf(JsonNode record) {
    JsonNode summary = record.path("summary");
    return summary.isTextual()
        ? summary.asText()
        : record.path("contextSummary").asText(Entries.textOf(summary.path("content")));
  }
}
