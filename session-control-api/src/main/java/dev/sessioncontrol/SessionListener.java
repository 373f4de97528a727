package dev.sessioncontrol;

import dev.sessioncontrol.internal.PageListener;
import java.util.List;
import java.util.function.Consumer;

/**
 * Hears of the rows of a {@link SessionWatch}. Calls come one at a time on the watch's own thread,
 * and a slow one delays the next. An exception from here is logged, and the watch goes on.
 *
 * <p>Callers implement it. A later release adds only default methods.
 */
public interface SessionListener {
  /**
   * Returns a listener that hands a consumer all the watched rows, newest first, with the current
   * problems: once at the start, and again whenever either changes. A page has no cursor.
   *
   * <p>The listener keeps the rows, so make one for each watch. Hand it to the watch as it is:
   * behind a listener of your own it gives a page for each event, and the problems after the rows.
   *
   * @since 0.2.0
   */
  static SessionListener of(Consumer<? super SessionPage> onPage) {
    return new PageListener(onPage);
  }

  /** Called once, first, with the rows as they are. */
  void onRows(List<SessionRow> rows);

  /** Called for a row that has come to match the query, or has come within its limit. */
  void onAdded(SessionRow row);

  /** Called with the new state of a row. */
  void onChanged(SessionRow row);

  /**
   * Called with the last state of a row that no longer matches or is past the limit. Unless {@link
   * #onDeleted} is overridden, it is also called for one that is gone.
   */
  void onRemoved(SessionRow row);

  /**
   * Called in place of {@link #onRemoved} for a row that was then looked up, and is no longer in
   * its store. One that could not be looked up counts as removed.
   *
   * @since 0.2.0
   */
  default void onDeleted(SessionRow row) {
    onRemoved(row);
  }

  /**
   * Called with all current problems whenever they change; with none once they have ended. A
   * harness that fails keeps its last rows meanwhile. One that is still being read when the others'
   * first rows are given is a problem until its own have come.
   */
  default void onProblems(List<SessionProblem> problems) {}
}
