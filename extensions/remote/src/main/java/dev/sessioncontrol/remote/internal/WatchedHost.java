package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.watch.RowSource;
import dev.sessioncontrol.spi.Deadline;
import java.util.Optional;

/** Lets a watch poll a server. Each call has the control's own timeout. */
record WatchedHost(SessionControl remote) implements RowSource {
  /** A harness that failed must throw, or the watch would take its rows for removed. */
  @Override
  public SessionPage list(SessionQuery query, Deadline deadline) {
    SessionPage page = remote.list(query);
    for (SessionProblem problem : page.problems()) {
      if (problem.failure().isPresent()) {
        throw SessionControlException.of(problem.failure().get(), problem.message());
      }
    }
    return page;
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return remote.find(ref);
  }
}
