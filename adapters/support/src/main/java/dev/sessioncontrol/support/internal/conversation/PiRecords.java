package dev.sessioncontrol.support.internal.conversation;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says what a record in pi's format is. OpenClaw stores the same format, so each of the two adds
 * only what it wraps around a message.
 */
public abstract class PiRecords implements StoredRecord.Meaning {
  private static final String KEYS =
      """
      type id parentId timestamp message role content text thinking name summary model stopReason
      errorMessage toolCallId toolName command output usage input cacheRead cacheWrite
      """;

  /** What each record that {@link #call} gives a call for holds. */
  public static final String USAGE_MARKER = "\"usage\"";

  /** The keys that {@link #call} needs, a subclass's {@link #model} included. */
  public static final String USAGE_KEYS =
      "id timestamp message model provider usage input output cacheRead cacheWrite cost total";

  /** Returns the keys that are read here, with those of a subclass. */
  protected static RecordKeys keys(String named, String whole) {
    return RecordKeys.of(KEYS + named, "arguments sections " + whole);
  }

  public static @Nullable Instant time(JsonNode record) {
    JsonNode message = record.path("message");
    return Json.time((message.path("timestamp").isNumber() ? message : record).path("timestamp"));
  }

  /** Other records hold settings, labels, names and the state of extensions, and no message. */
  @Override
  public final List<SessionEntry> of(JsonNode record) {
    Entries entries = new Entries(time(record));
    JsonNode message = record.path("message");
    String type = record.path("type").asText();
    switch (type) {
      case "message" -> message(message, entries);
      case "compaction" -> entries.compaction(record.path("summary").asText(""));
      case "branch_summary" -> entries.add(CONTEXT, record.path("summary").asText(""));
      case "custom_message" -> injected(record, entries);
      default -> {
        if (message.has("role")) {
          entries.unknown(type);
        }
      }
    }
    return entries.madeBy(model(message), tokens(holderOfUsage(record)));
  }

  /**
   * Returns what a record says was used: by an answer, a tool, a summary or work in the background.
   * A fork keeps a record's id and time. The id alone is too short to be unique in a whole store.
   */
  public final Optional<ModelCall> call(JsonNode record) {
    return call(record, null);
  }

  /** Does the same, and takes a record that is older than its transcript for a copy. */
  public final Optional<ModelCall> call(JsonNode record, @Nullable Instant transcriptBegan) {
    JsonNode holder = holderOfUsage(record);
    TokenCounts tokens = tokens(holder);
    BigDecimal stored = Json.amount(holder.path("usage").path("cost").path("total"));
    // Zero is what a model without prices gets.
    BigDecimal cost = stored == null || stored.signum() == 0 ? null : stored;
    if (tokens == null && cost == null) {
      return Optional.empty();
    }
    Instant time = time(record);
    return Optional.of(
        ModelCall.builder()
            .id(time == null ? null : record.path("id").asText("") + " " + time.toEpochMilli())
            .copied(time != null && transcriptBegan != null && time.isBefore(transcriptBegan))
            .time(time)
            .model(model(holder))
            .tokens(tokens)
            .cost(cost)
            .build());
  }

  /** Returns the words of a record that can name its conversation: those that were typed. */
  public Optional<String> title(JsonNode record) {
    return of(record).stream()
        .filter(entry -> entry.kind() == SessionEntry.Kind.USER)
        .map(SessionEntry::text)
        .findFirst();
  }

  /** Returns the first {@link #title} within so many lines of the start of a log. */
  public final Optional<String> firstTitle(RecordLog log, long mostLines, Deadline deadline)
      throws IOException {
    TranscriptCollector messagesOnly = new TranscriptCollector(null, 1);
    Line line = log.lines().lineAt(0);
    for (long read = 0; line != null && read < mostLines; read++) {
      deadline.check("looking for the first prompt of a conversation");
      Optional<String> title = title(log.read(line, messagesOnly).preview());
      if (title.isPresent()) {
        return title;
      }
      line = log.lines().lineAt(line.end());
    }
    return Optional.empty();
  }

  /** Adds the text of a user's message, with what was typed apart from what was put around it. */
  protected abstract void prompt(JsonNode message, String text, Entries entries);

  /** Adds one text of an assistant's message. */
  protected void answer(JsonNode message, String text, Entries entries) {
    entries.add(ASSISTANT, text);
  }

  /** Returns whether a part of a message's content is plain text. */
  protected boolean isText(JsonNode part) {
    return part.path("type").asText("text").equals("text");
  }

  /** Adds a part that is not plain text. */
  protected void part(JsonNode part, Entries entries) {
    String type = part.path("type").asText();
    switch (type) {
      case "thinking" -> entries.add(REASONING, part.path("thinking").asText(""));
      case "toolCall" ->
          entries.toolCall(
              part.path("name").asText(""), part.path("id").asText(""), part.path("arguments"));
      case "image" -> entries.attachment(type);
      default -> entries.unknown(type);
    }
  }

  protected @Nullable String model(JsonNode message) {
    return Json.text(message.path("model"));
  }

  protected void message(JsonNode message, Entries entries) {
    String role = message.path("role").asText();
    switch (role) {
      case "assistant" -> reply(message, entries);
      case "user" -> {
        prompt(message, text(message), entries);
        otherParts(message, entries);
      }
      case "toolResult" -> toolResult(message, entries);
      case "bashExecution" ->
          entries.add(
              CONTEXT,
              "$ " + message.path("command").asText("") + "\n" + message.path("output").asText(""));
      case "system" -> {
        injected(message, entries);
        message.path("sections").forEach(section -> entries.add(CONTEXT, section.asText("")));
      }
      case "custom", "hookMessage" -> injected(message, entries);
      case "branchSummary" -> entries.add(CONTEXT, message.path("summary").asText(""));
      case "compactionSummary" -> entries.compaction(message.path("summary").asText(""));
      default -> entries.unknown(role);
    }
  }

  protected final void injected(JsonNode message, Entries entries) {
    entries.add(CONTEXT, text(message));
    otherParts(message, entries);
  }

  protected final void toolResult(JsonNode message, Entries entries) {
    entries.toolResult(
        message.path("toolName").asText(""), message.path("toolCallId").asText(""), text(message));
    otherParts(message, entries);
  }

  private void reply(JsonNode message, Entries entries) {
    JsonNode content = message.path("content");
    answer(message, content.asText(""), entries);
    for (JsonNode part : content) {
      if (isText(part)) {
        answer(message, part.path("text").asText(""), entries);
      } else {
        part(part, entries);
      }
    }
    entries.add(CONTEXT, whyUnfinished(message));
  }

  private static String whyUnfinished(JsonNode message) {
    String error = Json.text(message.path("errorMessage"));
    return switch (message.path("stopReason").asText()) {
      case "aborted" -> error == null ? "Interrupted" : "Interrupted: " + error;
      case "error" -> "Error: " + requireNonNullElse(error, "unknown");
      case "length" -> "Stopped at the model's limit of output";
      default -> "";
    };
  }

  private String text(JsonNode message) {
    JsonNode content = message.path("content");
    return content.isTextual()
        ? content.textValue()
        : content
            .valueStream()
            .filter(part -> isText(part) && part.has("text"))
            .map(part -> part.path("text").asText(""))
            .collect(joining("\n"));
  }

  private void otherParts(JsonNode message, Entries entries) {
    for (JsonNode part : message.path("content")) {
      if (!isText(part)) {
        part(part, entries);
      }
    }
  }

  private static JsonNode holderOfUsage(JsonNode record) {
    return record.path("message").isObject() ? record.path("message") : record;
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
