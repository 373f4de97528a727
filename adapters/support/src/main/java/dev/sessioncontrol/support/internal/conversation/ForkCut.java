package dev.sessioncontrol.support.internal.conversation;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.util.List;
import java.util.Optional;

/**
 * Where a fork ends in the store, for an adapter that copies records itself. It is found by the
 * adapter's own reading, so that both agree on what a message is.
 *
 * @param position that of the last record with entries before the first prompt that is left out
 * @param dropsCompaction whether a compaction follows it, which has put away what the fork needs
 */
public record ForkCut(String position, boolean dropsCompaction) {
  private static final int LONGEST_PAGE = 1000;

  /** Returns the cut, which must be between two turns, or nothing for a whole fork. */
  public static Optional<ForkCut> find(
      ForkSource source, ConversationReader reader, Deadline deadline) {
    source.requireWholeTurns();
    Optional<ForkCut> cut = Optional.empty();
    for (int left = source.messagesLeftOut(); left > 0; ) {
      TranscriptCollector page =
          TranscriptCollector.ofEntries(
              cut.map(ForkCut::position).orElse(null), Math.min(left, LONGEST_PAGE));
      reader.read(page, deadline);
      List<SessionEntry.Kind> kinds = page.entries().stream().map(SessionEntry::kind).toList();
      left -= (int) kinds.stream().filter(SessionEntry.Kind::isMessage).count();
      Checks.require(
          left >= 0 && page.nextPosition().isPresent(),
          "Message %d is stored as one with the next, so a fork cannot end between them."
              .formatted(source.messagesKept()));
      boolean dropsCompaction =
          kinds.contains(SessionEntry.Kind.COMPACTION)
              || cut.filter(ForkCut::dropsCompaction).isPresent();
      cut = Optional.of(new ForkCut(page.nextPosition().orElseThrow(), dropsCompaction));
    }
    return cut;
  }
}
