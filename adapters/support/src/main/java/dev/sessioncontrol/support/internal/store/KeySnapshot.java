package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.SortKey;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The sorted keys of a store that has no index by time, kept from one page to the next so that
 * paging through it is not quadratic. It says where to look: each row is still read when its page
 * is made. A first page always looks anew, so no listing misses what was there when it began.
 * Thread-safe.
 *
 * @param <T> what leads from a key to its row, which should be small
 */
public final class KeySnapshot<T> {
  public record Entry<T>(SortKey key, T where) {}

  private record Kept<T>(Object store, long takenAt, List<Entry<T>> sorted) {}

  // A small store is as quickly read again.
  private static final int FEWEST = 1_000;
  private static final int MOST = 500_000;
  private static final long LIFE_NANOS = Duration.ofMinutes(1).toNanos();

  private SoftReference<@Nullable Kept<T>> kept = new SoftReference<>(null);
  private long lastFirstPage = System.nanoTime();

  /**
   * Returns the entries that come after a key, newest first.
   *
   * @param store tells apart whatever the scans of two calls differ by
   */
  public List<Entry<T>> after(
      Object store, @Nullable SortKey after, Supplier<List<Entry<T>>> scan) {
    if (after == null) {
      forget();
    }
    List<Entry<T>> sorted = after == null ? null : recall(store);
    if (sorted == null) {
      long start = System.nanoTime();
      sorted = new ArrayList<>(scan.get());
      sorted.sort(Comparator.comparing(Entry::key));
      keep(new Kept<>(store, start, sorted));
    }
    return Collections.unmodifiableList(
        sorted.subList(after == null ? 0 : firstAfter(sorted, after), sorted.size()));
  }

  /**
   * Reads the entries that a page wants, newest first, until it is full. One that is unreadable is
   * named among the page's problems.
   */
  public void fill(
      PageRequest request, Object store, Supplier<List<Entry<T>>> scan, Consumer<T> read) {
    for (Entry<T> entry : after(store, request.after(), scan)) {
      if (request.page().wants(entry.key())) {
        StoreErrors.orReport(() -> read.accept(entry.where()), request::report);
      } else if (request.page().isFull()) {
        return;
      }
    }
  }

  /**
   * Scans a store that has one file or folder for each conversation. Of two with the same id, the
   * older is named among the page's problems, as is one that is unreadable.
   */
  public static List<Entry<Path>> scan(
      PageRequest request, List<Path> places, Function<Path, Optional<SortKey>> keyOf) {
    List<Entry<Path>> all =
        StoreErrors.readEach(
            places,
            place -> keyOf.apply(place).map(key -> new Entry<>(key, place)),
            request::report);
    all.sort(Comparator.<Entry<Path>, SortKey>comparing(Entry::key).thenComparing(Entry::where));
    Map<SessionRef, Entry<Path>> listed = new LinkedHashMap<>();
    for (Entry<Path> entry : all) {
      Entry<Path> newer = listed.putIfAbsent(entry.key().ref(), entry);
      if (newer != null) {
        request
            .page()
            .problem(entry.where() + " is not listed: " + newer.where() + " has the same id.");
      }
    }
    return List.copyOf(listed.values());
  }

  /** Notes that a listing has begun, for a store that makes its first page another way. */
  public synchronized void forget() {
    lastFirstPage = System.nanoTime();
    kept.clear();
  }

  private synchronized @Nullable List<Entry<T>> recall(Object store) {
    Kept<T> last = kept.get();
    return last != null
            && last.store().equals(store)
            && System.nanoTime() - last.takenAt() < LIFE_NANOS
        ? last.sorted()
        : null;
  }

  private synchronized void keep(Kept<T> fresh) {
    int size = fresh.sorted().size();
    if (size >= FEWEST && size <= MOST && fresh.takenAt() - lastFirstPage >= 0) {
      kept = new SoftReference<>(fresh);
    }
  }

  private static <T> int firstAfter(List<Entry<T>> sorted, SortKey after) {
    int low = 0;
    int high = sorted.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted.get(middle).key().compareTo(after) > 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
