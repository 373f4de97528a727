package dev.sessioncontrol;

import java.util.List;

/**
 * Hears of the rows of a {@link SessionWatch}. Calls come one at a time on the watch's own thread,
 * and a slow one delays the next. An exception from here is logged, and the watch goes on.
 *
 * <p>Callers implement it. A later release adds only default methods.
 */
public interface SessionListener {
  /** Called once, first, with the rows as they are. */
  void onRows(List<SessionRow> rows);

  /** Called for a row that has come to match the query, or has come within its limit. */
  void onAdded(SessionRow row);

  /** Called with the new state of a row. */
  void onChanged(SessionRow row);

  /** Called with the last state of a row that is gone, no longer matches, or is past the limit. */
  void onRemoved(SessionRow row);

  /**
   * Called with all current problems whenever they change; with none once they have ended. A
   * harness that fails keeps its last rows meanwhile.
   */
  default void onProblems(List<SessionProblem> problems) {}
}
