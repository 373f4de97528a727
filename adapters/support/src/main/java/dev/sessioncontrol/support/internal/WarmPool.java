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

  /** The use of a helper, which keeps it from being ended as idle. Each user closes it once. */
  public final class Lease implements AutoCloseable {
    private final K key;
    private final H helper;
    private int users;
    private @Nullable ScheduledFuture<?> expiry;

    private Lease(K key, H helper) {
      this.key = key;
      this.helper = helper;
    }

    public H helper() {
      return helper;
    }

    /** Ends the helper now, so that a request which it left unanswered cannot land later. */
    public void discard() {
      synchronized (WarmPool.this) {
        leases.remove(key, this);
      }
      helper.close();
    }

    @Override
    public void close() {
      synchronized (WarmPool.this) {
        if (--users == 0 && !timer.isShutdown()) {
          expiry = timer.schedule(this::expire, idleTime.toNanos(), TimeUnit.NANOSECONDS);
        }
      }
    }

    private void expire() {
      synchronized (WarmPool.this) {
        if (users > 0 || !leases.remove(key, this)) {
          return;
        }
      }
      helper.close();
    }
  }

  private final Map<K, Lease> leases = new HashMap<>();
  private final Duration idleTime;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, new DaemonThreads("idle"));

  public WarmPool() {
    this(Duration.ofMinutes(1));
  }

  public WarmPool(Duration idleTime) {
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
    Lease lease = leases.get(key);
    if (lease != null && !lease.helper.isUsable()) {
      leases.remove(key);
      lease.helper.close();
      lease = null;
    }
    if (lease == null) {
      lease = new Lease(key, launch.get());
      leases.put(key, lease);
    }
    if (lease.expiry != null) {
      lease.expiry.cancel(false);
    }
    lease.users++;
    return lease;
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

  @Override
  public void close() {
    List<Lease> open;
    synchronized (this) {
      timer.shutdown();
      open = List.copyOf(leases.values());
      leases.clear();
    }
    open.forEach(lease -> lease.helper.close());
    DaemonThreads.stop(timer);
  }
}
