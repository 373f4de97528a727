package dev.sessioncontrol.acp.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.util.List;

/** Pages through the entries of a replay, which are oldest first. */
record ReplayReader(List<SessionEntry> entries) implements ConversationReader {
  @Override
  public void read(TranscriptCollector page, Deadline deadline) {
    int index = page.position().map(this::indexOf).orElse(entries.size() - 1);
    while (index >= 0 && page.offer(List.of(entries.get(index)), positionOf(index))) {
      index--;
    }
  }

  /** A later page comes from another replay, so a position also says what stood there. */
  private String positionOf(int index) {
    return index + ":" + entries.get(index).text().hashCode();
  }

  private int indexOf(String position) {
    if (position.matches("\\d{1,9}:.*")) {
      int index = Integer.parseInt(position, 0, position.indexOf(':'), 10);
      if (index < entries.size() && positionOf(index).equals(position)) {
        return index;
      }
    }
    throw TranscriptCollector.stalePosition();
  }
}
