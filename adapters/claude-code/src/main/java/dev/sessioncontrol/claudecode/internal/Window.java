package dev.sessioncontrol.claudecode.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The lines at one end of a transcript. Nearly all of their bytes are of no use to a listing, so a
 * line is told by how it starts, and parsed only if that makes it worth it.
 */
final class Window {
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final byte[] MESSAGE_START = ascii("{\"parentUuid\":");
  private static final byte[] TYPE_FIRST = ascii("{\"type\":\"");
  private static final byte[] RENAME_START = ascii("{\"type\":\"custom-title\"");
  private static final byte[] RENAME_END = ascii("\"sessionId\":\"");
  private static final int RENAME_END_LENGTH = RENAME_END.length + 38;
  private static final byte[] USER = ascii("\"user\"");
  private static final byte[] QUEUED = ascii("\"queued_command\"");
  private static final byte[] TOOL_RESULT = ascii("\"tool_result\"");
  private static final byte[] SIDECHAIN = ascii("\"isSidechain\":");
  private static final byte[] BRANCH = ascii("\"gitBranch\":");
  private static final int LONGEST_NOTE = 4096;
  private static final int LINE_EDGE = 1024;

  private record Line(int start, int end) {}

  private final byte[] bytes;
  private final int length;
  private final List<Line> lines = new ArrayList<>();

  @SuppressWarnings("ByteBufferBackingArray") // FileEnds fills whole arrays, from their start.
  Window(ByteBuffer content) {
    bytes = content.array();
    length = content.limit();
    int start = Bytes.startsWith(bytes, BYTE_ORDER_MARK, 0, length) ? BYTE_ORDER_MARK.length : 0;
    while (start < length) {
      int feed = Bytes.indexOf(bytes, (byte) '\n', start, length);
      int end = feed < 0 ? length : feed;
      add(start, end > start && bytes[end - 1] == '\r' ? end - 1 : end);
      start = end + 1;
    }
  }

  /** Returns what the last note of a kind says. An empty one takes back those before it. */
  Optional<String> last(Note note) {
    byte[] type = ascii(note.type + '"');
    for (int i = lines.size() - 1; i >= 0; i--) {
      String value = mayBe(type, lines.get(i)) ? note.valueIn(parse(lines.get(i))) : null;
      if (value != null) {
        return Optional.of(value).filter(text -> !text.isEmpty());
      }
    }
    return Optional.empty();
  }

  /** Returns the text of the first key of this name, even in a line that the window cuts. */
  Optional<String> firstText(String key) {
    return textAfter(ascii('"' + key + "\":"), 0, length);
  }

  /** Returns the branch of the last message. It is named near one end of the line. */
  Optional<String> lastBranch() {
    Optional<String> branch = Optional.empty();
    for (int i = lines.size() - 1; i >= 0 && branch.isEmpty(); i--) {
      Line line = lines.get(i);
      int nearEnd = Math.max(line.start(), line.end() - LINE_EDGE);
      int nearStart = Math.min(line.start() + LINE_EDGE, nearEnd + BRANCH.length);
      branch =
          textAfter(BRANCH, nearEnd, line.end())
              .or(() -> textAfter(BRANCH, line.start(), Math.min(nearStart, line.end())));
    }
    return branch;
  }

  boolean hasWholeLine() {
    return lines.isEmpty() || lines.get(0).end() < length;
  }

  private Optional<String> textAfter(byte[] marker, int from, int to) {
    int found = Bytes.indexOf(bytes, marker, from, to);
    int start = found + marker.length;
    int quotes = 0;
    for (int at = start; found >= 0 && at < length; at++) {
      if (bytes[at] == '\\') {
        at++;
      } else if (bytes[at] == '"' && ++quotes == 2) {
        return Optional.ofNullable(Json.text(parse(new Line(start, at + 1))));
      }
    }
    return Optional.empty();
  }

  /** Returns the records that may hold a prompt, oldest first. */
  Stream<JsonNode> userRecords() {
    return userRecords(lines);
  }

  Stream<JsonNode> userRecordsAfter(Note note) {
    byte[] type = ascii(note.type + '"');
    int from = lines.size();
    while (from > 0 && !mayBe(type, lines.get(from - 1))) {
      from--;
    }
    return userRecords(lines.subList(from, lines.size()));
  }

  boolean isOfSubagent() {
    if (lines.isEmpty()) {
      return false;
    }
    int end = lines.get(0).end();
    int found = Bytes.indexOf(bytes, SIDECHAIN, 0, end);
    int value = found + SIDECHAIN.length;
    return found >= 0
        && new String(bytes, value, Math.min(5, end - value), US_ASCII).strip().startsWith("true");
  }

  boolean startsLikeJson() {
    return lines.isEmpty() || bytes[lines.get(0).start()] == '{';
  }

  /** The SDK appends a rename straight onto a line that was left half-written. */
  private void add(int start, int end) {
    int rename =
        end - RENAME_END_LENGTH > start
                && Bytes.startsWith(bytes, RENAME_END, end - RENAME_END_LENGTH, end)
            ? Bytes.indexOf(bytes, RENAME_START, Math.max(start + 1, end - LONGEST_NOTE), end)
            : -1;
    if (rename >= 0) {
      lines.add(new Line(start, rename));
      add(rename, end);
    } else if (end > start) {
      lines.add(new Line(start, end));
    }
  }

  /** Only a line that is laid out otherwise than Claude Code does it has to be searched. */
  private boolean mayBe(byte[] type, Line line) {
    if (Bytes.startsWith(bytes, TYPE_FIRST, line.start(), line.end())) {
      return Bytes.startsWith(bytes, type, line.start() + TYPE_FIRST.length, line.end());
    }
    return line.end() - line.start() <= LONGEST_NOTE
        && mayBeWhole(line)
        && !Bytes.startsWith(bytes, MESSAGE_START, line.start(), line.end())
        && holds(line, type);
  }

  /** A line whose start the window has cut off cannot be parsed. */
  private boolean mayBeWhole(Line line) {
    byte first = bytes[line.start()];
    return first == '{' || Character.isWhitespace(first);
  }

  private Stream<JsonNode> userRecords(List<Line> among) {
    return among.stream()
        .filter(line -> bytes[line.start()] == '{' && bytes[line.end() - 1] == '}')
        .filter(line -> (holds(line, USER) || holds(line, QUEUED)) && !holds(line, TOOL_RESULT))
        .map(this::parse);
  }

  private boolean holds(Line line, byte[] marker) {
    return Bytes.indexOf(bytes, marker, line.start(), line.end()) >= 0;
  }

  private JsonNode parse(Line line) {
    return Json.parse(new String(bytes, line.start(), line.end() - line.start(), UTF_8));
  }

  private static byte[] ascii(String text) {
    return text.getBytes(US_ASCII);
  }
}
