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
  static final int PLACES = 128;

  /** What each is given before it must make way, so that a burst of real callers loses none. */
  public static final Duration USUAL_GRACE = Duration.ofSeconds(1);

  private final Map<T, Long> arrivals = new LinkedHashMap<>();
  private final Duration grace;
  private final Consumer<T> turnAway;

  /**
   * Makes an empty one. {@code turnAway} must not block, and is never run for one that has left.
   */
  public Lobby(Duration grace, Consumer<T> turnAway) {
    this.grace = grace;
    this.turnAway = turnAway;
  }

  /** Takes a place, after waiting out the grace at most. */
  public synchronized void enter(T newcomer) throws InterruptedException {
    while (arrivals.size() >= PLACES) {
      Map.Entry<T, Long> oldest = arrivals.entrySet().iterator().next();
      long left = grace.toNanos() - (System.nanoTime() - oldest.getValue());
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
