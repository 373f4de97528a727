package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Observation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The proven changes of one batch so far, against which its later items are judged. */
final class Ledger {
  private record Key(StoreKey store, SessionRef ref) {}

  private final Map<Key, SessionMutationOutcome> causes = new HashMap<>();
  private final Set<SessionRef> changedAnywhere = new HashSet<>();

  void record(StoreKey store, SessionMutationOutcome outcome) {
    if (outcome.changed()) {
      Stream.concat(Stream.of(outcome.ref()), outcome.affected().stream())
          .forEach(
              ref -> {
                causes.put(new Key(store, ref), outcome);
                changedAnywhere.add(ref);
              });
    }
  }

  boolean changed(StoreKey store, SessionRef ref) {
    return causes.containsKey(new Key(store, ref));
  }

  boolean changedAll(List<SessionRef> refs) {
    return changedAnywhere.containsAll(refs);
  }

  /** Returns the outcome of an item that an earlier one took care of, as a fresh look confirms. */
  Optional<SessionMutationOutcome> settled(Router.Route route, Guard guard) {
    SessionRef ref = route.mutation().ref().orElse(null);
    SessionMutationOutcome cause = ref == null ? null : causes.get(new Key(route.store(), ref));
    if (ref == null || cause == null) {
      return Optional.empty();
    }
    Optional<Observation> now = guard.before().target();
    if (route.verb() == SessionVerb.DELETE ? now.isPresent() : (now.isEmpty() || guard.changes())) {
      return Optional.empty();
    }
    boolean wentAlong = !cause.ref().equals(ref);
    String evidence =
        now.map(new Goal(route.verb(), route.mutation())::evidence).orElse("nothing of it is left");
    return Optional.of(
        SessionMutationOutcome.builder(
                route.verb(), ref, cause.door(), Proof.of(guard.before().source(), evidence))
            .ran(wentAlong ? cause.ran() : "")
            .row(now.map(Observation::row).orElse(null))
            .changed(wentAlong)
            .warnings(
                List.of(
                    wentAlong
                        ? "It went along with " + cause.session() + "."
                        : "An earlier item of the batch did this."))
            .build());
  }
}
