package dev.sessioncontrol.idehost.plugin;

import java.awt.EventQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs the library's blocking calls off the event thread, and hands their results back to it. */
final class Background implements AutoCloseable {
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "sessions-panel");
            thread.setDaemon(true);
            return thread;
          });

  /** Returns what cancels the call. */
  <T> Runnable run(Supplier<T> call, Consumer<T> onResult, Consumer<RuntimeException> onFailure) {
    try {
      Future<?> running =
          threads.submit(
              () -> {
                try {
                  T result = call.get();
                  EventQueue.invokeLater(() -> onResult.accept(result));
                } catch (RuntimeException e) {
                  EventQueue.invokeLater(() -> onFailure.accept(e));
                }
              });
      return () -> running.cancel(true);
    } catch (RejectedExecutionException e) {
      // The plugin is being disposed of, and nobody is left to show a result to.
      return () -> {};
    }
  }

  /** A change that is under way is interrupted, and given time to stop its door. */
  @Override
  public void close() {
    threads.shutdownNow();
    try {
      threads.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
