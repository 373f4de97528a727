package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.NarrowQueries;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.store.KeyWindow.Entry;
import dev.sessioncontrol.support.internal.store.KeyWindow.Source;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Pages through a store that has no index by time. A first page looks at every key and holds only
 * the newest few. The next page takes as many as the heap has room for, and those are kept for the
 * pages after it, so that paging is not quadratic. They say where to look: each row is still read
 * when its page is made. Thread-safe.
 *
 * <p>No listing misses what was there when it began. A page cannot tell which listing it belongs
 * to, but a listing goes on from a row of its first page. So a first page, such as a watch's,
 * outdates the kept keys only for a page that starts among its rows.
 *
 * @param <T> what leads from a key to its row, which should be small
 */
public final class KeySnapshot<T> {
  /**
   * How many keys are held.
   *
   * @param fewestKept a store with fewer left is as quickly read again
   * @param first for a first page, unless that has more rows
   */
  record Room(int fewestKept, int first, int most) {
    /** A key takes 200 to 400 bytes, so the most is about a third of the heap. */
    static Room ofHeap() {
      return new Room(
          1_000, 4_096, (int) Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 1_024));
    }
  }

  /** What the pages of one listing have in common. */
  private record Listing(Object store, SessionQuery filters) {
    Listing(Object store, PageRequest request) {
      this(store, request.query().toBuilder().limit(1).cursor(null).build());
    }
  }

  /** The keys that are kept for a listing, and the first pages that have begun since. */
  private static final class Kept<T> {
    private SoftReference<@Nullable KeyWindow<T>> window = new SoftReference<>(null);
    private long takenAt = System.nanoTime() - LIFE_NANOS;
    private long lastBegunAt = takenAt;
    private @Nullable SortKey outdatedUpTo;

    synchronized @Nullable KeyWindow<T> following(SortKey key) {
      KeyWindow<T> held = window.get();
      return held != null
              && held.follows(key)
              && (outdatedUpTo == null || key.compareTo(outdatedUpTo) > 0)
              && System.nanoTime() - takenAt < LIFE_NANOS
          ? held
          : null;
    }

    /** A later look always displaces an earlier one, even if it is not worth keeping itself. */
    synchronized void replace(@Nullable KeyWindow<T> fresh, long start) {
      if (start - takenAt >= 0) {
        window = new SoftReference<>(fresh);
        takenAt = start;
        outdatedUpTo = start - lastBegunAt >= 0 ? null : outdatedUpTo;
      }
    }

    synchronized void outdate(SortKey upTo, long start) {
      if (start - takenAt > 0) {
        lastBegunAt = start - lastBegunAt > 0 ? start : lastBegunAt;
        outdatedUpTo =
            outdatedUpTo == null || upTo.compareTo(outdatedUpTo) > 0 ? upTo : outdatedUpTo;
      }
    }
  }

  private static final long LIFE_NANOS = Duration.ofMinutes(1).toNanos();
  private static final int MOST_LISTINGS = 32;

  private final Room room;
  private final Map<Listing, Kept<T>> byListing = new LinkedHashMap<>(16, 0.75f, true);

  public KeySnapshot() {
    this(Room.ofHeap());
  }

  KeySnapshot(Room room) {
    this.room = room;
  }

  /**
   * Reads the entries that a page wants, newest first, until it is full. One that is unreadable is
   * named among the page's problems.
   *
   * @param store tells apart whatever the scans of two calls differ by
   */
  public void fill(PageRequest request, Object store, Source<T> source, Consumer<Entry<T>> read) {
    fillInSteps(
        request,
        store,
        source,
        step ->
            step.stream()
                .takeWhile(entry -> request.page().wants(entry.key()))
                .forEachOrdered(
                    entry -> {
                      request.deadline().check("reading a store");
                      StoreErrors.orReport(() -> read.accept(entry), request::report);
                    }));
  }

  /** Does the same for a store that is quicker to read many rows at once. */
  public void fillInSteps(
      PageRequest request, Object store, Source<T> source, Consumer<List<Entry<T>>> read) {
    Listing listing = new Listing(store, request);
    if (request.after() == null) {
      firstPage(request, store, () -> walk(request, listing, source, read));
    } else {
      walk(request, listing, source, read);
    }
  }

  /** Runs what makes a first page, for a store that needs no keys for that. */
  void firstPage(PageRequest request, Object store, Runnable fill) {
    long start = System.nanoTime();
    fill.run();
    Kept<T> kept = keptIfAny(new Listing(store, request));
    List<SessionRow> rows = kept == null ? List.of() : request.page().toPage().sessions();
    if (kept != null && !rows.isEmpty()) {
      kept.outdate(SortKey.of(rows.get(rows.size() - 1)), start);
    }
  }

  private void walk(
      PageRequest request, Listing listing, Source<T> source, Consumer<List<Entry<T>>> read) {
    PageCollector page = request.page();
    Consumer<String> problem = page::problem;
    for (SortKey after = request.after(); ; problem = namedAlready -> {}) {
      KeyWindow<T> window = windowAfter(after, request, listing, source, problem);
      List<Entry<T>> rest = window.entriesAfter(after);
      // The steps grow, since a filter may pass few of the rows.
      for (int from = 0, to; from < rest.size(); from = to) {
        if (page.isFull() && !page.wants(rest.get(from).key())) {
          return;
        }
        int step = Math.max(request.query().limit(), Math.min(from / 4, room.first()));
        to = from + Math.min(rest.size() - from, step);
        read.accept(rest.subList(from, to).stream().filter(e -> page.wants(e.key())).toList());
      }
      if (window.isLast() || (page.isFull() && !page.wants(window.lastKey()))) {
        return;
      }
      after = window.lastKey();
    }
  }

  private KeyWindow<T> windowAfter(
      @Nullable SortKey after,
      PageRequest request,
      Listing listing,
      Source<T> source,
      Consumer<String> problem) {
    if (after == null || request.after() == null) {
      return firstWindow(after, request, listing, source, problem);
    }
    Kept<T> kept = keptFor(listing);
    KeyWindow<T> window = kept.following(after);
    if (window == null) {
      long start = System.nanoTime();
      window = KeyWindow.take(source, after, room.most(), request, problem);
      kept.replace(isWorthKeeping(window) ? window : null, start);
    }
    return window;
  }

  /** Keeps the keys only if they are all there are: a part would displace another's larger one. */
  private KeyWindow<T> firstWindow(
      @Nullable SortKey after,
      PageRequest request,
      Listing listing,
      Source<T> source,
      Consumer<String> problem) {
    SessionQuery query = request.query();
    boolean mayPassFew = after != null || NarrowQueries.isNarrow(query);
    long wanted = mayPassFew ? room.most() : Math.max(room.first(), 2L * query.limit());
    long start = System.nanoTime();
    KeyWindow<T> window =
        KeyWindow.take(source, after, (int) Math.min(wanted, room.most()), request, problem);
    if (after == null && window.isLast() && isWorthKeeping(window)) {
      keptFor(listing).replace(window, start);
    }
    return window;
  }

  private boolean isWorthKeeping(KeyWindow<T> window) {
    return window.entries().size() >= room.fewestKept();
  }

  private synchronized @Nullable Kept<T> keptIfAny(Listing listing) {
    return byListing.get(listing);
  }

  private synchronized Kept<T> keptFor(Listing listing) {
    Kept<T> kept = byListing.computeIfAbsent(listing, absent -> new Kept<>());
    if (byListing.size() > MOST_LISTINGS) {
      byListing.remove(byListing.keySet().iterator().next());
    }
    return kept;
  }
}
