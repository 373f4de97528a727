package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.LongSet;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.SortKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a store's keys, newest first, from one look at all of them. Taking it needs memory
 * for the stretch, and a hash of each id. It does not change.
 *
 * @param after the key that it starts after; null if it starts with the newest
 * @param isLast whether the store has no keys beyond it
 * @param <T> what leads from a key to its row, which should be small
 */
public record KeyWindow<T>(@Nullable SortKey after, List<Entry<T>> entries, boolean isLast) {
  /**
   * A key, and where its row is.
   *
   * @param copies all that have its id, newest first, wherever in the store; none if it is the only
   *     one
   */
  public record Entry<T>(SortKey key, T where, List<Entry<T>> copies) {}

  /** Goes through a store's keys in any order. It may be run more than once for a page. */
  public interface Source<T> {
    void scan(Sink<T> found);
  }

  /** Takes what a scan finds, from any thread. */
  public static final class Sink<T> {
    private final Consumer<Entry<T>> taker;
    private final Consumer<String> problem;
    private final Deadline deadline;

    private Sink(Consumer<Entry<T>> taker, Consumer<String> problem, Deadline deadline) {
      this.taker = taker;
      this.problem = problem;
      this.deadline = deadline;
    }

    public synchronized void add(SortKey key, T where) {
      deadline.check("reading a store");
      taker.accept(new Entry<>(key, where, List.of()));
    }

    /** Names a part of the store that could not be read. */
    public synchronized void problem(String message) {
      problem.accept(message);
    }

    public void report(SessionControlException unreadable) {
      problem(unreadable.getMessage());
    }
  }

  /** Keeps the newest of the wanted keys, and notices which ids come twice. */
  private static final class Newest<T> implements Consumer<Entry<T>> {
    final Queue<Entry<T>> oldestFirst =
        new PriorityQueue<>((one, other) -> other.key().compareTo(one.key()));
    final LongSet ids = new LongSet(2_048);
    final LongSet repeatedIds = new LongSet(0);
    final Predicate<SortKey> isWanted;
    final int room;
    int found;
    boolean overflowed;

    Newest(Predicate<SortKey> isWanted, int room) {
      this.isWanted = isWanted;
      this.room = room;
    }

    @Override
    public void accept(Entry<T> entry) {
      found++;
      long id = idOf(entry);
      if (!ids.add(id)) {
        repeatedIds.add(id);
      }
      if (!isWanted.test(entry.key())) {
        return;
      }
      if (oldestFirst.size() == room) {
        overflowed = true;
        if (entry.key().compareTo(oldestFirst.element().key()) >= 0) {
          return;
        }
        oldestFirst.remove();
      }
      oldestFirst.add(entry);
    }
  }

  /** Takes at most so many of the keys that follow one and pass a query's limits on time. */
  static <T> KeyWindow<T> take(
      Source<T> source,
      @Nullable SortKey after,
      int room,
      PageRequest request,
      Consumer<String> problem) {
    Instant before = request.query().updatedBefore().orElse(Instant.MAX);
    Instant since = request.query().updatedAfter().orElse(Instant.MIN);
    Newest<T> newest =
        new Newest<>(
            key ->
                (after == null || key.compareTo(after) > 0)
                    && key.updatedAt().isBefore(before)
                    && key.updatedAt().isAfter(since),
            room);
    source.scan(new Sink<>(newest, problem, request.deadline()));
    List<Entry<T>> sorted = new ArrayList<>(newest.oldestFirst);
    sorted.sort(Comparator.comparing(Entry::key));

    Map<SessionRef, List<Entry<T>>> copies = new HashMap<>();
    if (!newest.repeatedIds.isEmpty()) {
      sorted.stream()
          .filter(entry -> newest.repeatedIds.contains(idOf(entry)))
          .forEach(entry -> copies.put(entry.key().ref(), new ArrayList<>()));
    }
    if (copies.isEmpty()) {
      return new KeyWindow<>(after, sorted, !newest.overflowed);
    }
    Consumer<Entry<T>> gather =
        entry ->
            Optional.ofNullable(copies.get(entry.key().ref())).ifPresent(all -> all.add(entry));
    if (sorted.size() == newest.found) {
      sorted.forEach(gather);
    } else {
      source.scan(new Sink<>(gather, namedAlready -> {}, request.deadline()));
    }
    return new KeyWindow<>(after, withCopies(sorted, copies), !newest.overflowed);
  }

  /** Returns whether it holds the keys that come next after one, or shows that there are none. */
  boolean follows(SortKey key) {
    return (after == null || after.compareTo(key) <= 0) && (isLast || key.compareTo(lastKey()) < 0);
  }

  SortKey lastKey() {
    return entries.get(entries.size() - 1).key();
  }

  List<Entry<T>> entriesAfter(@Nullable SortKey key) {
    int low = 0;
    int high = entries.size();
    while (key != null && low < high) {
      int middle = (low + high) >>> 1;
      if (entries.get(middle).key().compareTo(key) > 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return entries.subList(low, entries.size());
  }

  /** Copies that have the very same key become one entry. */
  private static <T> List<Entry<T>> withCopies(
      List<Entry<T>> sorted, Map<SessionRef, List<Entry<T>>> copies) {
    copies.values().forEach(all -> all.sort(Comparator.comparing(Entry::key)));
    List<Entry<T>> entries = new ArrayList<>();
    SortKey previous = null;
    for (Entry<T> entry : sorted) {
      if (!entry.key().equals(previous)) {
        List<Entry<T>> all = copies.getOrDefault(entry.key().ref(), List.of());
        entries.add(all.size() > 1 ? new Entry<>(entry.key(), entry.where(), all) : entry);
      }
      previous = entry.key();
    }
    return entries;
  }

  private static long idOf(Entry<?> entry) {
    return LongSet.hash(entry.key().ref().id());
  }
}
