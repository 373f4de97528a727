package dev.sessioncontrol.goose.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.text.Normalizer;
import java.time.Instant;
import java.util.List;

/**
 * A session in the format of {@code goose session export --format json}, which its import takes.
 *
 * @param row the columns of its row in goose's table of sessions
 * @param messages writes the array of its messages
 */
record ImportFile(ObjectNode row, PartCollector.Content messages) {
  /**
   * Our key in {@code extension_data}, where goose keeps what it does not know. An import gives a
   * new id, so these marks are all that says which session a copy came from.
   */
  private static final String MARKS = "session-control.v0";

  static List<String> marksIn(JsonNode extensionData) {
    return extensionData.path(MARKS).valueStream().map(JsonNode::asText).toList();
  }

  /** Returns the marks of the copy that this is a copy of, if it is one. */
  List<String> marks() {
    return marksIn(json("extension_data"));
  }

  void writeTo(OutputStream out, List<String> marks) throws IOException {
    String header = Json.write(header(marks));
    out.write((header.substring(0, header.length() - 1) + ",\"conversation\":").getBytes(UTF_8));
    messages.writeTo(out);
    out.write('}');
  }

  /** goose requires an id, the times and a count, and then sets its own. */
  private ObjectNode header(List<String> marks) {
    String name = row.path("name").asText("");
    ObjectNode header =
        Json.object()
            .put("id", "")
            .put("created_at", Instant.EPOCH.toString())
            .put("updated_at", Instant.EPOCH.toString())
            .put("message_count", 0)
            .put("name", name.isEmpty() ? row.path("description").asText("") : name)
            .put("user_set_name", row.path("user_set_name").asBoolean())
            .put("working_dir", row.path("working_dir").asText(""));
    for (String column : List.of("goose_mode", "schedule_id", "accumulated_cost")) {
      if (row.has(column)) {
        header.set(column, row.get(column));
      }
    }
    header.set("usage", usage(""));
    header.set("accumulated_usage", usage("accumulated_"));
    for (String field : List.of("recipe", "user_recipe_values")) {
      if (json(field + "_json") instanceof ObjectNode value) {
        header.set(field, value);
      }
    }
    ObjectNode extensionData =
        json("extension_data") instanceof ObjectNode stored ? stored : Json.object();
    marks.forEach(extensionData.putArray(MARKS)::add);
    return header.set("extension_data", extensionData);
  }

  private ObjectNode usage(String prefix) {
    ObjectNode usage = Json.object();
    for (String kind : List.of("input", "output", "total")) {
      usage.set(kind + "_tokens", row.get(prefix + kind + "_tokens"));
    }
    for (String kind : List.of("cache_read", "cache_write")) {
      usage.set(kind + "_input_tokens", row.get(prefix + kind + "_tokens"));
    }
    return usage;
  }

  private JsonNode json(String column) {
    return Json.parse(row.path(column).asText(""));
  }

  /** Returns whether the import would alter a text: it composes letters, and drops Unicode tags. */
  static boolean wouldAlter(String text) {
    return !Normalizer.isNormalized(text, Normalizer.Form.NFC)
        || text.codePoints().anyMatch(point -> point >= 0xE0000 && point <= 0xE007F);
  }
}
