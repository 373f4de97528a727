package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.supervisor.ReapOutcome;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import dev.sessioncontrol.supervisor.internal.Tmux.Pane;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes the sessions whose pane is gone, and marks those whose agent has ended as stopped. */
record Reaper(Database database, Panes panes, Authority authority) {
  ReapOutcome reap() {
    // Read before tmux is, so that a session launched meanwhile is not taken for one that is gone.
    List<Registered> registry = database.sessions();
    Set<String> skipped = new LinkedHashSet<>();
    Map<Registered, Optional<Pane>> seen =
        panes.survey(registry, registry, failure -> skipped.add(failure.getMessage()));
    return database.get(
        store -> apply(store, seen, skipped.isEmpty() ? null : String.join(" ", skipped)));
  }

  private ReapOutcome apply(
      Transaction store, Map<Registered, Optional<Pane>> seen, @Nullable String skipped) {
    List<SupervisedSession> removed = new ArrayList<>();
    List<SupervisedSession> stopped = new ArrayList<>();
    seen.forEach(
        (earlier, pane) -> {
          Registered entry = store.sessions().find(earlier.id()).orElse(null);
          if (entry == null) {
            return;
          }
          if (pane.isEmpty()) {
            authority.retire(store, entry.id());
            store.sessions().remove(entry.id());
            removed.add(entry.session());
          } else if (entry.session().status() != Status.STOPPED
              && panes.hasEnded(entry, pane.get())) {
            authority.retire(store, entry.id());
            stopped.add(store.sessions().save(entry.stopped()));
          }
        });
    return ReapOutcome.of(removed, stopped, skipped);
  }
}
