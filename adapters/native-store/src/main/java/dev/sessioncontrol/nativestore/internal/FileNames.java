package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * The names in both folders of a store, from one look. It holds only those that cannot be guessed:
 * nearly every name is a conversation's with a known ending.
 */
final class FileNames {
  private static final int MOST_ROUNDS = 12;

  /** Two changes that are closer than this may give a folder the same time. */
  private static final Duration TICK = Duration.ofMillis(20);

  private final Set<String> knownEndings = new HashSet<>();
  private final NavigableSet<String> others = new TreeSet<>();

  FileNames(Layout layout) {
    forEach(
        layout,
        name -> {
          String ending = name.substring(Math.max(0, name.indexOf('.')));
          if (ending.equals(Layout.TRANSCRIPT) || Ownership.SUFFIXES.contains(ending)) {
            knownEndings.add(ending);
          } else {
            others.add(name);
          }
        });
    others.remove(Layout.LISTING_CACHE);
  }

  /**
   * Visits every name, most of them more than once. A file that is moved to and fro can be missed
   * in both folders, so they are read until no move falls into a round. Every move changes the time
   * of {@code archived/}.
   */
  static void forEach(Layout layout, Consumer<String> visitor) {
    Consumer<Path> byName = entry -> visitor.accept(StoreFiles.name(entry));
    Path archived = layout.folder(Trace.Place.ARCHIVED);
    boolean still = false;
    for (int round = 0; round < MOST_ROUNDS && !still; round++) {
      Instant start = Instant.now();
      Optional<Instant> lastMove = timeOf(archived);
      for (Path folder : List.of(layout.root(), archived)) {
        StoreFiles.forEachEntry(folder, byName);
      }
      still =
          lastMove.equals(timeOf(archived))
              && lastMove
                  .filter(time -> Duration.between(time, start).abs().compareTo(TICK) < 0)
                  .isEmpty();
    }
    // For a file system whose times are too coarse to show a file that was moved back.
    StoreFiles.forEachEntry(layout.root(), byName);
  }

  private static Optional<Instant> timeOf(Path folder) {
    return StoreFiles.stat(folder).map(attributes -> attributes.lastModifiedTime().toInstant());
  }

  /**
   * Returns the names that go on from a conversation's name with a dot. For a name that has no dot
   * itself, those with a known ending are guesses, and may be absent.
   */
  Set<String> extending(String name) {
    Set<String> names = new TreeSet<>(others.subSet(name + '.', name + (char) ('.' + 1)));
    if (!name.contains(".")) {
      knownEndings.forEach(ending -> names.add(name + ending));
    }
    return names;
  }
}
