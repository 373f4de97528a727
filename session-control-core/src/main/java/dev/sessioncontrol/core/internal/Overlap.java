package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Observation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Decides whether one item of a batch may open its door while earlier items of its harness are in
 * flight. It may only if it has a plain change to send, and shares no conversation with them. Any
 * other item waits for them and looks again, so it ends just as it would have in a row.
 */
final class Overlap {
  /** Those that were in flight when this item began. */
  private final List<Overlap> earlier;

  private final Runnable onAdmitted;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private volatile Set<SessionRef> family = Set.of();

  /**
   * Takes the items in flight, all of which have been admitted.
   *
   * @param onAdmitted is told when {@link #isAdmitted} has become true
   */
  Overlap(List<Overlap> earlier, Runnable onAdmitted) {
    this.earlier = new ArrayList<>(earlier);
    this.onAdmitted = onAdmitted;
  }

  /** Returns that of an item with none before it or after it. */
  static Overlap none() {
    return new Overlap(List.of(), () -> {});
  }

  /**
   * Returns a first look at the store that no earlier item can have spoilt.
   *
   * @param isPlain whether the door would open at once after a look; it may throw in place of no
   */
  Guard firstLook(Supplier<Guard> observe, Predicate<Guard> isPlain, Allowance allowance) {
    if (!earlier.isEmpty()) {
      Optional<Guard> beside =
          Failures.orElse(
              Optional.empty(),
              "looking while other items were in flight",
              () -> Optional.of(observe.get()).filter(isPlain).filter(this::admit));
      if (beside.isPresent()) {
        return beside.get();
      }
      allowance.pauseFor(this::awaitEarlier);
    }
    Guard alone = observe.get();
    if (Failures.orElse(false, "looking ahead", () -> isPlain.test(alone))) {
      admit(alone);
    }
    return alone;
  }

  /** Returns whether its family is known. Until then no later item of its harness begins. */
  boolean isAdmitted() {
    return !family.isEmpty();
  }

  void end() {
    ended.complete(true);
  }

  private boolean admit(Guard guard) {
    Set<SessionRef> own = new HashSet<>();
    for (Observation seen : guard.before().observations()) {
      own.add(seen.ref());
      // A parent that is looked at later may no longer show a child that is on its way out.
      seen.row().parent().ifPresent(own::add);
    }
    if (earlier.stream().anyMatch(other -> !Collections.disjoint(other.family, own))) {
      return false;
    }
    family = own;
    onAdmitted.run();
    return true;
  }

  /** Each of them ends in time by its own deadline, and is interrupted when this item is. */
  void awaitEarlier() {
    earlier.forEach(other -> other.ended.join());
    // They would otherwise form a chain as long as the batch.
    earlier.clear();
  }
}
