package dev.sessioncontrol.host.internal.threads;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes named daemon threads that hold on to no class loader or thread-local of the host. */
public record DaemonThreads(String purpose) implements ThreadFactory {

  /** Returns a pool that starts a thread whenever all are busy, and ends those that stay idle. */
  public static ExecutorService pool(String purpose) {
    return new ThreadPoolExecutor(
        0,
        Integer.MAX_VALUE,
        10,
        TimeUnit.SECONDS,
        new SynchronousQueue<>(),
        new DaemonThreads(purpose));
  }

  /** Runs a task on a new thread. */
  public static Thread start(String purpose, Runnable task) {
    Thread thread = new DaemonThreads(purpose).newThread(task);
    thread.start();
    return thread;
  }

  /** Interrupts an executor's tasks and waits briefly for them, keeping the caller's interrupt. */
  public static void stop(ExecutorService executor) {
    executor.shutdownNow();
    Interrupts.waitOut(() -> executor.awaitTermination(5, TimeUnit.SECONDS));
  }

  @Override
  public Thread newThread(Runnable task) {
    Thread thread = new Thread(null, task, "session-control-" + purpose, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }
}
