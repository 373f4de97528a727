package dev.sessioncontrol.qwen.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.ParentChain;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says what each record of a conversation is. They form a tree, whose last leaf is the live one.
 */
final class Records {
  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          uuid parentUuid sessionId timestamp type subtype cwd gitBranch forkedFrom model
          message parts text thought functionCall functionResponse id name inlineData fileData mimeType
          usageMetadata promptTokenCount candidatesTokenCount cachedContentTokenCount thoughtsTokenCount totalTokenCount
          systemPayload displayText customTitle parentSessionId compressedHistory phase rawCommand outputHistoryItems
          """,
          "args response");

  private static final ParentChain BRANCH = new ParentChain("uuid", "parentUuid", Records::isAside);
  private static final Pattern ASIDE =
      Pattern.compile(
          "session_artifact_(event|snapshot)|session_sources_snapshot|managed_session_.*");
  private static final Set<String> TYPED = Set.of("", "mid_turn_user_message", "realtime_message");
  private static final Pattern INJECTED =
      Pattern.compile("(?s)\\s*<(system-reminder|qwen:user-prompt-submit-context)>.*</\\1>\\s*");
  private static final String START_OF_FILES = "\n--- Content from referenced files ---";
  private static final String AFTER_SUMMARY = "\n\nResume the prior task using the summary above.";

  private Records() {}

  static ConversationReader open(Path file) {
    return BRANCH.reader(
        RecordLog.open(file, KEYS),
        (line, record) -> record.offer(Records::entries, RecordLog.position(line)));
  }

  /** Returns whether a record is kept in the file without being a part of the tree. */
  static boolean isAside(JsonNode record) {
    return ASIDE.matcher(record.path("subtype").asText()).matches();
  }

  static List<SessionEntry> entries(JsonNode record) {
    Entries entries = new Entries(Json.time(record.path("timestamp")));
    JsonNode parts = record.at("/message/parts");
    String type = record.path("type").asText();
    switch (type) {
      case "user" -> prompt(record, entries);
      case "system" -> note(record.path("subtype").asText(), record.path("systemPayload"), entries);
      case "tool_result" -> parts.forEach(part -> part(part, SessionEntry.Kind.CONTEXT, entries));
      case "assistant" -> {
        parts.forEach(part -> part(part, SessionEntry.Kind.ASSISTANT, entries));
        JsonNode usage = record.path("usageMetadata");
        return entries.madeBy(
            Json.text(record.path("model")),
            tokens(
                usage.path("promptTokenCount"),
                usage.path("candidatesTokenCount"),
                usage.path("cachedContentTokenCount"),
                usage.path("thoughtsTokenCount"),
                usage.path("totalTokenCount")));
      }
      default -> entries.unknown(type);
    }
    return entries.toList();
  }

  /** Only the total tells whether a provider counts thoughts in the output or beside it. */
  static @Nullable TokenCounts tokens(
      JsonNode input, JsonNode output, JsonNode cached, JsonNode thoughts, JsonNode total) {
    Tokens tokens =
        new Tokens(Json.count(input), Json.count(output), Json.count(cached), null)
            .lessCachedInput();
    boolean isApart = total.asLong() == input.asLong() + output.asLong() + thoughts.asLong();
    return (isApart ? tokens.plusReasoning(thoughts) : tokens).counts();
  }

  /** Where the typed words are stored apart, whatever else the model was sent is context. */
  private static void prompt(JsonNode record, Entries entries) {
    SessionEntry.Kind kind =
        TYPED.contains(record.path("subtype").asText())
            ? SessionEntry.Kind.USER
            : SessionEntry.Kind.CONTEXT;
    String shown = record.at("/systemPayload/displayText").asText("");
    entries.add(kind, shown);
    boolean isAdded = !shown.isBlank();
    for (JsonNode part : record.at("/message/parts")) {
      String text = part.path("text").asText();
      isAdded |= text.startsWith(START_OF_FILES);
      if (shown.isBlank() || !text.equals(shown)) {
        part(
            part,
            isAdded || INJECTED.matcher(text).matches() ? SessionEntry.Kind.CONTEXT : kind,
            entries);
      }
    }
  }

  private static void part(JsonNode part, SessionEntry.Kind kindOfText, Entries entries) {
    if (part.has("functionCall")) {
      JsonNode call = part.path("functionCall");
      entries.toolCall(call.path("name").asText(), call.path("id").asText(), call.path("args"));
    } else if (part.has("functionResponse")) {
      JsonNode result = part.path("functionResponse");
      JsonNode response = result.path("response");
      JsonNode said =
          response.size() == 1 && (response.has("output") || response.has("error"))
              ? response.iterator().next()
              : response;
      entries.toolResult(
          result.path("name").asText(), result.path("id").asText(), Entries.textOrJson(said));
      result.path("parts").forEach(inner -> part(inner, SessionEntry.Kind.CONTEXT, entries));
    } else if (part.has("inlineData") || part.has("fileData")) {
      entries.attachment(part.findPath("mimeType").asText("file"));
    } else if (part.has("text") || part.has("thought")) {
      entries.add(
          part.path("thought").asBoolean() ? SessionEntry.Kind.REASONING : kindOfText,
          part.path("text").asText(""));
    } else {
      entries.passedOver("a part of a message that is no text, file or use of a tool");
    }
  }

  private static void note(String subtype, JsonNode payload, Entries entries) {
    switch (subtype) {
      case "chat_compression" -> {
        // A compaction that only trims has no summary, and starts with the first prompt.
        String first = payload.at("/compressedHistory/0/parts/0/text").asText();
        int end = first.lastIndexOf(AFTER_SUMMARY);
        entries.compaction(
            end >= 0 ? first.substring(0, end) : first.contains("<state_snapshot>") ? first : "");
      }
      case "slash_command" -> {
        if (payload.path("phase").asText().equals("invocation")) {
          entries.add(SessionEntry.Kind.CONTEXT, payload.path("rawCommand").asText());
        }
        payload
            .path("outputHistoryItems")
            .forEach(item -> entries.add(SessionEntry.Kind.CONTEXT, item.path("text").asText("")));
      }
      default -> entries.add(SessionEntry.Kind.CONTEXT, payload.path("displayText").asText(""));
    }
  }
}
