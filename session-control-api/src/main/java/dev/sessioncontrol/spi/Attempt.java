package dev.sessioncontrol.spi;

/** One door, bound to the store that it will change. Used once, by one thread. */
public interface Attempt extends AutoCloseable {
  /**
   * Returns a key that all attempts on the same conversations share, children included. Attempts of
   * one harness with equal keys run one at a time. The store's location is a safe choice.
   */
  String lockKey();

  /** Narrates the action, with no secret in it. Asked again after {@link #act}. */
  String ran();

  /** Reads the target by key, with what goes along, what blocks it and who else is at risk. */
  Snapshot before(Deadline deadline);

  /** Stops what keeps the conversations busy and waits for that. Returns false if it cannot. */
  default boolean stop(Snapshot before, Deadline deadline) {
    return false;
  }

  /**
   * Opens the door, once, and says what is known of its answer. On an interrupt it stops the door,
   * and returns with the flag set.
   */
  Receipt act(Snapshot before, Deadline deadline);

  /** Reads the same conversations again, and any that was created. Never from a cache. */
  Snapshot after(Snapshot before, Receipt receipt, Deadline deadline);

  @Override
  default void close() {}
}
