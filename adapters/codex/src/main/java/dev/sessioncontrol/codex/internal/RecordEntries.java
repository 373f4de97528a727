package dev.sessioncontrol.codex.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Says what one record of a rollout is. What was said comes from the events. Tools and injected
 * context come from the response items, since the events have only some of those.
 */
final class RecordEntries {
  /** What the records around one say of it. */
  enum Standing {
    USUAL,
    /** Another record has the same. */
    REPEAT,
    /** It has the form of a prompt or an answer, but a program put it in. */
    INJECTED
  }

  /** Items that only display what another record holds. */
  private static final Set<String> DISPLAYS =
      Set.of(
          "CollabAgentToolCall",
          "CommandExecution",
          "ContextCompaction",
          "DynamicToolCall",
          "ExitedReviewMode",
          "Extension",
          "FileChange",
          "FunctionCallOutput",
          "HookPrompt",
          "ImageGeneration",
          "ImageView",
          "McpToolCall",
          "Sleep",
          "SubAgentActivity",
          "WebSearch");

  /** Response items that hold settings, or a compaction's encrypted state. */
  private static final Set<String> BOOKKEEPING =
      Set.of(
          "additional_tools",
          "compaction",
          "compaction_summary",
          "compaction_trigger",
          "configuration_update",
          "context_compaction",
          "ghost_snapshot",
          "other");

  private static final Set<String> TEXT_PARTS =
      Set.of("text", "Text", "input_text", "output_text", "summary_text", "reasoning_text");

  /** The paragraph with which Codex hands a summary to the model. */
  private static final Pattern SUMMARY_PREFACE =
      Pattern.compile("\\AAnother language model started to solve this problem[^\n]*\n");

  static final String END_OF_IMPORT = "<EXTERNAL SESSION IMPORTED>";

  private final RolloutRecord record;
  private final JsonNode body;
  private final boolean injected;
  private final Entries entries;

  private RecordEntries(RolloutRecord record, boolean injected) {
    this.record = record;
    this.body = record.body();
    this.injected = injected;
    this.entries = new Entries(Json.time(record.json().path("timestamp")));
  }

  static Entries of(RolloutRecord record, Standing standing) {
    RecordEntries reading = new RecordEntries(record, standing == Standing.INJECTED);
    if (standing != Standing.REPEAT) {
      reading.read();
    }
    return reading.entries;
  }

  /** Returns whether a record gives an entry that a call of the thread's model made. */
  static boolean isMadeByModel(RolloutRecord record) {
    return !record.type().equals("realtime_item")
        && of(record, Standing.USUAL).toList().stream()
            .anyMatch(
                entry ->
                    switch (entry.kind()) {
                      case ASSISTANT, REASONING, TOOL_CALL, COMPACTION -> true;
                      case USER, CONTEXT, TOOL_RESULT -> false;
                    });
  }

  private void read() {
    switch (record.type()) {
      case "event_msg" -> event();
      case "response_item" -> responseItem();
      case "compacted" ->
          entries.compaction(SUMMARY_PREFACE.matcher(text("message")).replaceFirst(""));
      case "inter_agent_communication" -> entries.add(CONTEXT, text("content"));
      case "realtime_item" -> spoken();
      default -> {}
    }
  }

  private void event() {
    switch (record.event()) {
      case "user_message", "UserMessage" -> prompt(record.said());
      case "agent_message", "AgentMessage" -> {
        String answer = record.said();
        entries.add(answer.equals(END_OF_IMPORT) ? CONTEXT : ASSISTANT, answer);
        otherParts(body.path("content"));
      }
      case "Plan" -> entries.add(ASSISTANT, text("text"));
      case "agent_reasoning" -> entries.add(REASONING, text("text"));
      case "Reasoning" ->
          body.path("summary_text").forEach(part -> entries.add(REASONING, part.asText("")));
      case "entered_review_mode", "EnteredReviewMode" ->
          entries.add(CONTEXT, "[review: " + text("user_facing_hint") + "]");
      case "turn_aborted" -> entries.add(CONTEXT, "[turn aborted: " + text("reason") + "]");
      case "error" -> entries.add(CONTEXT, text("message"));
      default -> {
        if (record.holdsItem() && !DISPLAYS.contains(record.event())) {
          entries.unknown(record.event());
        }
      }
    }
    if (record.endsTurn()) {
      entries.add(CONTEXT, body.path("error").path("message").asText(""));
    }
  }

