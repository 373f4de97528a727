package dev.sessioncontrol.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Reads a conversation's entries once, for work that can take them from the end. */
public final class EntryWalk {
  /** The pages start small and grow, since a search may have enough after a few entries. */
  private static final int FIRST_PAGE = 4;

  private static final int LARGEST_PAGE = 4096;

  private EntryWalk() {}

  /**
   * Hands a visitor the entries of some kinds, and those that stand in for something unreadable,
   * for as long as it returns true. Returns whether it always did.
   *
   * @param deadlines gives the deadline of each step
   */
  public static boolean newestFirst(
      StoredContent content,
      Set<SessionEntry.Kind> kinds,
      Supplier<Deadline> deadlines,
      Predicate<SessionEntry> visitor) {
    try (ConversationReader reader = content.open(deadlines.get())) {
      String position = null;
      int limit = FIRST_PAGE;
      do {
        TranscriptCollector page = TranscriptCollector.ofEntries(position, limit, kinds);
        Deadline deadline = deadlines.get();
        deadline.check("reading a conversation");
        reader.read(page, deadline);
        if (!page.entries().stream().allMatch(visitor)) {
          return false;
        }
        position = page.nextPosition().orElse(null);
        limit = Math.min(LARGEST_PAGE, limit * 4);
      } while (position != null);
      return true;
    }
  }
}
