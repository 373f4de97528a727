package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.SortKey;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Merges the pages of several harnesses into one. */
record MergedListing(Harnesses harnesses, FanOut fanOut) {

  SessionPage list(SessionQuery query, Deadline deadline) {
    List<Harnesses.Opened> asked = harnesses.askedBy(query);
    ListCursor cursor = ListCursor.decode(query);
    // One row beyond the limit tells whether there is a next page.
    int limit = Math.min(query.limit(), Integer.MAX_VALUE - 1);
    SessionQuery oneMore = query.toBuilder().limit(limit + 1).cursor(null).build();

    List<SessionPage> pages =
        fanOut.ask(
            asked,
            deadline,
            opened -> opened.harness().list(oneMore, cursor.lastKeys().get(opened.id()), deadline),
            (harness, error) ->
                SessionPage.builder()
                    .problems(
                        List.of(SessionProblem.failed(harness, error.reason(), error.getMessage())))
                    .build());

    List<SessionRow> merged =
        pages.stream()
            .flatMap(page -> page.sessions().stream())
            .sorted(Comparator.comparing(SortKey::of))
            .toList();
    List<SessionRow> shown = merged.subList(0, Math.min(limit, merged.size()));
    List<SessionProblem> problems =
        pages.stream().flatMap(page -> page.problems().stream()).toList();
    return SessionPage.builder()
        .sessions(shown)
        .nextCursor(
            next(cursor, shown, merged.subList(shown.size(), merged.size()), problems)
                .map(next -> next.encode(query))
                .orElse(null))
        .problems(problems)
        .build();
  }

  /**
   * A harness that has more rows and has just failed keeps the listing going when no other does. It
   * gets one such page, so that a loop over the pages ends even if it stays broken.
   */
  private static Optional<ListCursor> next(
      ListCursor cursor,
      List<SessionRow> shown,
      List<SessionRow> beyond,
      List<SessionProblem> problems) {
    Set<HarnessId> unfinished = new TreeSet<>();
    problems.stream()
        .filter(problem -> problem.failure().isPresent())
        .map(SessionProblem::harness)
        .filter(cursor.unfinished()::contains)
        .forEach(unfinished::add);
    if (beyond.isEmpty() && unfinished.isEmpty()) {
      return Optional.empty();
    }
    Map<HarnessId, SortKey> lastKeys = new TreeMap<>(cursor.lastKeys());
    shown.forEach(row -> lastKeys.put(row.ref().harness(), SortKey.of(row)));
    if (beyond.isEmpty()) {
      return Optional.of(new ListCursor(lastKeys, Set.of()));
    }
    for (SessionRow row : beyond) {
      unfinished.add(row.ref().harness());
      lastKeys.computeIfAbsent(row.ref().harness(), harness -> justBefore(row));
    }
    return Optional.of(new ListCursor(lastKeys, unfinished));
  }

  /**
   * Returns the place of a harness whose rows have yet to be reached. With none, it would be asked
   * for a first page each time, and so look at its whole store again.
   */
  private static SortKey justBefore(SessionRow newest) {
    return SortKey.of(newest.updatedAt().plusNanos(1), newest.ref());
  }
}
