package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.store.KeyWindow.Entry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Pages through a store that has one file or folder for each conversation. Thread-safe. */
public final class PlaceListing {
  /** Visits the places that may hold a conversation, and names each part that it cannot read. */
  public interface Places {
    void forEach(Consumer<Path> visitor, Consumer<String> problem);

    /** Returns the entries of a store's folder, or of each project's folder in it. */
    static Places in(Path store, boolean byProject, Deadline deadline) {
      return byProject
          ? (visitor, problem) ->
              ProjectFolders.under(store, deadline).forEachEntry(visitor, problem)
          : (visitor, problem) -> StoreFiles.forEachEntry(store, visitor);
    }
  }

  private final KeySnapshot<Path> keys = new KeySnapshot<>();

  /**
   * Reads the places that a page wants, newest first. Of two with the same id, the older is named
   * among the page's problems, as is one that is unreadable.
   *
   * @param keyOf gives nothing for a place that holds no conversation
   */
  public void fill(
      PageRequest request,
      Path store,
      Places places,
      Function<Path, Optional<SortKey>> keyOf,
      Consumer<Path> read) {
    keys.fill(
        request,
        store,
        found ->
            places.forEach(
                place ->
                    StoreErrors.orReport(
                        () -> keyOf.apply(place).ifPresent(key -> found.add(key, place)),
                        found::report),
                found::problem),
        entry -> placeToRead(entry, request.page()).ifPresent(read));
  }

  private static Optional<Path> placeToRead(Entry<Path> entry, PageCollector page) {
    if (entry.copies().isEmpty()) {
      return Optional.of(entry.where());
    }
    List<Entry<Path>> copies = new ArrayList<>(entry.copies());
    copies.sort(Comparator.<Entry<Path>, SortKey>comparing(Entry::key).thenComparing(Entry::where));
    Entry<Path> newest = copies.remove(0);
    if (newest.key().compareTo(entry.key()) < 0) {
      return Optional.empty();
    }
    for (Entry<Path> older : copies) {
      page.problem(older.where() + " is not listed: " + newest.where() + " has the same id.");
    }
    return Optional.of(newest.where());
  }
}
