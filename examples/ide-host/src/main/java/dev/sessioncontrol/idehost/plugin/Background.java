package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.SessionControl;
import java.awt.EventQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The threads that the library is called on, and the way back to the event thread. */
final class Background implements AutoCloseable {
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "sessions-panel");
            thread.setDaemon(true);
            return thread;
          });

  AsyncSessionControl viewOf(SessionControl control) {
    return AsyncSessionControl.of(control, threads);
  }

  /** Hands the end of a call to the event thread, which reports what a handler throws. */
  static <T> void whenDone(
      CompletableFuture<T> call, Consumer<T> onResult, Consumer<Throwable> onFailure) {
    var unused =
        call.whenComplete(
            (result, failure) ->
                EventQueue.invokeLater(
                    failure == null
                        ? () -> onResult.accept(result)
                        : () -> onFailure.accept(failure)));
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
