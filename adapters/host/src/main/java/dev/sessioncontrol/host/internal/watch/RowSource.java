package dev.sessioncontrol.host.internal.watch;

import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import java.util.Optional;

/** One harness, as a watch reads it. Each method throws if it cannot tell. */
public interface RowSource {
  /** Returns the first page of a query that names this harness alone. */
  SessionPage list(SessionQuery query, Deadline deadline);

  /** Throws {@code BAD_ARGUMENT} for what is not one of the harness's ids. */
  Optional<SessionRow> find(SessionRef ref, Deadline deadline);

  default WatchedStore store() {
    return WatchedStore.polled();
  }
}
