package dev.sessioncontrol.support.internal.conversation;

import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A conversation's file of JSON lines, open for reading backwards. Its positions are offsets. */
public record RecordLog(Path file, JsonLines lines, RecordKeys keys) implements AutoCloseable {
  /** Takes the next older record, and returns whether more are wanted. */
  public interface Visitor {
    boolean visit(Line line, StoredRecord record) throws IOException;
  }

  /** Fills a page from the log. */
  public interface Walk {
    void read(RecordLog log, TranscriptCollector page, Deadline deadline) throws IOException;
  }

  public static RecordLog open(Path file, RecordKeys keys) {
    try {
      return new RecordLog(file, JsonLines.open(file), keys);
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** Returns a reader that owns this log. */
  public ConversationReader reader(Walk walk) {
    return new ConversationReader() {
      @Override
      public void read(TranscriptCollector page, Deadline deadline) {
        try {
          walk.read(RecordLog.this, page, deadline);
        } catch (IOException e) {
          throw StoreErrors.unreadable(file, e);
        }
      }

      @Override
      public void close() {
        RecordLog.this.close();
      }
    };
  }

  /** Returns where a page ends: at its position, or else at the end of the file. */
  public long end(Optional<String> position) throws IOException {
    if (position.isEmpty()) {
      return lines.size();
    }
    if (!position.get().matches("\\d{1,18}") || !lines.isLineEnd(Long.parseLong(position.get()))) {
      throw TranscriptCollector.stalePosition();
    }
    return Long.parseLong(position.get());
  }

  /** Returns the position from which a page starts with a line. */
  public static String position(Line line) {
    return Long.toString(line.end());
  }

  /**
   * Visits the records before an offset, newest first, and returns whether more are wanted. The
   * page is told of each line that is no record.
   */
  public boolean backwards(long end, TranscriptCollector page, Deadline deadline, Visitor visitor)
      throws IOException {
    boolean damaged = false;
    for (Line line = lines.lineBefore(end); line != null; line = lines.lineBefore(line.start())) {
      deadline.check("reading a transcript");
      StoredRecord record = read(line, page);
      if (!record.preview().isObject()) {
        damaged |= passOver(line, page);
      } else if (!visitor.visit(line, record)) {
        return false;
      }
    }
    if (damaged) {
      lines.checkHoldsRecords();
    }
    return true;
  }

  public StoredRecord read(Line line, TranscriptCollector page) throws IOException {
    return new StoredRecord(() -> lines.bytes(line), line.length(), keys, page);
  }

  /** Tells the page of a line that is no record, and returns whether it is damage. */
  public boolean passOver(Line line, TranscriptCollector page) throws IOException {
    if (lines.isBlankOrUnfinished(line)) {
      return false;
    }
    page.passOver(damaged(line, file));
    return true;
  }

  /** Returns the words for a line that is no record, which complete "Passed over". */
  public static String damaged(Line line, Path file) {
    return "a line that is not a JSON record, at byte " + line.start() + " of " + file;
  }

  @Override
  public void close() {
    try {
      lines.close();
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }
}
