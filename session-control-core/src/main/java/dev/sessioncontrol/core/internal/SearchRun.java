package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Fills one page of a search. Threads take the conversations in order, so the page is the same
 * however many there are.
 */
final class SearchRun {
  /** A conversation that a thread has taken. */
  private static final class Turn {
    private final int number;
    private final SessionRow row;
    private List<SearchMatch> matches = List.of();
    private Optional<SessionProblem> problem = Optional.empty();

    Turn(int number, SessionRow row) {
      this.number = number;
      this.row = row;
    }
  }

  private final Sweeps sweeps;
  private final SearchQuery query;
  private final ListCursor cursor;
  private final ConversationSearch search;
  private final Problems problems = new Problems();
  private final MergedContents contents;
  private final List<Turn> turns = new ArrayList<>();

  /** The numbers of the newest hits so far, of which there is at most one page. */
  private final TreeSet<Integer> hits = new TreeSet<>();

  private volatile int lastWanted = Integer.MAX_VALUE;

  SearchRun(Sweeps sweeps, SearchQuery query, @Nullable SearchCache cache, int firstStep) {
    this.sweeps = sweeps;
    this.query = query;
    this.cursor = ListCursor.decode(query);
    this.search = new ConversationSearch(sweeps, new Phrase(query), cache);
    this.contents =
        new MergedContents(sweeps, query.filters(), cursor.lastKeys(), firstStep, problems);
  }

  SearchPage run() {
    while (!hasMore() && contents.listMore()) {
      sweeps.run(this::next, Consumer::accept);
    }
    List<SearchHit> found = new ArrayList<>();
    Map<HarnessId, SortKey> lastKeys = new TreeMap<>(cursor.lastKeys());

    for (Turn turn : turns) {
      if (turn.number > lastWanted) {

        break;
      }
      if (!turn.matches.isEmpty()) {
        found.add(SearchHit.of(turn.row, turn.matches));
      }
      turn.problem.ifPresent(problems::add);
      lastKeys.put(turn.row.ref().harness(), SortKey.of(turn.row));
    }
    return SearchPage.of(
        found,
        hasMore() ? new ListCursor(lastKeys, Set.of()).encode(query) : null,
        problems.toList());
  }

  /** Returns the conversations that the run has looked at. */
  List<SessionRef> seen() {
    return turns.stream().map(turn -> turn.row.ref()).toList();
  }

  /** Returns whether a conversation is known that lies beyond a full page. */
  private boolean hasMore() {
    return turns.size() - 1 > lastWanted;
  }

  /** A full page still asks for the next conversation, to learn whether there is one. */
  private Optional<Consumer<Scan>> next() {
    Listed listed = hasMore() ? null : contents.next();
    if (listed == null) {
      return Optional.empty();
    }
    Turn turn = new Turn(turns.size(), listed.row());
    turns.add(turn);
    return turn.number > lastWanted
        ? Optional.empty()
        : Optional.of(scan -> take(turn, listed, scan));
  }

  private void take(Turn turn, Listed listed, Scan scan) {
    ConversationSearch.Finding finding = search.in(listed, scan, () -> turn.number <= lastWanted);
    turn.matches = finding.matches();
    turn.problem = finding.unread().map(why -> listed.problem("was not searched in full", why));
    if (!turn.matches.isEmpty()) {
      countHit(turn.number);
    }
  }

  private synchronized void countHit(int number) {
    hits.add(number);
    if (hits.size() > query.filters().limit()) {
      hits.pollLast();
    }
    if (hits.size() == query.filters().limit()) {
      lastWanted = hits.last();
    }
  }
}
