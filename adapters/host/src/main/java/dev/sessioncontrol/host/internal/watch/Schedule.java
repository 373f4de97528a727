package dev.sessioncontrol.host.internal.watch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Says when a store is next to be read, so that the share of time spent on it is bounded whatever
 * its size. Times are nanoseconds since the feed began.
 */
final class Schedule {
  static final long NEVER = Long.MAX_VALUE;

  /** An agent that writes all the time is looked at no more often than this. */
  private static final long LEAST_GAP = MILLISECONDS.toNanos(100);

  /** A listing that takes longer is too slow to wait for when a change is known of. */
  private static final long SLOW = MILLISECONDS.toNanos(50);

  // From one look to the next, in multiples of the time that a look takes.
  private static final int WHEN_NEEDED = 5;
  private static final int WHEN_IN_DOUBT = 500;
  private static final int FOR_SAFETY = 2000;

  private static final int INTERVALS_FOR_SAFETY = 30;

  // A commit becomes readable some time after its last write, and that makes no event.
  private static final long FIRST_ECHO = MILLISECONDS.toNanos(150);
  private static final long LAST_ECHO = SECONDS.toNanos(10);
  private static final int ECHO_GROWTH = 8;

  /** The times of one kind of look. */
  static final class Looks {
    private long startedAt = -LEAST_GAP;
    private long cost;
    private long costBefore;

    void started(long now) {
      startedAt = now;
    }

    void ended(long now) {
      costBefore = cost;
      cost = now - startedAt;
    }

    /** The time of a failure says nothing of the store's size. */
    void failed() {
      cost = 0;
    }

    long startedAt() {
      return startedAt;
    }

    /** Goes by the quicker of the last two, so that one slow look delays nothing. */
    private long after(long gap) {
      return startedAt + Math.max(gap, WHEN_NEEDED * Math.min(cost, costBefore));
    }
  }

  final Looks listings = new Looks();
  final Looks lookUps = new Looks();

  private long committedAt;
  private long echo = NEVER;

  /** Returns when to list if nothing is known to have changed. */
  long nextPoll(long interval, Coverage coverage) {
    return switch (coverage) {
      case NONE -> listings.after(interval);
      case MOST -> listings.after(Math.max(interval, WHEN_IN_DOUBT * listings.cost));
      case ALL -> listings.after(safetyGap(interval));
    };
  }

  /** Returns the time after which it is worth checking that events have told everything. */
  long safetyGap(long interval) {
    return Math.max(INTERVALS_FOR_SAFETY * interval, FOR_SAFETY * listings.cost);
  }

  long soonestListing() {
    return listings.after(LEAST_GAP);
  }

  long soonestLookUp() {
    return lookUps.after(LEAST_GAP);
  }

  boolean isListingSlow() {
    return listings.cost > SLOW;
  }

  void committed(long now) {
    committedAt = now;
    echo = FIRST_ECHO;
  }

  /** Returns when to look once more for the last commit. */
  long nextEcho() {
    return echo == NEVER ? NEVER : committedAt + echo;
  }

  void echoed() {
    echo = echo * ECHO_GROWTH > LAST_ECHO ? NEVER : echo * ECHO_GROWTH;
  }
}
