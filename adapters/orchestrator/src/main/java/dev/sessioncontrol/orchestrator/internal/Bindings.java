package dev.sessioncontrol.orchestrator.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The bindings of one profile at one moment.
 *
 * @param damage a sentence for each row that could not be read
 */
record Bindings(List<Binding> all, List<String> damage) {

  Optional<Binding> find(SessionRef ref) {
    return first(binding -> binding.ref().equals(ref));
  }

  Optional<Binding> liveOn(Surface surface) {
    return first(binding -> binding.isLive() && binding.surface().equals(surface));
  }

  List<Binding> on(Surface surface) {
    return all.stream().filter(binding -> binding.surface().equals(surface)).toList();
  }

  /**
   * A damaged row may be the one that is sought, so nothing is called absent while there is one.
   */
  private Optional<Binding> first(Predicate<Binding> wanted) {
    Optional<Binding> found = all.stream().filter(wanted).findFirst();
    if (found.isEmpty() && !damage.isEmpty()) {
      throw SessionControlException.of(Reason.STORE_UNREADABLE, damage.get(0));
    }
    return found;
  }
}
