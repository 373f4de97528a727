package dev.sessioncontrol.host.internal.watch;

import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The one thread that keeps the state and the time of all a control's watches. It reads no store
 * and calls no listener, so that nothing holds it up.
 */
final class Poller implements AutoCloseable {
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, new DaemonThreads("poller"), new ThreadPoolExecutor.DiscardPolicy());
  private final ExecutorService readers;
  private final Duration timeout;

  Poller(ExecutorService readers, Duration timeout) {
    this.readers = readers;
    this.timeout = timeout;
    thread.setRemoveOnCancelPolicy(true);
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    thread.setKeepAliveTime(10, TimeUnit.SECONDS);
    thread.allowCoreThreadTimeOut(true);
  }

  Duration timeout() {
    return timeout;
  }

  Deadline deadline() {
    return Deadline.after(timeout);
  }

  void run(Runnable step) {
    thread.execute(logged(step));
  }

  Future<?> runIn(long nanos, Runnable step) {
    return thread.schedule(logged(step), nanos, TimeUnit.NANOSECONDS);
  }

  /** Reads on another thread. It is cancelled at once if the control is closed. */
  <T> Future<T> read(Callable<T> reading) {
    return read(reading, done -> {});
  }

  /** Does the same, and hands the result to a step on this thread unless it was cancelled. */
  <T> Future<T> read(Callable<T> reading, Consumer<Future<T>> then) {
    FutureTask<T> task =
        new FutureTask<>(reading) {
          @Override
          protected void done() {
            if (!isCancelled()) {
              Poller.this.run(() -> then.accept(this));
            }
          }
        };
    try {
      readers.execute(task);
    } catch (RejectedExecutionException e) {
      task.cancel(false);
    }
    return task;
  }

  /** Lets the steps that were asked for end, since they give back what the watches held. */
  @Override
  public void close() {
    thread.shutdown();
    Interrupts.waitOut(() -> thread.awaitTermination(5, TimeUnit.SECONDS));
  }

  private static Runnable logged(Runnable step) {
    return () -> Log.calling("A watch", step);
  }
}
