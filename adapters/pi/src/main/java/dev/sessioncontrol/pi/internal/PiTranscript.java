package dev.sessioncontrol.pi.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;
import static java.util.Objects.requireNonNullElse;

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
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the branch of a session that pi resumes. A session is a tree: its last record is the leaf,
 * and each names its parent. The first format has no parents and is one branch.
 */
final class PiTranscript {
  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          type id parentId timestamp message role content text thinking name summary model
          toolCallId toolName command output usage input cacheRead cacheWrite
          """,
          "arguments");

  private static final ParentChain BRANCH = new ParentChain("id", "parentId");

  /** What pi makes of {@code /skill:name words}: the skill's instructions, then the words. */
  private static final Pattern SKILL =
      Pattern.compile("(?s)(<skill name=\"([^\"]+)\"[^>]*>.*?</skill>)(?:\n\n(.*))?");

  private PiTranscript() {}

  static ConversationReader open(Path file) {
    return RecordLog.open(file, KEYS)
        .reader(
            (log, page, deadline) ->
                BRANCH.walk(
                    log,
                    page,
                    deadline,
                    (line, record) ->
                        record.offer(PiTranscript::entries, RecordLog.position(line))));
  }

  /** Other records hold settings, labels, names and the state of extensions. */
  static List<SessionEntry> entries(JsonNode record) {
    Entries entries = new Entries(time(record));
    return switch (record.path("type").asText()) {
      case "message" -> message(record.path("message"), entries);
      case "compaction" ->
          entries.compaction(record.path("summary").asText("")).madeBy(null, tokens(record));
      case "branch_summary" -> entries.add(CONTEXT, record.path("summary").asText("")).toList();
      case "custom_message" ->
          entries.add(CONTEXT, Entries.textOf(record.path("content"))).toList();
      default -> List.of();
    };
  }

  static @Nullable Instant time(JsonNode record) {
    JsonNode message = record.path("message");
    return Json.time((message.path("timestamp").isNumber() ? message : record).path("timestamp"));
  }

  private static List<SessionEntry> message(JsonNode message, Entries entries) {
    JsonNode content = message.path("content");
    String role = message.path("role").asText();
    switch (role) {
      case "assistant" -> {
        return answer(content, entries).madeBy(Json.text(message.path("model")), tokens(message));
      }
      case "user" -> prompt(Entries.textOf(content), entries);
      case "toolResult" ->
          entries.toolResult(
              message.path("toolName").asText(""),
              message.path("toolCallId").asText(""),
              Entries.textOf(content));
      case "bashExecution" ->
          entries.add(
              CONTEXT,
              "$ " + message.path("command").asText("") + "\n" + message.path("output").asText(""));
      case "system", "custom", "hookMessage" -> entries.add(CONTEXT, Entries.textOf(content));
      default -> entries.unknown(role);
    }
    content
        .valueStream()
        .filter(part -> part.path("type").asText().equals("image"))
        .forEach(image -> entries.attachment("image"));
    return entries.toList();
  }

  private static void prompt(String text, Entries entries) {
    Matcher skill = SKILL.matcher(text);
    if (skill.matches()) {
      entries
          .add(CONTEXT, skill.group(1))
          .add(USER, requireNonNullElse(skill.group(3), "/skill:" + skill.group(2)));
    } else {
      entries.add(USER, text);
    }
  }

  private static Entries answer(JsonNode content, Entries entries) {
    entries.add(ASSISTANT, content.asText(""));
    for (JsonNode part : content) {
      String type = part.path("type").asText("text");
      switch (type) {
        case "text" -> entries.add(ASSISTANT, part.path("text").asText(""));
        case "thinking" -> entries.add(REASONING, part.path("thinking").asText(""));
        case "toolCall" ->
            entries.toolCall(
                part.path("name").asText(""), part.path("id").asText(""), part.path("arguments"));
        default -> entries.unknown(type);
      }
    }
    return entries;
  }

  private static @Nullable TokenCounts tokens(JsonNode holder) {
    JsonNode usage = holder.path("usage");
    return Tokens.of(
            usage.path("input"),
            usage.path("output"),
            usage.path("cacheRead"),
            usage.path("cacheWrite"))
        .counts();
  }
}
