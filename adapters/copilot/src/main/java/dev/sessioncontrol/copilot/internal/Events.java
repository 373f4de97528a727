package dev.sessioncontrol.copilot.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionEntry.Kind;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says what the events of a log are. A rewind cuts the log, so all of it is the live branch. */
final class Events {
  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          type id timestamp agentId data parentToolCallId content source isAutopilotContinuation
          attachments model apiCallId chunkIndex chunkCount reasoningText toolRequests name toolName
          toolCallId result error message success summary summaryContent compactionTokensUsed usage
          inputTokens outputTokens cacheReadTokens cacheWriteTokens
          """,
          "arguments");

  private static final Pattern SOURCE_OF_A_USER =
      Pattern.compile("(user|command-.*|autopilot-objective)?");

  private Events() {}

  /** Returns an event's entries, given the usage of the call that made it or a missing node. */
  static List<SessionEntry> entries(JsonNode event, JsonNode usage) {
    JsonNode data = event.path("data");
    String content = data.path("content").asText("");
    boolean isOwn = !isSubagents(event);
    Entries entries = new Entries(Json.time(event.path("timestamp")));
    switch (event.path("type").asText()) {
      case "user.message" -> {
        entries.add(isPrompt(event) ? Kind.USER : Kind.CONTEXT, content);
        data.path("attachments").forEach(each -> entries.attachment(each.path("type").asText()));
      }
      case "assistant.message" -> {
        entries.add(Kind.REASONING, isOwn ? data.path("reasoningText").asText("") : "");
        entries.add(isOwn ? Kind.ASSISTANT : Kind.CONTEXT, content);
        data.path("toolRequests").forEach(call -> addCall(entries, call, "name"));
        return entries.madeBy(Json.text(data.path("model")), Calls.tokens(usage));
      }
      case "assistant.reasoning" -> entries.add(Kind.REASONING, isOwn ? content : "");
      case "tool.user_requested" -> addCall(entries, data, "toolName");
      case "tool.execution_complete" ->
          entries.toolResult(
              "",
              data.path("toolCallId").asText(),
              data.at("/result/content").asText(data.at("/error/message").asText("")));
      case "session.compaction_complete" -> {
        if (isOwn && data.path("success").asBoolean()) {
          JsonNode used = data.path("compactionTokensUsed");
          entries.compaction(data.path("summaryContent").asText(""));
          return entries.madeBy(Json.text(used.path("model")), Calls.tokens(used));
        }
      }
      case "session.context_cleared" -> entries.compaction("");
      case "system.notification", "skill.invoked" -> entries.add(Kind.CONTEXT, content);
      case "session.error", "session.warning", "session.info" ->
          entries.add(Kind.CONTEXT, data.path("message").asText(""));
      case "session.task_complete" -> entries.add(Kind.CONTEXT, data.path("summary").asText(""));
      case "abort" -> entries.add(Kind.CONTEXT, isOwn ? "[cancelled]" : "");
      default -> {
        // The rest are the system prompt, progress, settings and accounts.
      }
    }
    return entries.toList();
  }

  /** Returns whether an event is text that a user sent, and not a skill, a schedule or an agent. */
  static boolean isPrompt(JsonNode event) {
    JsonNode data = event.path("data");
    return event.path("type").asText().equals("user.message")
        && !isSubagents(event)
        && Json.text(data.path("content")) != null
        && SOURCE_OF_A_USER.matcher(data.path("source").asText("")).matches()
        && !data.path("isAutopilotContinuation").asBoolean();
  }

  private static boolean isSubagents(JsonNode event) {
    return Stream.of("/agentId", "/data/agentId", "/data/parentToolCallId")
        .anyMatch(mark -> Json.text(event.at(mark)) != null);
  }

  private static void addCall(Entries entries, JsonNode call, String keyOfTool) {
    entries.toolCall(
        call.path(keyOfTool).asText(), call.path("toolCallId").asText(), call.path("arguments"));
  }
}
