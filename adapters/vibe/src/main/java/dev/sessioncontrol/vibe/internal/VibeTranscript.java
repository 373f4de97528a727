package dev.sessioncontrol.vibe.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Pages through a session's history. A position is an item's number, and a hash of its id. */
final class VibeTranscript implements ConversationReader {
  private final List<Outline.Item> items;

  /** Vibe soon removes a journal and a last chunk that it has replaced, so these are kept open. */
  private final Map<Path, RecordLog> held = new HashMap<>();

  VibeTranscript(Generation generation, Deadline deadline) {
    items = Projection.history(generation, deadline);
    try {
      for (int at = items.size() - 1; at >= 0 && held.size() < 2; at--) {
        if (items.get(at).range() != null) {
          held.computeIfAbsent(
              items.get(at).file(), file -> RecordLog.open(file, HistoryItems.KEYS));
        }
      }
    } catch (SessionControlException e) {
      close();
      throw e;
    }
  }

  @Override
  public void read(TranscriptCollector page, Deadline deadline) {
    int at = page.position().map(this::numberAt).orElse(items.size() - 1);
    while (at >= 0 && offer(at, page)) {
      deadline.check("reading a transcript");
      at--;
    }
  }

  private boolean offer(int at, TranscriptCollector page) {
    Outline.Item item = items.get(at);
    JsonLines.Line range = item.range();
    if (range == null) {
      page.passOver(item.id());
      return true;
    }
    JsonLines.Reading<Boolean> offering =
        lines ->
            new StoredRecord(() -> lines.bytes(range), range.length(), HistoryItems.KEYS, page)
                .offer(HistoryItems::entries, position(at));
    RecordLog open = held.get(item.file());
    try {
      return open == null ? JsonLines.read(item.file(), offering) : offering.of(open.lines());
    } catch (IOException e) {
      throw StoreErrors.unreadable(item.file(), e);
    }
  }

  private String position(int at) {
    return at + ":" + items.get(at).id().hashCode();
  }

  private int numberAt(String position) {
    String number = position.split(":", -1)[0];
    int at = number.matches("\\d{1,9}") ? Integer.parseInt(number) : items.size();
    if (at >= items.size() || !position(at).equals(position)) {
      throw TranscriptCollector.stalePosition();
    }
    return at;
  }

  @Override
  public void close() {
    held.values().forEach(RecordLog::close);
  }
}
