package dev.sessioncontrol.hermes.internal;

import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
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
  private static final String STEER = "[OUT-OF-BAND USER MESSAGE";

  /** The condition for the rows that can hold what the user or the model said. */
  static final String MAY_BE_SPOKEN = "(role <> 'tool' OR instr(content, '%s'))".formatted(STEER);

  private static final String STEER_END = "\n[/OUT-OF-BAND USER MESSAGE]";

  /** Such a text is left out of the record. SQLite would escape all of it anew for each slice. */
  private static final String IS_LONG_TEXT =
      "CASE WHEN octet_length(content) > %s THEN NOT instr(CAST(content AS BLOB), x'00') END"
          .formatted(StoredRecord.SHORT);

  private static final RecordKeys KEYS =
      RecordKeys.of("said parts reasoning calls content type text id function name", "arguments");

  static String columns(Schema schema) {
    return """
    role, CAST(timestamp * 1000 AS INTEGER) AS time, %s AS tool, %s AS call_id, %s AS injected,
        iif(%s, octet_length(content), 0) AS long_text\
    """
        .formatted(
            schema.message("tool_name"),
            schema.message("tool_call_id"),
            schema.isInjected(),
            IS_LONG_TEXT);
  }

  /**
   * Returns the long columns as one record. One that should be JSON and is not stays a string.
   *
   * @param whole false leaves out what a transcript has no use for
   */
  static SqlRecords records(Schema schema, boolean whole) {
    String json = "iif(json_valid(%s), json(%<s), CAST(%<s AS TEXT))";
    String value =
        "json_object(iif(%s, 'parts', 'said'), iif(%<s, %s, iif(%s, '', CAST(content AS TEXT)))"
            .formatted(Schema.HAS_PARTS, json.formatted(Schema.PARTS), IS_LONG_TEXT);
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

  /** Offers the row to a page, and returns whether more are wanted. */
  boolean offer(Sqlite database, SqlRecords records, TranscriptCollector page) {
    long id = row.number("id");
    StoredRecord.Parser columns = records.parser(database, row, List.of(id));
    StoredRecord.Parser whole =
        (keys, longest) -> {
          JsonNode record = columns.parse(keys, longest);
          return row.flag("long_text") && record instanceof ObjectNode object
              ? object.put("said", longText(database, longest, page))
              : record;
        };
    try {
      StoredRecord record =
          new StoredRecord(whole, SqlRecords.size(row) + row.number("long_text"), KEYS, page);
      if (record.preview().isMissingNode()) {
        page.passOver(SqlRecords.damaged(database, List.of(id)));
        return true;
      }
      return record.offer(this::entries, Long.toString(id));
    } catch (IOException e) {
      throw StoreErrors.unreadable(database.file(), e);
    }
  }

  /** Of a result, a page that wants none gets only the end, where the user's words are. */
  private String longText(Sqlite database, int longest, TranscriptCollector page) {
    return row.textOrEmpty("role").equals("tool") && !page.wants(SessionEntry.Kind.TOOL_RESULT)
        ? startOf(
            "substr(CAST(content AS TEXT), -%s)".formatted(StoredRecord.SHORT),
            database,
            StoredRecord.SHORT)
        : startOf("CAST(content AS TEXT)", database, longest);
  }

  private String startOf(String value, Sqlite database, int longest) {
    String sql =
        "SELECT substr(%s, 1, ?) AS start, length(%<s) AS length FROM messages WHERE id = ?"
            .formatted(value);
    SqlRow text = database.query(sql, longest, row.number("id")).get(0);
    return ShortStrings.marked(text.textOrEmpty("start"), text.number("length") - longest);
  }

  private List<SessionEntry> entries(JsonNode record) {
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
