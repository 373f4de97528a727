package dev.sessioncontrol.spi;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;

/** A point in time by which work must end, on the monotonic clock. */
public final class Deadline {
  private final long endNanos;

  private Deadline(long endNanos) {
    this.endNanos = endNanos;
  }

  /** Returns the deadline that is this long from now. */
  public static Deadline after(Duration duration) {
    return new Deadline(System.nanoTime() + duration.toNanos());
  }

  /** Returns the time left, which is never negative. */
  public Duration remaining() {
    return Duration.ofNanos(Math.max(0, endNanos - System.nanoTime()));
  }

  /** Returns whether the time is up. Unlike {@link #check}, it does not look for an interrupt. */
  public boolean expired() {
    return remaining().isZero();
  }

  /**
   * Throws if the thread is interrupted or the time is up. Call it in long loops.
   *
   * @param doing completes "Timed out while", as in {@code "reading the store"}
   * @throws SessionControlException {@code CANCELLED} or {@code TIMED_OUT}
   */
  public void check(String doing) {
    if (Thread.currentThread().isInterrupted() || expired()) {
      throw ended(doing);
    }
  }

  /** Sleeps between two polls, then does as {@link #check}. */
  public void pause(Duration interval, String doing) {
    try {
      TimeUnit.NANOSECONDS.sleep(Math.min(interval.toNanos(), remaining().toNanos()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    check(doing);
  }

  /**
   * Waits for a result, or throws as {@link #check}. The future is not cancelled.
   *
   * @throws ExecutionException if the work itself failed
   */
  public <T> T await(Future<T> future, String doing) throws ExecutionException {
    try {
      return future.get(remaining().toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ended(doing);
    } catch (TimeoutException e) {
      throw ended(doing);
    }
  }

  /** Takes a lock, or throws as {@link #check}. */
  public void acquire(Lock lock, String doing) {
    try {
      if (lock.tryLock(remaining().toNanos(), TimeUnit.NANOSECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw ended(doing);
  }

  private static SessionControlException ended(String doing) {
    return Thread.currentThread().isInterrupted()
        ? SessionControlException.of(Reason.CANCELLED, "Interrupted while " + doing + ".")
        : SessionControlException.of(
            Reason.TIMED_OUT, "Timed out while " + doing + ". A longer timeout may help.");
  }
}
