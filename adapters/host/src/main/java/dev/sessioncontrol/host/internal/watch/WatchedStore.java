package dev.sessioncontrol.host.internal.watch;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * What a watch must know of a store to be woken by it.
 *
 * @param places all that its rows are read from; none for a store that must be polled
 * @param isListed says of a conversation that has been found whether a listing shows it too
 */
public record WatchedStore(List<Place> places, BiPredicate<SessionRef, Deadline> isListed) {
  /** A harness that can say this. Any other is polled. */
  public interface Owner {
    WatchedStore watchedStore();

    /** Returns the file or folder of a conversation's store, if that is on this machine. */
    Optional<Path> storeOf(SessionRef ref);
  }

  public static WatchedStore polled() {
    return of();
  }

  public static WatchedStore of(Place... places) {
    return new WatchedStore(List.of(places), (ref, deadline) -> true);
  }

  /** Is for a harness that finds conversations which it does not list. */
  public WatchedStore listingOnly(BiPredicate<SessionRef, Deadline> listed) {
    return new WatchedStore(places, listed);
  }

  boolean namesConversations() {
    return places.stream().anyMatch(Place::namesConversations);
  }
}
