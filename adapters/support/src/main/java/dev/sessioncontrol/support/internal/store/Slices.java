package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.spi.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;

/** Shares the reading of many files among a few threads, which end with the call. */
public final class Slices {
  // A guest does not take every core.
  private static final int MOST_THREADS = 4;

  private Slices() {}

  /**
   * Cuts the items into slices, reads each on a thread of its own, and returns the results in
   * order.
   *
   * @param smallest the fewest items that are worth a thread
   */
  public static <T, R> List<R> read(
      List<T> items, int smallest, Function<List<T>, R> reader, Deadline deadline) {
    int threads = Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors());
    int count = Math.max(1, Math.min(threads, items.size() / smallest));
    List<FutureTask<R>> others = new ArrayList<>();
    try {
      for (int i = 1; i < count; i++) {
        List<T> slice = items.subList(items.size() * i / count, items.size() * (i + 1) / count);
        FutureTask<R> task = new FutureTask<>(() -> reader.apply(slice));
        others.add(task);
        DaemonThreads.start("read", task);
      }
      List<R> results = new ArrayList<>();
      results.add(reader.apply(items.subList(0, items.size() / count)));
      for (FutureTask<R> task : others) {
        results.add(deadline.await(task, "reading a store"));
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e.getCause());
    } finally {
      others.forEach(task -> task.cancel(true));
    }
  }
}
