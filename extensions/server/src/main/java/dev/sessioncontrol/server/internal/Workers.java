package dev.sessioncontrol.server.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.host.internal.threads.Log;
import java.io.Closeable;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** A server's threads. Whoever submits work has bounded it. */
public final class Workers {
  /** A door in the middle of a write has 15 seconds to finish, and reading back has 5. */
  private static final Duration LAST_ANSWERS = Duration.ofSeconds(22);

  private final ExecutorService threads = DaemonThreads.pool("server");
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, new DaemonThreads("server-timer"));
  private final Set<Closeable> channels = ConcurrentHashMap.newKeySet();

  public Workers() {
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Returns false, and runs nothing, once the server is closing. */
  boolean start(Runnable task) {
    try {
      threads.execute(task);
      return true;
    } catch (RejectedExecutionException e) {
      return false;
    }
  }

  Future<?> after(Duration delay, Runnable task) {
    try {
      return timer.schedule(task, delay.toNanos(), NANOSECONDS);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.completedFuture(null);
    }
  }

  /** Has a channel closed with the server, even if its call ignores the interrupt. */
  void adopt(Closeable channel) {
    channels.add(channel);
  }

  void release(Closeable channel) {
    channels.remove(channel);
    Log.closing(channel);
  }

  public void close() {
    threads.shutdownNow();
    Interrupts.waitOut(() -> threads.awaitTermination(LAST_ANSWERS.toNanos(), NANOSECONDS));
    channels.forEach(this::release);
    DaemonThreads.stop(timer);
  }
}
