package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.watch.RowSource;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import java.util.Optional;

/** Lets a watch read one of this control's harnesses. */
record WatchedHarness(Harness harness) implements RowSource {
  @Override
  public SessionPage list(SessionQuery query, Deadline deadline) {
    return harness.list(query, null, deadline);
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return harness.find(MutationRules.exact(harness, ref), deadline);
  }

  @Override
  public WatchedStore store() {
    return harness instanceof WatchedStore.Owner owner
        ? owner.watchedStore()
        : WatchedStore.polled();
  }
}
