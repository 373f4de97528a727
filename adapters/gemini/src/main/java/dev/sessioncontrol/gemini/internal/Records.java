package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The records of a conversation's file. A {@code .jsonl} file is a header, then messages and
 * changes, one a line. An older {@code .json} file is one record that holds all of its messages.
 */
record Records(JsonLines lines, boolean legacy) {
  /** How far from its end a file is searched for a change to its header. */
  private static final long TAIL = 16 * 1024 * 1024;

  private static final int LEAD = 16;

  Records(Path path, JsonLines lines) {
    this(lines, ChatFile.isLegacy(path));
  }

  long size() {
    return lines.size();
  }

  @Nullable Line at(long start) throws IOException {
    return legacy ? (start < size() ? new Line(0, size()) : null) : lines.lineAt(start);
  }

  @Nullable Line before(long end) throws IOException {
    return legacy ? (end > 0 ? new Line(0, size()) : null) : lines.lineBefore(end);
  }

  JsonNode header(Set<String> keys) throws IOException {
    Line first = at(0);
    return first == null ? MissingNode.getInstance() : lines.parse(first, keys);
  }

  /** Returns the last value that was set for a key of the header. */
  JsonNode latest(String key, JsonNode header) throws IOException {
    for (Line line = before(size());
        line != null && line.start() > 0 && size() - line.end() < TAIL;
        line = before(line.start())) {
      if (isUpdate(line) && lines.contains(line, key)) {
        JsonNode value = lines.parse(line, Set.of("$set", key)).path("$set").path(key);
        if (value.isTextual()) {
          return value;
        }
      }
    }
    return header.path(key);
  }

  /** Returns the messages of a record that holds a whole list of them, in place of any earlier. */
  Optional<JsonArray> listIn(Line record) throws IOException {
    if (!legacy
        && !((record.start() == 0 || isUpdate(record)) && lines.contains(record, "\"messages\""))) {
      return Optional.empty();
    }
    // A line that is half written replaces nothing.
    return legacy || lines.parse(record, Set.of()).isObject()
        ? JsonArray.find(lines, record, "messages")
        : Optional.empty();
  }

  /** Reads a message from its last version and the patches since. */
  JsonNode patched(List<Line> places, Json.KeyFilter keys, int longestString) throws IOException {
    JsonNode message = null;
    for (Line place : places) {
      JsonNode read = ShortStrings.parse(lines.bytes(place), place.length(), keys, longestString);
      message = message == null ? read : Messages.patched(message, read);
    }
    return Objects.requireNonNull(message);
  }

  private boolean isUpdate(Line line) throws IOException {
    return lines.contains(
        new Line(line.start(), Math.min(line.end(), line.start() + LEAD)), "\"$set\"");
  }
}
