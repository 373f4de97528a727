package dev.sessioncontrol.spi;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Filters, orders and limits an adapter's rows, so that a query means the same for every harness.
 * Rows may come in any order, and no more than one page of them is kept. Not thread-safe.
 */
public final class PageCollector {
  private static final int MOST_PROBLEMS = 100;

  private final HarnessId harness;
  private final SessionQuery query;
  private final @Nullable SortKey after;
  private final Predicate<SessionRow> filter;
  private final TreeMap<SortKey, SessionRow> rows = new TreeMap<>();
  private final Map<SessionRef, StoredContent> contents = new HashMap<>();
  private final List<SessionProblem> problems = new ArrayList<>();
  private int unnamedProblems;

  /**
   * Starts an empty page of a harness's rows for a query.
   *
   * @param after the key of the last row of the page before, or {@code null} for the first page
   */
  public PageCollector(HarnessId harness, SessionQuery query, @Nullable SortKey after) {
    this.harness = harness;
    this.query = query;
    this.after = after;
    this.filter = new RowFilter(query);
  }

  /**
   * Keeps the row if it belongs on the page so far, and returns whether it does. It replaces one
   * with the same key.
   */
  public boolean offer(SessionRow row) {
    SortKey key = SortKey.of(row);
    if (!wants(key) || !filter.test(row)) {
      return false;
    }
    rows.put(key, row);
    if (rows.size() > query.limit()) {
      contents.remove(rows.pollLastEntry().getKey().ref());
    }
    return true;
  }

  /**
   * Does the same, and keeps the row's content with it.
   *
   * @since 0.2.0
   */
  public boolean offer(SessionRow row, StoredContent content) {
    boolean kept = offer(row);
    if (kept) {
      contents.put(row.ref(), content);
    }
    return kept;
  }

  /**
   * Returns the content that a row of the page was offered with.
   *
   * @since 0.2.0
   */
  public Optional<StoredContent> contentOf(SessionRef ref) {
    return Optional.ofNullable(contents.get(ref));
  }

  /** Returns whether a row with this key could still get on the page, and so is worth reading. */
  public boolean wants(SortKey key) {
    return (after == null || key.compareTo(after) > 0)
        && query.updatedBefore().map(key.updatedAt()::isBefore).orElse(true)
        && !isTooOld(key.updatedAt())
        && !(isFull() && key.compareTo(rows.lastKey()) > 0);
  }

  /** Returns whether the page has all its rows. A store that reads in order can stop then. */
  public boolean isFull() {
    return rows.size() >= query.limit();
  }

  /** Returns whether the page has all its rows once it has those that are newer than a time. */
  public boolean isFullAfter(Instant time) {
    return isTooOld(time) || (isFull() && rows.lastKey().updatedAt().isAfter(time));
  }

  private boolean isTooOld(Instant time) {
    return query.updatedAfter().filter(limit -> !time.isAfter(limit)).isPresent();
  }

  /** Returns the time that no wanted row is newer than, for a store that can seek by time. */
  public Optional<Instant> newestWanted() {
    return Stream.concat(
            Stream.ofNullable(after).map(SortKey::updatedAt), query.updatedBefore().stream())
        .min(Comparator.naturalOrder());
  }

  /** Reports a part of the store that could not be read. Past 100, they are only counted. */
  public void problem(String message) {
    if (problems.size() < MOST_PROBLEMS) {
      problems.add(SessionProblem.of(harness, message));
    } else {
      unnamedProblems++;
    }
  }

  /** Returns the rows that were kept, newest first, with the problems that were reported. */
  public SessionPage toPage() {
    List<SessionProblem> all = new ArrayList<>(problems);
    if (unnamedProblems > 0) {
      all.add(SessionProblem.of(harness, unnamedProblems + " more problems are not shown."));
    }
    return SessionPage.builder().sessions(rows.values()).problems(all).build();
  }
}
