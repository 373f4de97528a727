package dev.sessioncontrol.host.internal.threads;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A listener's connections that have not yet shown who they are. When it is full, the one that has
 * waited longest makes way, so silent ones can neither pile up nor keep a caller out.
 */
public final class Lobby<T> {
  private static final int PLACES = 128;

  /** What each is given before it must make way, so that a burst of real callers loses none. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Map<T, Long> arrivals = new LinkedHashMap<>();
  private final Consumer<T> turnAway;

  /**
   * Makes an empty one. {@code turnAway} must not block, and is never run for one that has left.
   */
  public Lobby(Consumer<T> turnAway) {
    this.turnAway = turnAway;
  }

  /** Takes a place, after a second's wait at most. */
  public synchronized void enter(T newcomer) throws InterruptedException {
    while (arrivals.size() >= PLACES) {
      Map.Entry<T, Long> oldest = arrivals.entrySet().iterator().next();
      long left = GRACE.toNanos() - (System.nanoTime() - oldest.getValue());
      if (left > 0) {
        NANOSECONDS.timedWait(this, left);
      } else {
        turnAway.accept(oldest.getKey());
        leave(oldest.getKey());
      }
    }
    arrivals.put(newcomer, System.nanoTime());
  }

  /** Gives up a place, if it is still held. */
  public synchronized void leave(T waiting) {
    arrivals.remove(waiting);
    notifyAll();
  }
}
