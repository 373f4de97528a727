package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;

/**
 * The start of a transcript that holds a fork's messages, and no later ones.
 *
 * @param end the offset that it ends at
 * @param isWhole whether no record of the live branch follows
 * @param isCompacted whether it has messages before a compaction, which Claude Code does not load
 * @param isDamaged whether a record is lost, before which Claude Code may load nothing
 */
record Cut(Path file, long end, boolean isWhole, boolean isCompacted, boolean isDamaged) {
  /** Finds where a transcript ends without its last so many messages. */
  static Cut find(Path file, int messagesLeftOut, Deadline deadline) {
    Search search = new Search(messagesLeftOut);
    boolean isDamaged = !Branch.walk(file, search, deadline);
    if (search.toLeaveOut != 0 || !search.isFound) {
      throw Checks.badArgument(
          "Claude Code stores the messages on both sides of this cut as one. Fork up to another.");
    }
    return new Cut(file, search.end, search.isWhole, search.isCompacted, isDamaged);
  }

  void writeTo(OutputStream out, Deadline deadline) throws IOException {
    try (JsonLines lines = JsonLines.open(file);
        InputStream start = lines.bytes(new Line(0, end))) {
      byte[] buffer = new byte[64 * 1024];
      for (int count = start.read(buffer); count >= 0; count = start.read(buffer)) {
        deadline.check("copying the start of a transcript");
        out.write(buffer, 0, count);
      }
    }
  }

  /**
   * Goes back over what is left out, on to the last message that is kept, and on to a compaction.
   */
  private static final class Search implements Branch.Taker {
    private long toLeaveOut;
    private long end;
    private boolean isWhole = true;
    private boolean isFound;
    private boolean isPastBoundary;
    private boolean isCompacted;

    Search(int messagesLeftOut) {
      this.toLeaveOut = messagesLeftOut;
    }

    @Override
    public boolean take(Link link, Line line, StoredRecord record) {
      boolean isBoundary = link.role() == Link.Role.BOUNDARY;
      long messages =
          Messages.entries(link.json(), null).stream()
              .filter(entry -> entry.kind().isMessage())
              .count();
      if (isFound) {
        isPastBoundary |= isBoundary;
        isCompacted = isPastBoundary && messages > 0;
        return !isCompacted;
      }
      // A compaction after the last message would take that with it, and a caveat is its command's.
      boolean isCaveat = link.role() == Link.Role.PROMPT && link.json().path("isMeta").asBoolean();
      if (toLeaveOut > 0 || isBoundary || (isCaveat && end == 0 && !isWhole)) {
        toLeaveOut -= messages;
        end = 0;
        isWhole = false;
        return toLeaveOut >= 0;
      }
      end = Math.max(end, line.end());
      isFound = messages > 0;
      return true;
    }
  }
}
