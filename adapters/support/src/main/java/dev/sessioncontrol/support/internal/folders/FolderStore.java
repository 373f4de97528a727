package dev.sessioncontrol.support.internal.folders;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PlaceListing;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Lists and finds conversations by their summaries. Only a listing remembers what it has read.
 * Thread-safe.
 *
 * @param <S> what a summary says
 */
public final class FolderStore<S extends Summary> {
  private static final Comparator<Summary> NEWEST_FIRST =
      Comparator.comparing((Summary summary) -> SortKey.of(summary.row()))
          .thenComparing(Summary::folder);

  private final FolderLayout layout;
  private final Function<Path, Optional<S>> read;
  private final FileMemo<Optional<S>> summaries = new FileMemo<>();
  private final PlaceListing listing = new PlaceListing();

  /**
   * Takes the layout, and the reader of a folder's summary file.
   *
   * @param read gives nothing for a folder that has no summary. A listing calls it again only when
   *     that file has changed or is absent, as when an older release kept it elsewhere
   */
  public FolderStore(FolderLayout layout, Function<Path, Optional<S>> read) {
    this.layout = layout;
    this.read = read;
  }

  public FolderLayout layout() {
    return layout;
  }

  /** Hands on the summaries that a page wants, newest first, for their rows to be offered to it. */
  public void list(Path store, PageRequest request, Consumer<S> offer) {
    layout.list(
        listing,
        store,
        request,
        folder -> remembered(folder).map(summary -> SortKey.of(summary.row())),
        folder -> remembered(folder).filter(Summary::isListed).ifPresent(offer));
  }

  /** Returns the one that a listing shows for an id, even if another project is unreadable. */
  public Optional<S> find(Path store, String id, Deadline deadline) {
    List<Path> places = layout.placesOf(store, id, deadline);
    List<S> found = StoreErrors.search(doubt -> StoreErrors.readEach(places, read, doubt));
    return found.stream().min(NEWEST_FIRST);
  }

  /** Does the same for one that has just been found. */
  public S require(Path store, SessionRef ref, Deadline deadline) {
    return find(store, ref.id(), deadline).orElseThrow(() -> Refs.gone(ref));
  }

  /** Returns all that have an id, newest first, or throws if there might be another. */
  public List<S> findAll(Path store, String id, Deadline deadline) {
    return layout.placesOf(store, id, deadline).stream()
        .flatMap(place -> read.apply(place).stream())
        .sorted(NEWEST_FIRST)
        .toList();
  }

  /** Returns the one that a door would act on, and refuses if that is not sure. */
  public Optional<S> toChange(Path store, String id, Deadline deadline) {
    List<S> found = findAll(store, id, deadline);
    if (found.size() > 1) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "Both %s and %s have this id, and %s might pick either. Move one of them away."
              .formatted(found.get(0).folder(), found.get(1).folder(), layout.harness()));
    }
    return found.stream().findFirst();
  }

  private Optional<S> remembered(Path folder) {
    return summaries
        .get(folder.resolve(layout.summaryFile()), same -> read.apply(folder))
        .orElseGet(() -> read.apply(folder));
  }
}
