package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The names of everything in both folders of a store, from one look. */
final class FileNames {
  private static final int MOST_ROUNDS = 12;

  /** Two changes that are closer than this may give a folder the same time. */
  private static final Duration TICK = Duration.ofMillis(20);

  private final NavigableSet<String> names = new TreeSet<>();

  /**
   * A file that is moved to and fro can be missed in both folders, so they are read until no move
   * falls into a round. Every move changes the time of {@code archived/}.
   */
  FileNames(Layout layout) {
    Path archived = layout.folder(Trace.Place.ARCHIVED);
    boolean still = false;
    for (int round = 0; round < MOST_ROUNDS && !still; round++) {
      Instant start = Instant.now();
      Optional<Instant> lastMove = timeOf(archived);
      for (Path folder : List.of(layout.root(), archived)) {
        StoreFiles.entries(folder).forEach(entry -> names.add(StoreFiles.name(entry)));
      }
      still =
          lastMove.equals(timeOf(archived))
              && lastMove
                  .filter(time -> Duration.between(time, start).abs().compareTo(TICK) < 0)
                  .isEmpty();
    }
    // For a file system whose times are too coarse to show a file that was moved back.
    StoreFiles.entries(layout.root()).forEach(entry -> names.add(StoreFiles.name(entry)));
    names.remove(Layout.LISTING_CACHE);
  }

  private static Optional<Instant> timeOf(Path folder) {
    return StoreFiles.stat(folder).map(attributes -> attributes.lastModifiedTime().toInstant());
  }

  Set<String> all() {
    return names;
  }

  /** Returns the names that go on from a conversation's name with a dot. */
  Set<String> extending(String name) {
    return names.subSet(name + '.', name + (char) ('.' + 1));
  }
}
