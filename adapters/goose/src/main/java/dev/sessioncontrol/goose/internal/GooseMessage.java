package dev.sessioncontrol.goose.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One row of goose's table of messages, and what its parts are.
 *
 * @param created goose's time, in seconds or milliseconds
 * @param content an array of parts, unless it is damaged
 */
record GooseMessage(long id, long created, String role, JsonNode metadata, StoredRecord content) {
  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          type id text thinking annotations audience toolCall toolResult value name error content
          resource msg notificationType message data actionType
          """,
          "arguments user_data");

  /** As seconds this is centuries away, so a larger time is in milliseconds. */
  private static final long LARGEST_SECONDS = 10_000_000_000L;

  private static final Pattern AFTER_SUMMARY =
      Pattern.compile("(?:Your context was compacted[^.]*\\. )?The previous message [^.]*summary");
  private static final Pattern COMMAND =
      Pattern.compile(
          "/(?:compact|summarize|clear|prompts?|skills|status|doctor|goal|grind)(?:\\s|$)");

  /** What goose says in the model's place. */
  private static final Pattern OWN_WORDS =
      Pattern.compile(
          "Ran into this error(?: trying to compact)?: "
              + "|I've reached the maximum number of actions I can do without user input");

  private static final Pattern SUBAGENT = Pattern.compile("Subagent ID: \\S+(?=\n\n)");

  boolean isFromUser() {
    return role.equals("user");
  }

  /** Returns whether goose keeps it from the user, as it does what it writes for the model. */
  boolean isHidden() {
    return !metadata.path("userVisible").asBoolean(true);
  }

  /** Returns whether it is the note that follows the summary of a compaction. */
  boolean followsSummary() {
    return isHidden() && !isFromUser() && AFTER_SUMMARY.matcher(text()).lookingAt();
  }

  /** Returns whether it is that note, of a compaction in the middle of a turn. */
  boolean resumesTurn() {
    return followsSummary() && text().contains("calling tools");
  }

  boolean isTurnContext() {
    return metadata.path("turnContext").asBoolean();
  }

  /** Returns whether it is one of goose's own commands, which no model gets to see. */
  boolean isCommand() {
    return isFromUser()
        && !metadata.path("agentVisible").asBoolean(true)
        && COMMAND.matcher(text()).lookingAt();
  }

  /** Returns whether no model is named as its author, as with what goose replies to a command. */
  boolean mayBeReplyToCommand() {
    return !isFromUser() && !metadata.has("inference");
  }

  /** Returns whether a message, once stored, would be read as something that goose wrote. */
  static boolean passesForOwn(SessionEntry message) {
    return (message.kind() == USER ? SUBAGENT : OWN_WORDS).matcher(message.text()).lookingAt();
  }

  String text() {
    return Entries.textOf(content.preview());
  }

  List<JsonNode> parts(String type) {
    return content
        .preview()
        .valueStream()
        .filter(part -> part.path("type").asText().equals(type))
        .toList();
  }

  List<SessionEntry> asSummary(JsonNode parts) {
    return start().compaction(Entries.textOf(parts)).toList();
  }

  /**
   * Returns the entries of the message's parts.
   *
   * @param injected goose wrote the text, though it shows it
   */
  List<SessionEntry> entries(JsonNode parts, boolean injected) {
    Entries entries = start();
    if (!isFromUser() && !role.equals("assistant")) {
      return entries.unknown(role).toList();
    }
    for (JsonNode part : parts) {
      String type = part.path("type").asText();
      switch (type) {
        case "text" ->
            addText(
                part.path("text").asText(""),
                injected || isHidden() || !isFor("user", part),
                entries);
        case "thinking" -> entries.add(REASONING, part.path("thinking").asText(""));
        case "reasoning" -> entries.add(REASONING, part.path("text").asText(""));
        case "image", "document" -> entries.attachment(type);
        case "toolRequest", "frontendToolRequest" -> addCall(part, entries);
        case "toolResponse" -> addResult(part, entries);
        case "error" -> entries.add(CONTEXT, part.path("message").asText(""));
        case "systemNotification", "contextLengthExceeded", "summarizationRequested" ->
            entries.add(CONTEXT, part.path("msg").asText(""));
        case "conversationCompacted" -> entries.compaction("");
        case "actionRequired" -> addForm(part.path("data"), entries);
        case "redactedThinking", "toolConfirmationRequest" -> {}
        default -> entries.unknown(type);
      }
    }
    JsonNode inference = metadata.path("inference");
    JsonNode usage = metadata.path("usage");
    return entries.madeBy(
        Json.text(
            inference.path(inference.has("resolvedModel") ? "resolvedModel" : "requestedModel")),
        Tokens.of(
                usage.path("inputTokens"),
                usage.path("outputTokens"),
                usage.path("cacheReadTokens"),
                usage.path("cacheWriteTokens"))
            .lessCachedInput()
            .counts());
  }

  /** Returns a time that goose has stored in seconds or in milliseconds. */
  static Instant time(long stored) {
    return Math.abs((double) stored) > LARGEST_SECONDS
        ? Instant.ofEpochMilli(stored)
        : Instant.ofEpochSecond(stored);
  }

  private Entries start() {
    return new Entries(time(created));
  }

  private void addText(String text, boolean injected, Entries entries) {
    Matcher subagent = SUBAGENT.matcher(text);
    if (injected) {
      entries.add(CONTEXT, text);
    } else if (!isFromUser()) {
      entries.add(OWN_WORDS.matcher(text).lookingAt() ? CONTEXT : ASSISTANT, text);
    } else if (subagent.lookingAt()) {
      entries.add(CONTEXT, subagent.group()).add(USER, text.substring(subagent.end() + 2));
    } else {
      entries.add(USER, text);
    }
  }

  /** A call that goose could not parse has an error in place of its name and arguments. */
  private static void addCall(JsonNode part, Entries entries) {
    JsonNode call = part.path("toolCall");
    entries.toolCall(
        call.at("/value/name").asText(""),
        part.path("id").asText(""),
        call.has("error") ? call.path("error") : call.at("/value/arguments"));
  }

  /** A tool may word its result once for the model and once for the user. The first is taken. */
  private static void addResult(JsonNode part, Entries entries) {
    JsonNode result = part.path("toolResult");
    JsonNode value = result.path("value");
    List<JsonNode> all = (value.isArray() ? value : value.path("content")).valueStream().toList();
    List<JsonNode> forModel = all.stream().filter(item -> isFor("assistant", item)).toList();
    List<JsonNode> items = forModel.isEmpty() ? all : forModel;
    String text =
        items.stream()
            .filter(item -> textIn(item).isTextual())
            .map(item -> textIn(item).textValue())
            .collect(Collectors.joining("\n"));
    entries.toolResult(
        "",
        part.path("id").asText(""),
        result.has("error") ? Entries.textOrJson(result.path("error")) : text);
    items.stream()
        .filter(item -> !textIn(item).isTextual())
        .forEach(item -> entries.attachment(item.path("type").asText("file")));
  }

  /** An extension's question and the answer to it. Asking leave to run a tool gives nothing. */
  private static void addForm(JsonNode form, Entries entries) {
    entries
        .add(CONTEXT, form.path("message").asText(""))
        .add(CONTEXT, Entries.textOrJson(form.path("user_data")));
  }

  private static JsonNode textIn(JsonNode item) {
    return item.has("resource") ? item.at("/resource/text") : item.path("text");
  }

  private static boolean isFor(String role, JsonNode part) {
    JsonNode audience = part.at("/annotations/audience");
    return !audience.isArray()
        || audience.valueStream().anyMatch(member -> member.asText().equals(role));
  }
}
