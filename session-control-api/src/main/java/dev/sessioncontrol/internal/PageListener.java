package dev.sessioncontrol.internal;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.SortKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Puts a watch's events together again, and hands on the whole page after each. */
public final class PageListener implements SessionListener {
  private final Consumer<? super SessionPage> onPage;
  private final Map<SessionRef, SessionRow> rows = new HashMap<>();
  private List<SessionProblem> problems = List.of();

  public PageListener(Consumer<? super SessionPage> onPage) {
    this.onPage = requireNonNull(onPage, "onPage");
  }

  @Override
  public void onRows(List<SessionRow> first) {
    rows.clear();
    problems = List.of();
    first.forEach(row -> rows.put(row.ref(), row));
    handOn();
  }

  @Override
  public void onAdded(SessionRow row) {
    rows.put(row.ref(), row);
    handOn();
  }

  @Override
  public void onChanged(SessionRow row) {
    onAdded(row);
  }

  @Override
  public void onRemoved(SessionRow row) {
    rows.remove(row.ref());
    handOn();
  }

  @Override
  public void onProblems(List<SessionProblem> current) {
    problems = List.copyOf(current);
    handOn();
  }

  private void handOn() {
    List<SessionRow> sorted = rows.values().stream().sorted(comparing(SortKey::of)).toList();
    onPage.accept(SessionPage.builder().sessions(sorted).problems(problems).build());
  }
}
