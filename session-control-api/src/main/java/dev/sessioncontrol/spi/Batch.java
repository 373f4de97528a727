package dev.sessioncontrol.spi;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What the attempts of one call share. A single mutation is a batch of one. Thread-safe. */
public final class Batch {
  private record Key(Class<?> type, Object store) {}

  private final int size;
  private final boolean dryRun;
  private final Map<Key, Object> shared = new HashMap<>();

  private Batch(int size, boolean dryRun) {
    this.size = size;
    this.dryRun = dryRun;
  }

  /** Returns a batch of this many changes. */
  public static Batch ofMutations(int size) {
    return new Batch(size, false);
  }

  /** Returns a batch of this many plans, whose attempts only observe. */
  public static Batch ofPlans(int size) {
    return new Batch(size, true);
  }

  public int size() {
    return size;
  }

  /** Returns true if the attempts will only observe, and so must write nothing at all. */
  public boolean dryRun() {
    return dryRun;
  }

  /**
   * Does whole-store work once for the batch, such as a walk over file names. The result tells an
   * attempt where to look; a proof must still read what is there. Attempts that {@linkplain
   * HarnessAdapter#overlappingVerbs overlap} use it at the same time.
   */
  public synchronized <T> T once(Class<T> type, Object store, Supplier<T> work) {
    Key key = new Key(type, store);
    Object result = shared.get(key);
    if (result == null) {
      result = work.get();
      shared.put(key, result);
    }
    return type.cast(result);
  }
}
