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
import java.util.TreeMap;

/** Merges the pages of several harnesses into one. */
final class MergedListing {
  private final Harnesses harnesses;
  private final FanOut fanOut;

  MergedListing(Harnesses harnesses, FanOut fanOut) {
    this.harnesses = harnesses;
    this.fanOut = fanOut;
  }

  SessionPage list(SessionQuery query, Deadline deadline) {
    List<Harnesses.Opened> asked = harnesses.askedBy(query);
    Map<HarnessId, SortKey> lastKeys = ListCursor.decode(query);
    // One row beyond the limit tells whether there is a next page.
    int limit = Math.min(query.limit(), Integer.MAX_VALUE - 1);
    SessionQuery oneMore = query.toBuilder().limit(limit + 1).cursor(null).build();

    List<SessionPage> pages =
        fanOut.ask(
            asked,
            deadline,
            opened -> opened.harness().list(oneMore, lastKeys.get(opened.id()), deadline),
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
    Map<HarnessId, SortKey> nextKeys = new TreeMap<>(lastKeys);
    shown.forEach(row -> nextKeys.put(row.ref().harness(), SortKey.of(row)));
    return SessionPage.builder()
        .sessions(shown)
        .nextCursor(merged.size() > limit ? ListCursor.encode(query, nextKeys) : null)
        .problems(pages.stream().flatMap(page -> page.problems().stream()).toList())
        .build();
  }
}