  private void prompt(String text) {
    Prompt prompt = Prompt.of(text);
    entries.add(CONTEXT, prompt.context()).add(injected ? CONTEXT : USER, prompt.typed());
    otherParts(body.path("content"));
    for (String key : List.of("images", "local_images", "file_ids", "audio", "local_audio")) {
      body.path(key).forEach(each -> entries.attachment(key.endsWith("audio") ? "audio" : "image"));
    }
  }

  private void responseItem() {
    String type = text("type");
    switch (type) {
      case "message" -> message();
      case "agent_message" -> withParts(CONTEXT, body.path("content"));
      case "reasoning" -> {
        // The events have the summary, and only sometimes the full reasoning.
        if (record.isBare()) {
          withParts(REASONING, body.path("summary"));
        }
        withParts(REASONING, body.path("content"));
      }
      case "function_call" -> call(tool(), "arguments");
      case "custom_tool_call" -> call(tool(), "input");
      case "local_shell_call" -> call("local_shell", "action");
      case "web_search_call" -> call("web_search", "action");
      case "tool_search_call" -> call("tool_search", "arguments");
      case "image_generation_call" ->
          call("image_generation", "revised_prompt").attachment("image");
      case "tool_search_output" ->
          entries.toolResult("tool_search", callId(), Entries.textOrJson(body.path("tools")));
      case "function_call_output", "custom_tool_call_output" -> {
        JsonNode output = body.path("output");
        JsonNode content = output.isObject() ? output.path("content") : output;
        entries.toolResult(tool(), callId(), textOf(content));
        otherParts(content);
      }
      default -> {
        if (!BOOKKEEPING.contains(type)) {
          entries.unknown(type);
        }
      }
    }
  }

  private void message() {
    JsonNode content = body.path("content");
    switch (record.role()) {
      case "assistant" -> {
        // Else an event has it, or it is the summary that a compaction is about to store.
        if (injected || record.isBare()) {
          withParts(injected ? CONTEXT : ASSISTANT, content);
        }
      }
      case "user", "developer", "system" -> {
        if (record.isBare() && record.role().equals("user")) {
          prompt(textOf(content));
        } else {
          withParts(CONTEXT, content);
        }
      }
      default -> entries.unknown(record.role());
    }
  }

  /** Adds what was said in a voice call. Its other records mark its start, end and hand-overs. */
  private void spoken() {
    JsonNode words = body.has("channels") ? body.at("/channels/voice_transcript") : body;
    entries.add(
        words.path("role").asText().equals("user") ? USER : ASSISTANT,
        words.path("text").asText(""));
  }

  private Entries call(String tool, String argumentsKey) {
    return entries.toolCall(tool, callId(), body.path(argumentsKey));
  }

  /** An MCP server's tool is named as it was before Codex had namespaces. */
  private String tool() {
    String namespace = text("namespace");
    return namespace.startsWith("mcp__")
        ? namespace + (namespace.endsWith("__") ? "" : "__") + text("name")
        : text("name");
  }

  private String callId() {
    return text(body.hasNonNull("call_id") ? "call_id" : "id");
  }

  private void withParts(SessionEntry.Kind kind, JsonNode content) {
    entries.add(kind, textOf(content));
    otherParts(content);
  }

  /** Returns the text of a response item's content. */
  static String textOf(JsonNode content) {
    return Entries.textOf(content, TEXT_PARTS::contains);
  }

  private void otherParts(JsonNode content) {
    for (JsonNode part : content) {
      String type = part.path("type").asText("text");
      switch (type) {
        case "image", "local_image", "input_image" -> entries.attachment("image");
        case "audio", "local_audio", "input_audio" -> entries.attachment("audio");
        case "encrypted_content" -> entries.attachment("encrypted content");
        case "skill", "mention" -> entries.attachment(type + " " + part.path("name").asText(""));
        default -> {
          if (!TEXT_PARTS.contains(type)) {
            entries.unknown(type);
          }
        }
      }
    }
  }

  private String text(String key) {
    return body.path(key).asText("");
  }
}
