package dev.sessioncontrol.spi;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One door, bound to the store that it will change. Used once, by one thread. */
public interface Attempt extends AutoCloseable {
  /**
   * Returns a key that all attempts on the same conversations share, children included. Attempts of
   * one harness with equal keys run one at a time, but for the items of a batch that may
   * {@linkplain HarnessAdapter#overlappingVerbs overlap}. The store's location is a safe choice.
   */
  String lockKey();

  /**
   * Returns the folders and databases that make up the store. If one that was there before the door
   * is gone or replaced after it, nothing that is read back counts as proof. For a file that the
   * harness saves by replacing it, name its folder. Asked after {@link #before}.
   *
   * @since 0.2.0
   */
  default List<Path> storePaths() {
    return List.of();
  }

  /**
   * Returns the version of the harness behind the door, to be held against {@link
   * HarnessAdapter#testedVersions()}. Asked once in a batch, for plans too, after the last look at
   * the store. A failure to tell stops no change.
   *
   * @since 0.2.0
   */
  default Optional<String> version(Deadline deadline) {
    return Optional.empty();
  }

  /**
   * Returns how much longer than the control's timeout this change may take, as one that must read
   * all of a large store. Asked once, ahead of {@link #before}, unless the mutation has a timeout
   * of its own.
   *
   * @since 0.2.0
   */
  default Duration extraTime(Deadline deadline) {
    return Duration.ZERO;
  }

  /** Narrates the action, with no secret in it. Asked again after {@link #act}. */
  String ran();

  /** Reads the target by key, with what goes along, what blocks it and who else is at risk. */
  Snapshot before(Deadline deadline);

  /** Stops what keeps the conversations busy and waits for that. Returns false if it cannot. */
  default boolean stop(Snapshot before, Deadline deadline) {
    return false;
  }

  /**
   * Opens the door, once, and says what is known of its answer. On an interrupt or a timeout it
   * stops the door, though not in the middle of a write that a repeat would not repair. The
   * interrupt flag stays set.
   */
  Receipt act(Snapshot before, Deadline deadline);

  /** Reads the same conversations again, and any that was created. Never from a cache. */
  Snapshot after(Snapshot before, Receipt receipt, Deadline deadline);

  @Override
  default void close() {}
}
