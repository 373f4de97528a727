package dev.sessioncontrol.hermes.internal;

import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.store.SqlRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says what a row of Hermes's table of messages is.
 *
 * @param row has the short columns, which {@link #columns} names
 * @param isCopy a compression stored it again, so that only a summary in it is new
 */
record HermesMessage(SqlRow row, @Nullable String model, boolean isCopy) {
  /** What the user says in the middle of a turn is put at the end of a tool's result. */
  static final String STEER = "[OUT-OF-BAND USER MESSAGE";

  private static final String STEER_END = "\n[/OUT-OF-BAND USER MESSAGE]";

  private static final RecordKeys KEYS =
      RecordKeys.of("said parts reasoning calls content type text id function name", "arguments");

  static String columns(Schema schema) {
    return """
    role, CAST(timestamp * 1000 AS INTEGER) AS time, %s AS tool, %s AS call_id, %s AS injected\
    """
        .formatted(
            schema.message("tool_name"), schema.message("tool_call_id"), schema.isInjected());
  }

  /**
   * Returns the long columns as one record. One that should be JSON and is not stays a string.
   *
   * @param whole false leaves out what a transcript has no use for
   */
  static SqlRecords records(Schema schema, boolean whole) {
    String json = "iif(json_valid(%s), json(%<s), CAST(%<s AS TEXT))";
    String value =
        "json_object(iif(%s, 'parts', 'said'), iif(%<s, %s, CAST(content AS TEXT))"
            .formatted(Schema.HAS_PARTS, json.formatted(Schema.PARTS));
    if (whole) {
      value +=
          ", 'reasoning', CAST(coalesce(nullif(%s, ''), %s) AS TEXT), 'calls', %s"
              .formatted(
                  schema.message("reasoning"),
                  schema.message("reasoning_content"),
                  json.formatted("nullif(" + schema.message("tool_calls") + ", '')"));
    }
    return new SqlRecords(value + ")", "messages WHERE id = ?", KEYS);
  }

  List<SessionEntry> entries(JsonNode record) {
    JsonNode stored = record.path("parts");
    // A tool's result with pictures may be an object that holds the parts.
    JsonNode parts = stored.has("content") ? stored.path("content") : stored;
    String text = Entries.textOf(stored.isContainerNode() ? parts : record.path("said"));
    String role = row.textOrEmpty("role");
    Optional<Summary> summary = role.equals("tool") ? Optional.empty() : Summary.in(text);

    List<SessionEntry> all = new ArrayList<>();
    summary.ifPresent(found -> all.addAll(start().compaction(found.text()).toList()));
    if (!isCopy) {
      Entries entries = start();
      addText(role, summary.map(Summary::kept).orElse(text), record, entries);
      addAttachments(parts, entries);
      if (stored.isTextual() || record.path("calls").isTextual()) {
        entries.passedOver(
            "a damaged column of the message " + row.number("id") + " of " + row.file());
      }
      all.addAll(entries.madeBy(model, null));
    }
    return all;
  }

  private Entries start() {
    return new Entries(row.time("time"));
  }

  private void addText(String role, String text, JsonNode record, Entries entries) {
    switch (role) {
      case "user" -> {
        if (row.flag("injected")) {
          entries.add(CONTEXT, text);
        } else {
          InjectedText.addPrompt(text, entries);
        }
      }
      case "assistant" -> addAnswer(text, record, entries);
      case "tool", "function" -> addResult(text, entries);
      case "system", "developer" -> entries.add(CONTEXT, text);
      case "session_meta" -> {}
      default -> entries.unknown(role);
    }
  }

  private void addAnswer(String text, JsonNode record, Entries entries) {
    entries.add(REASONING, record.path("reasoning").asText(""));
    if (row.flag("injected")) {
      entries.add(CONTEXT, text);
    } else {
      InjectedText.addAnswer(text, entries);
    }
    for (JsonNode call : record.path("calls")) {
      JsonNode function = call.has("function") ? call.path("function") : call;
      entries.toolCall(
          function.path("name").asText(""), call.path("id").asText(""), function.path("arguments"));
    }
  }

  private void addResult(String text, Entries entries) {
    int steer = text.endsWith(STEER_END) ? text.lastIndexOf("\n\n" + STEER) : -1;
    entries.toolResult(
        row.textOrEmpty("tool"),
        row.textOrEmpty("call_id"),
        steer < 0 ? text : text.substring(0, steer));
    if (steer >= 0) {
      String marked = text.substring(steer + 2, text.length() - STEER_END.length());
      entries.add(USER, marked.substring(marked.indexOf('\n') + 1));
    }
  }

  private static void addAttachments(JsonNode parts, Entries entries) {
    for (JsonNode part : parts) {
      String type = part.path("type").asText("text");
      switch (type) {
        case "text" -> {}
        case "image", "image_url", "input_image" -> entries.attachment("image");
        case "input_audio" -> entries.attachment("audio");
        case "video_url" -> entries.attachment("video");
        case "file", "input_file", "document" -> entries.attachment("file");
        default -> entries.unknown(type);
      }
    }
  }
}
