package dev.sessioncontrol.support.internal.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gathers the entries of one record, in their order. Blank text adds nothing. */
public final class Entries {
  private final @Nullable Instant time;
  private final List<SessionEntry> entries = new ArrayList<>();

  public Entries(@Nullable Instant time) {
    this.time = time;
  }

  /** Returns content that is a string, or else its parts of type {@code text}, one a line. */
  public static String textOf(JsonNode content) {
    return textOf(content, "text"::equalsIgnoreCase);
  }

  /** Does the same for a harness that has other names for that type. */
  public static String textOf(JsonNode content, Predicate<String> isText) {
    if (content.isTextual()) {
      return content.textValue();
    }
    StringJoiner text = new StringJoiner("\n");
    for (JsonNode part : content) {
      if (isText.test(part.path("type").asText("text")) && part.path("text").isTextual()) {
        text.add(part.path("text").textValue());
      }
    }
    return text.toString();
  }

  /** Returns a string as it is, any other value as JSON, and no text for no value. */
  public static String textOrJson(JsonNode value) {
    return value.isContainerNode() ? Json.write(value) : value.asText("");
  }

  /** Adds text. It joins the entry before it, on a new line, if that is of the same kind. */
  public Entries add(SessionEntry.Kind kind, String text) {
    if (text.isBlank()) {
      return this;
    }
    int last = entries.size() - 1;
    if (last >= 0 && entries.get(last).kind() == kind && entries.get(last).notice().isEmpty()) {
      return add(SessionEntry.builder(kind, entries.remove(last).text() + "\n" + text));
    }
    return add(SessionEntry.builder(kind, text));
  }

  public Entries toolCall(String tool, String callId, JsonNode arguments) {
    return add(
        SessionEntry.builder(SessionEntry.Kind.TOOL_CALL, textOrJson(arguments))
            .tool(tool)
            .callId(callId));
  }

  /** Adds a result. If the tool's name is empty, the result gets that of its call. */
  public Entries toolResult(String tool, String callId, String text) {
    return add(SessionEntry.builder(SessionEntry.Kind.TOOL_RESULT, text).tool(tool).callId(callId));
  }

  /** Adds a compaction, whose summary may be empty. */
  public Entries compaction(String summary) {
    return add(SessionEntry.builder(SessionEntry.Kind.COMPACTION, summary));
  }

  /** Adds, as context, that there was something other than text, such as an {@code image}. */
  public Entries attachment(String what) {
    return add(SessionEntry.Kind.CONTEXT, "[" + what + "]");
  }

  /** Adds that a message, or a part of one, is of a type that the adapter does not know. */
  public Entries unknown(String type) {
    return passedOver("content of the unknown type " + Text.quoted(type));
  }

  /** Adds that a part of the record cannot be read, in words that complete "Passed over". */
  public Entries passedOver(String what) {
    return add(Omissions.passedOver(what).toBuilder());
  }

  public List<SessionEntry> toList() {
    return entries;
  }

  /**
   * Returns the entries of one call of a model: each that it made names it, and the last has its
   * tokens. If it made none, as when it failed, the last entry of any kind has both.
   */
  public List<SessionEntry> madeBy(@Nullable String model, @Nullable TokenCounts tokens) {
    TokenCounts unplaced = tokens;
    for (int i = entries.size() - 1; i >= 0; i--) {
      SessionEntry.Kind kind = entries.get(i).kind();
      if (kind != SessionEntry.Kind.USER
          && kind != SessionEntry.Kind.CONTEXT
          && kind != SessionEntry.Kind.TOOL_RESULT) {
        entries.set(i, entries.get(i).toBuilder().model(model).tokens(unplaced).build());
        unplaced = null;
      }
    }
    int last = entries.size() - 1;
    if (unplaced != null && last >= 0) {
      entries.set(last, entries.get(last).toBuilder().model(model).tokens(unplaced).build());
    }
    return entries;
  }

  private Entries add(SessionEntry.Builder entry) {
    entries.add(entry.time(time).build());
    return this;
  }
}
