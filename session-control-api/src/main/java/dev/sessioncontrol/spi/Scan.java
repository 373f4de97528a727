package dev.sessioncontrol.spi;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.internal.AdapterFaults;
import dev.sessioncontrol.internal.Checks;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What one thread keeps while it reads many conversations, such as a buffer or a connection. Core
 * starts a new one several times a second, so that no database is held for long. Not thread-safe.
 *
 * @since 0.2.0
 */
public final class Scan implements AutoCloseable {
  private record Key(Class<?> type, Object name) {}

  private final Deadline deadline;
  private final Map<Key, Object> kept = new HashMap<>();

  /** Starts a scan that keeps nothing yet, and whose reading must end by the deadline. */
  public Scan(Deadline deadline) {
    this.deadline = requireNonNull(deadline, "deadline");
  }

  public Deadline deadline() {
    return deadline;
  }

  /**
   * Returns what was made under this type and name, or makes it now. If it can be closed, it is
   * closed with the scan.
   */
  public <T> T kept(Class<T> type, Object name, Supplier<T> maker) {
    Key key = new Key(type, name);
    Object value = kept.get(key);
    if (value == null) {
      value = maker.get();
      kept.put(key, value);
    }
    return type.cast(value);
  }

  /**
   * Closes and forgets all that can be closed, and then throws if any of that failed. The scan can
   * still be used.
   */
  @Override
  public void close() {
    Exception failure = null;
    for (Object value : kept.values()) {
      try {
        if (value instanceof AutoCloseable open) {
          open.close();
        }
      } catch (Exception e) {
        failure = e;
      }
    }
    kept.values().removeIf(AutoCloseable.class::isInstance);
    if (failure != null) {
      throw Checks.failure(Reason.STORE_UNREADABLE, AdapterFaults.describe(failure), failure);
    }
  }
}
