package dev.sessioncontrol.support.internal.conversation;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records of a log by their ids. Not thread-safe.
 *
 * <p>A record is mostly near, so it is searched for. But one that is missing costs a search of the
 * whole file, so after a few of those an index is made, of eight bytes a record.
 */
public final class RecordIds {
  private static final int OFFSET_BITS = 40;
  private static final long OFFSET_MASK = (1L << OFFSET_BITS) - 1;
  private static final int SEARCHES_WORTH_AN_INDEX = 4;

  private final JsonLines lines;
  private final String idKey;
  private long searched;

  /** For each record a hash of its id and then its offset, in order. */
  private long @Nullable [] index;

  public RecordIds(JsonLines lines, String idKey) {
    this.lines = lines;
    this.idKey = idKey;
  }

  /** Returns the last record with an id that lies before an offset, if there is one. */
  public @Nullable Line before(String id, long end, Deadline deadline) throws IOException {
    if (index == null && searched > SEARCHES_WORTH_AN_INDEX * lines.size()) {
      index = makeIndex(deadline);
    }
    return index == null ? search(id, end, deadline) : lookUp(index, id, end);
  }

  private @Nullable Line search(String id, long end, Deadline deadline) throws IOException {
    for (Line line = lines.lineBefore(end); line != null; line = lines.lineBefore(line.start())) {
      deadline.check("reading a transcript");
      searched += line.length();
      if (lines.contains(line, id) && idOf(line).equals(id)) {
        return line;
      }
    }
    return null;
  }

  private @Nullable Line lookUp(long[] sorted, String id, long end) throws IOException {
    int found = Arrays.binarySearch(sorted, hash(id) | end);
    for (int i = (found < 0 ? -found - 1 : found) - 1; i >= 0 && sorted[i] >= hash(id); i--) {
      Line line = lines.lineAt(sorted[i] & OFFSET_MASK);
      if (line != null && idOf(line).equals(id)) {
        return line;
      }
    }
    return null;
  }

  private long[] makeIndex(Deadline deadline) throws IOException {
    LongStream.Builder entries = LongStream.builder();
    for (Line line = lines.lineAt(0); line != null; line = lines.lineAt(line.end())) {
      deadline.check("reading a transcript");
      String id = idOf(line);
      if (!id.isEmpty()) {
        entries.add(hash(id) | line.start());
      }
    }
    long[] sorted = entries.build().toArray();
    Arrays.sort(sorted);
    return sorted;
  }

  private String idOf(Line line) throws IOException {
    return lines.parse(line, Set.of(idKey)).path(idKey).asText("");
  }

  private static long hash(String id) {
    return (long) id.hashCode() << OFFSET_BITS;
  }
}
