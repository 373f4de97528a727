package dev.sessioncontrol.host.internal.watch;

import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.SortKey;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One harness's first page, as its last listing and the look-ups since have left it. */
final class FirstPage {
  private final int limit;
  private final Map<SessionRef, Optional<SessionRow>> newerThanListing = new HashMap<>();
  private List<SessionRow> rows = List.of();
  private List<SessionProblem> problems = List.of();

  FirstPage(int limit) {
    this.limit = limit;
  }

  static List<SessionRow> newest(Stream<SessionRow> rows, int limit) {
    return rows.sorted(Comparator.comparing(SortKey::of)).limit(limit).toList();
  }

  SessionPage toPage() {
    return SessionPage.builder().sessions(rows).problems(problems).build();
  }

  List<SessionRow> rows() {
    return rows;
  }

  List<SessionProblem> problems() {
    return problems;
  }

  /**
   * Takes a listing, but for the rows that were looked up while it ran, and returns as {@link
   * #amend}.
   */
  boolean replace(SessionPage listed) {
    rows = listed.sessions();
    problems = listed.problems();
    boolean isWhole = amend(newerThanListing, false);
    newerThanListing.clear();
    return isWhole;
  }

  /** Keeps the rows of a harness that cannot be listed. */
  void fail(SessionProblem problem) {
    problems = List.of(problem);
  }

  /** Forgets what was looked up, since a listing that begins now sees it too. */
  void expectListing() {
    newerThanListing.clear();
  }

  /**
   * Takes rows that were looked up, where nothing stands for one that does not belong. Returns
   * false if that has made room for a row that only a listing can find.
   *
   * @param outlastsListing whether a listing that began earlier is still under way
   */
  boolean amend(Map<SessionRef, Optional<SessionRow>> lookedUp, boolean outlastsListing) {
    if (outlastsListing) {
      newerThanListing.putAll(lookedUp);
    }
    List<SessionRow> before = rows;
    rows =
        newest(
            Stream.concat(
                before.stream().filter(row -> !lookedUp.containsKey(row.ref())),
                lookedUp.values().stream().flatMap(Optional::stream)),
            limit);
    return before.size() < limit
        || (rows.size() == limit && lastKey(rows).compareTo(lastKey(before)) <= 0);
  }

  private static SortKey lastKey(List<SessionRow> rows) {
    return SortKey.of(rows.get(rows.size() - 1));
  }
}
