package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import org.jspecify.annotations.Nullable;

/**
 * One page that a store is asked to fill.
 *
 * @param after the key that the page starts after; null for the first page
 */
public record PageRequest(
    SessionQuery query, @Nullable SortKey after, PageCollector page, Deadline deadline) {
  /** Names something unreadable among the page's problems. */
  public void report(SessionControlException unreadable) {
    page.problem(unreadable.getMessage());
  }
}
