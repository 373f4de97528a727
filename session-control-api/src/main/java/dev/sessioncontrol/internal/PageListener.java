package dev.sessioncontrol.internal;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.SortKey;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands on whole pages. Our own watches call {@link #onPage}, so that rows never come without the
 * problems that explain them. From any other, such as a caller's wrapper, it puts the events
 * together again.
 */
public final class PageListener implements SessionListener {
  private final Consumer<? super SessionPage> consumer;
  private @Nullable SessionPage last;

  public PageListener(Consumer<? super SessionPage> onPage) {
    this.consumer = requireNonNull(onPage, "onPage");
  }

  /** Takes all the rows, newest first, and all the problems. It hands them on if they are news. */
  public void onPage(List<SessionRow> rows, List<SessionProblem> problems) {
    SessionPage page = SessionPage.builder().sessions(rows).problems(problems).build();
    if (!page.equals(last)) {
      last = page;
      consumer.accept(page);
    }
  }

  @Override
  public void onRows(List<SessionRow> first) {
    last = null;
    onPage(first, List.of());
  }

  @Override
  public void onAdded(SessionRow row) {
    onPage(
        Stream.concat(rowsBut(row), Stream.of(row)).sorted(comparing(SortKey::of)).toList(),
        current().problems());
  }

  @Override
  public void onChanged(SessionRow row) {
    onAdded(row);
  }

  @Override
  public void onRemoved(SessionRow row) {
    onPage(rowsBut(row).toList(), current().problems());
  }

  @Override
  public void onProblems(List<SessionProblem> problems) {
    onPage(current().sessions(), problems);
  }

  private Stream<SessionRow> rowsBut(SessionRow row) {
    return current().sessions().stream().filter(other -> !other.ref().equals(row.ref()));
  }

  private SessionPage current() {
    return last == null ? SessionPage.builder().build() : last;
  }
}
