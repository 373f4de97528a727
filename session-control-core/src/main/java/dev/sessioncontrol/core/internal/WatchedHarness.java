package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.watch.RowSource;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import java.nio.file.Files;
import java.util.Optional;

/** Lets a watch read one of this control's harnesses. */
record WatchedHarness(Harness harness) implements RowSource {
  @Override
  public SessionPage list(SessionQuery query, Deadline deadline) {
    return harness.list(query, null, deadline);
  }

  /** A store that was moved aside or unmounted may still hold its conversations. */
  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    SessionRef exact = MutationRules.exact(harness, ref);
    Optional<SessionRow> found = harness.find(exact, deadline);
    if (found.isEmpty()
        && harness instanceof WatchedStore.Owner owner
        && !owner.storeOf(exact).map(Files::exists).orElse(true)) {
      throw SessionControlException.of(
          Reason.STORE_UNREADABLE, "The store of " + ref + " is gone.");
    }
    return found;
  }

  @Override
  public WatchedStore store() {
    return harness instanceof WatchedStore.Owner owner
        ? owner.watchedStore()
        : WatchedStore.polled();
  }
}
