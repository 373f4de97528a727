package dev.sessioncontrol.codex.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.PackedLogs;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The part of one rollout that belongs to a thread's history. It is opened when first read. */
final class OpenRollout implements AutoCloseable {
  /** Looks for a record, and is told how many messages each one holds. */
  interface Search {
    boolean endsAt(RolloutRecord record, int messages);
  }

  /** Takes each record that belongs to the history, and returns whether to go on. */
  private interface Visitor {
    boolean visit(RecordSetting setting, StoredRecord stored) throws IOException;
  }

  final Rollout rollout;
  final RolloutHead head;

  private final RolloutHead.@Nullable Base cut;
  private final Neighbours.Memory memory = new Neighbours.Memory();
  private final PackedLogs packed;
  private @Nullable Deadline ofThisWalk;
  private @Nullable RecordLog log;
  private long end = -1;

  /** Takes the rollout up to where a later one left it, or else whole. */
  OpenRollout(Rollout rollout, RolloutHead.@Nullable Base cut, PackedLogs packed) {
    this.rollout = rollout;
    this.packed = packed;
    this.head = RolloutHead.readMeta(rollout).orElse(RolloutHead.UNKNOWN);
    this.cut = cut;
  }

  /** Returns what the positions in this rollout start with. An offset follows. */
  String prefix() {
    return rollout.name().historyId() + ":";
  }

  /** Offers the records from an offset on, and returns whether more are wanted. */
  boolean read(Optional<String> offset, TranscriptCollector page, Deadline deadline) {
    return walk(
        offset,
        page,
        deadline,
        (setting, stored) ->
            stored.offer(setting.meaning(page), prefix() + RecordLog.position(setting.line())));
  }

  /** Shows a search the records, newest first, and returns the one at which it ends. */
  Optional<RolloutRecord> findNewest(Search search, Deadline deadline) {
    TranscriptCollector messagesOnly = new TranscriptCollector(null, 1);
    List<RolloutRecord> found = new ArrayList<>();
    walk(
        Optional.empty(),
        messagesOnly,
        deadline,
        (setting, stored) -> {
          long messages =
              setting.meaning(messagesOnly).of(stored.preview()).stream()
                  .filter(entry -> entry.kind().isMessage() && !entry.text().isBlank())
                  .count();
          if (search.endsAt(setting.record(), (int) messages)) {
            found.add(setting.record());
          }
          return found.isEmpty();
        });
    return found.stream().findFirst();
  }

  private boolean walk(
      Optional<String> offset, TranscriptCollector page, Deadline deadline, Visitor visitor) {
    ofThisWalk = deadline;
    try {
      if (log == null) {
        JsonLines lines = rollout.lines(packed, () -> requireNonNull(ofThisWalk));
        log = new RecordLog(rollout.path(), lines, RolloutRecord.KEYS);
      }
      if (end < 0) {
        end = findEnd(log.lines(), deadline);
      }
      long from = offset.isEmpty() ? end : log.end(offset);
      if (from > end) {
        throw TranscriptCollector.stalePosition();
      }
      Neighbours neighbours = new Neighbours(log, end, memory, page, deadline);
      UndoneTurns undone = new UndoneTurns();
      return log.backwards(
          from,
          page,
          deadline,
          (line, stored) -> {
            RolloutRecord record = neighbours.remember(line, stored);
            return undone.covers(record)
                || (record.ordinal() >= 0 && record.ordinal() < head.firstOwnOrdinal())
                || visitor.visit(new RecordSetting(neighbours, line, record), stored);
          });
    } catch (IOException e) {
      throw StoreErrors.unreadable(rollout.path(), e);
    }
  }

  /** The offset is only a shortcut: it is wrong once the file's line ends have been changed. */
  private long findEnd(JsonLines lines, Deadline deadline) throws IOException {
    if (lines.size() == 0) {
      throw new IOException("it is empty");
    }
    if (cut == null) {
      return lines.size();
    }
    long found = lines.isLineEnd(cut.endOffset()) ? cut.endOffset() : lines.size();
    for (Line line = lines.lineBefore(found); line != null; line = lines.lineBefore(line.start())) {
      deadline.check("reading a transcript");
      RolloutRecord record = new RolloutRecord(lines.parse(line, Set.of("ordinal")));
      if (record.ordinal() >= cut.endOrdinal()) {
        found = line.start();
      } else if (record.json().isObject()) {
        break;
      }
    }
    return found;
  }

  @Override
  public void close() {
    if (log != null) {
      log.close();
    }
  }
}
