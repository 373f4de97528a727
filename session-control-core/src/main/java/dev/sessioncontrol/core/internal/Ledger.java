package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.internal.Router.Route;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The proven results of one batch so far, against which its later items are judged. Thread-safe.
 */
final class Ledger {
  /** Two servers may share a lock, and each have a conversation with the same id. */
  private record Key(StoreKey store, Optional<URI> server, SessionRef ref) {
    static Key of(Route route, SessionRef ref) {
      return new Key(route.store(), route.mutation().baseUrl(), ref);
    }
  }

  private final Map<Key, SessionMutationOutcome> causes = new ConcurrentHashMap<>();
  private final Set<SessionRef> doneAnywhere = ConcurrentHashMap.newKeySet();

  /** Notes what a door has left in the wanted state, even if the door itself reported failure. */
  void record(Route route, Guard guard, SessionMutationOutcome outcome) {
    List<SessionRef> done = new ArrayList<>(outcome.affected());
    done.add(outcome.ref());
    guard.subjects().forEach(seen -> done.add(seen.ref()));
    done.forEach(ref -> causes.put(Key.of(route, ref), outcome));
    doneAnywhere.addAll(done);
  }

  boolean isDone(Route route, SessionRef ref) {
    return causes.containsKey(Key.of(route, ref));
  }

  boolean isDoneAnywhere(SessionRef ref) {
    return doneAnywhere.contains(ref);
  }

  /** Returns the outcome of an item that an earlier one took care of, as a fresh look confirms. */
  Optional<SessionMutationOutcome> settled(Route route, Guard guard) {
    SessionRef ref = route.mutation().ref().orElse(null);
    SessionMutationOutcome cause = ref == null ? null : causes.get(Key.of(route, ref));
    if (ref == null
        || cause == null
        || (route.mutation().keepBackup() && cause.backup().isEmpty())) {
      return Optional.empty();
    }
    boolean isThere = guard.before().target().isPresent();
    if (route.goal().removes() ? isThere : (!isThere || guard.changes())) {
      return Optional.empty();
    }
    boolean wentAlong = !cause.ref().equals(ref);
    String note =
        wentAlong
            ? "It went along with " + cause.session() + "."
            : "An earlier item of the batch did this.";
    return Optional.of(
        guard
            .asFound(ref, cause.door())
            .ran(wentAlong ? cause.ran() : "")
            .changed(wentAlong && cause.changed())
            .warnings(List.of(note))
            .backup(cause.backup().orElse(null))
            .build());
  }
}
