package dev.sessioncontrol.support.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Receipt;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one helper for each key between calls, and ends it when it has been idle for a while.
 *
 * @param <K> what makes two helpers interchangeable
 * @param <H> a helper, such as a private server
 */
public final class WarmPool<K, H extends WarmPool.Helper> implements AutoCloseable {
  /** Something that is costly to start. */
  public interface Helper extends AutoCloseable {
    boolean isUsable();

    @Override
    void close();
  }

  /** The use of a helper, which keeps it from being ended as idle. */
  public final class Lease implements AutoCloseable {
    private final K key;
    private final Slot slot;

    private Lease(K key, Slot slot) {
      this.key = key;
      this.slot = slot;
    }

    public H helper() {
      return slot.helper;
    }

    /** Ends the helper now, so that a request which it left unanswered cannot land later. */
    public void discard() {
      synchronized (WarmPool.this) {
        slots.remove(key, slot);
      }
      slot.helper.close();
    }

    @Override
    public void close() {
      release(key, slot);
    }
  }

  private final class Slot {
    final H helper;
    int users;
    @Nullable ScheduledFuture<?> expiry;

    Slot(H helper) {
      this.helper = helper;
    }
  }

  private final Map<K, Slot> slots = new HashMap<>();
  private final Duration idleTime;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, new DaemonThreads("idle"));

  public WarmPool() {
    this(Duration.ofMinutes(1));
  }

  WarmPool(Duration idleTime) {
    this.idleTime = idleTime;
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(idleTime.toNanos(), TimeUnit.NANOSECONDS);
    timer.allowCoreThreadTimeOut(true);
  }

  /** Returns the key's helper. {@code launch} must return at once, not when the helper is ready. */
  public synchronized Lease lease(K key, Supplier<H> launch) {
    if (timer.isShutdown()) {
      throw Checks.closedMeanwhile();
    }
    Slot slot = slots.get(key);
    if (slot != null && !slot.helper.isUsable()) {
      slots.remove(key);
      slot.helper.close();
      slot = null;
    }
    if (slot == null) {
      slot = new Slot(launch.get());
      slots.put(key, slot);
    }
    if (slot.expiry != null) {
      slot.expiry.cancel(false);
    }
    slot.users++;
    return new Lease(key, slot);
  }

  /**
   * Sends a change through the key's helper, and says how far it got. A helper whose answer is lost
   * is ended, so that the request cannot land after it was read back.
   *
   * @param awaitReady throws if nothing can be sent
   * @param request throws if it gets no answer
   */
  public Receipt change(
      K key, Supplier<H> launch, Consumer<H> awaitReady, Function<H, Receipt> request) {
    try (Lease lease = lease(key, launch)) {
      awaitReady.accept(lease.helper());
      Receipt receipt;
      try {
        receipt = request.apply(lease.helper());
      } catch (SessionControlException e) {
        receipt = Receipt.lost(e);
      }
      if (receipt.status() == Receipt.Status.LOST) {
        lease.discard();
      }
      return receipt;
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }

  private synchronized void release(K key, Slot slot) {
    if (--slot.users == 0 && !timer.isShutdown()) {
      slot.expiry =
          timer.schedule(() -> expire(key, slot), idleTime.toNanos(), TimeUnit.NANOSECONDS);
    }
  }

  private void expire(K key, Slot slot) {
    synchronized (this) {
      if (slot.users > 0 || !slots.remove(key, slot)) {
        return;
      }
    }
    slot.helper.close();
  }

  @Override
  public void close() {
    List<Slot> open;
    synchronized (this) {
      timer.shutdown();
      open = List.copyOf(slots.values());
      slots.clear();
    }
    open.forEach(slot -> slot.helper.close());
    DaemonThreads.stop(timer);
  }
}
