package dev.sessioncontrol.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Turns a paged listing into a lazy stream of rows. */
public final class PagedRows extends Spliterators.AbstractSpliterator<SessionRow> {
  private final Function<SessionQuery, SessionPage> pages;
  private final Consumer<SessionProblem> onProblem;
  private final Set<SessionProblem> reported = new HashSet<>();
  private Iterator<SessionRow> rows = Collections.emptyIterator();
  private @Nullable SessionQuery next;

  private PagedRows(
      Function<SessionQuery, SessionPage> pages,
      SessionQuery first,
      Consumer<SessionProblem> onProblem) {
    super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
    this.pages = pages;
    this.next = requireNonNull(first, "query");
    this.onProblem = requireNonNull(onProblem, "onProblem");
  }

  public static Stream<SessionRow> stream(
      Function<SessionQuery, SessionPage> pages,
      SessionQuery first,
      Consumer<SessionProblem> onProblem) {
    return StreamSupport.stream(new PagedRows(pages, first, onProblem), false);
  }

  @Override
  public boolean tryAdvance(Consumer<? super SessionRow> action) {
    while (!rows.hasNext()) {
      SessionQuery query = next;
      if (query == null) {
        return false;
      }
      SessionPage page = pages.apply(query);
      page.problems().stream().filter(reported::add).forEach(onProblem);
      rows = page.sessions().iterator();
      next = page.nextCursor().map(cursor -> query.toBuilder().cursor(cursor).build()).orElse(null);
    }
    action.accept(rows.next());
    return true;
  }
}
