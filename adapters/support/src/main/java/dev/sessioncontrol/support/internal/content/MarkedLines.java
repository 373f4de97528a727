package dev.sessioncontrol.support.internal.content;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads those JSON lines of a file that hold a marker, and passes over the others unparsed.
 * Immutable.
 */
public final class MarkedLines {
  private final Needle markers;
  private final Json.KeyFilter keys;

  /**
   * Takes what to read.
   *
   * @param markers pieces of ASCII, each of which is faster to find the longer it is. A line that
   *     only resembles one may be read too
   * @param keys those that are kept of a record, at any depth, with spaces between them
   */
  public MarkedLines(List<String> markers, String keys) {
    this(markers, RecordKeys.of(keys, "").named()::contains);
  }

  /** Takes a filter in place of the keys, for records that have keys of their own choosing. */
  public MarkedLines(List<String> markers, Json.KeyFilter keys) {
    this.markers = new Needle(markers.stream().map(Text::fold).toList());
    this.keys = keys;
  }

  /**
   * Hands each marked record to a visitor, oldest first. A marked line that is no record is a
   * problem.
   */
  public void read(Path file, UsageCollector usage, Scan scan, Consumer<JsonNode> visitor) {
    try (JsonLines lines = JsonLines.open(file)) {
      read(lines, file, usage, scan, visitor);
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /**
   * Does the same for a file that is open, or for its unpacked copy. The visitor must not use the
   * scan to read another.
   */
  public void read(
      JsonLines lines, Path file, UsageCollector usage, Scan scan, Consumer<JsonNode> visitor)
      throws IOException {
    Blocks block = Blocks.of(lines.fromStart()::read, scan);
    long done = 0;
    boolean hasRecord = false;
    while (block.next()) {
      while (done < block.offset() + block.end()) {
        int at = markers.find(block.bytes, (int) Math.max(0, done - block.offset()), block.end());
        if (at < 0) {
          break;
        }
        int start = block.lineStart(at);
        int end = block.lineEnd(at);
        boolean inBlock = start >= 0 && end >= 0;
        JsonLines.Line line =
            inBlock
                ? new JsonLines.Line(block.offset() + start, block.offset() + end)
                : lines.lineAround(block.offset() + at);
        JsonNode record = inBlock ? parse(block.bytes, start, end) : lines.parse(line, keys);
        if (record.isObject()) {
          hasRecord = true;
          visitor.accept(record);
        } else if (!lines.isBlankOrUnfinished(line)) {
          usage.problem("Passed over " + RecordLog.damaged(line, file) + ".");
        }
        done = line.end();
      }
    }
    if (!hasRecord) {
      lines.checkHoldsRecords();
    }
  }

  private JsonNode parse(ByteBuffer bytes, int start, int end) {
    byte[] line = new byte[end - start];
    bytes.get(start, line);
    return Json.parse(line, keys);
  }
}
