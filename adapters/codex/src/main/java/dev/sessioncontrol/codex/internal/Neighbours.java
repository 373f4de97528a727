package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up the records around those of one page, which may lie beyond the page. */
final class Neighbours {
  /** A kind of record that is searched for, and a word that each line of that kind has. */
  enum Landmark {
    TURN_CONTEXT("\"turn_context\""),
    REPORT("token_usage"),
    EVENT("\"event_msg\"");

    private final String word;

    Landmark(String word) {
      this.word = word;
    }

    boolean is(RolloutRecord record) {
      return switch (this) {
        case TURN_CONTEXT -> record.type().equals("turn_context");
        case REPORT -> record.isUsage() || record.isCount();
        case EVENT -> !record.event().isEmpty() && !record.event().startsWith("thread_");
      };
    }
  }

  /** The last search for each landmark, kept between pages so that no stretch is searched often. */
  static final class Memory {
    private final Map<Landmark, Search> last = new EnumMap<>(Landmark.class);
  }

  /** The line that was found, if any, and the offset that the search went back from. */
  private record Search(@Nullable Line found, long from) {
    boolean answers(long offset) {
      return offset <= from && (found == null || offset >= found.end());
    }
  }

  private static final int MOST_KEPT = 16;

  private final RecordLog log;
  private final long end;
  private final Memory memory;
  private final TranscriptCollector page;
  private final Deadline deadline;
  private final Map<Line, RolloutRecord> recent = new LinkedHashMap<>();

  Neighbours(RecordLog log, long end, Memory memory, TranscriptCollector page, Deadline deadline) {
    this.log = log;
    this.end = end;
    this.memory = memory;
    this.page = page;
    this.deadline = deadline;
  }

  RolloutRecord remember(Line line, StoredRecord stored) {
    RolloutRecord record = new RolloutRecord(stored.preview());
    recent.put(line, record);
    if (recent.size() > MOST_KEPT) {
      recent.remove(recent.keySet().iterator().next());
    }
    return record;
  }

  /** Returns a line's record, in which long strings may be cut. No line gives one of no type. */
  RolloutRecord at(@Nullable Line line) throws IOException {
    if (line == null) {
      return RolloutRecord.NONE;
    }
    RolloutRecord known = recent.get(line);
    return known != null ? known : remember(line, log.read(line, page));
  }

  @Nullable Line after(Line line) throws IOException {
    deadline.check("reading a transcript");
    return line.end() < end ? log.lines().lineAt(line.end()) : null;
  }

  @Nullable Line before(Line line) throws IOException {
    deadline.check("reading a transcript");
    return log.lines().lineBefore(line.start());
  }

  /** Returns whether a line has some text, which is cheaper to learn than its record. */
  boolean has(@Nullable Line line, String text) throws IOException {
    return line != null && log.lines().contains(line, text);
  }

  /** Returns the nearest landmark before a line. */
  @Nullable Line nearest(Landmark landmark, Line start) throws IOException {
    Search last = memory.last.get(landmark);
    if (last != null && last.answers(start.start())) {
      return last.found();
    }
    Line line = before(start);
    while (line != null && !(has(line, landmark.word) && landmark.is(at(line)))) {
      if (last != null && last.answers(line.start())) {
        line = last.found();
        break;
      }
      line = before(line);
    }
    memory.last.put(landmark, new Search(line, start.start()));
    return line;
  }
}
