package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Shares the reading of many conversations among a few threads, which stop when the caller is
 * interrupted.
 */
record Sweeps(Harnesses harnesses, FanOut fanOut, Duration timeout) {
  // A guest does not take every core.
  private static final int MOST_THREADS = 4;

  /** An open reading keeps a harness from trimming its database's log, or even from writing. */
  private static final Duration LIFE_OF_A_SCAN = Duration.ofMillis(100);

  private static final String DOING = "reading conversations";

  /** Returns the deadline of a step that starts now. */
  Deadline deadline() {
    return Deadline.after(timeout);
  }

  /** Returns every conversation of some harnesses, archived ones and children too. */
  List<Listed> everything(Collection<HarnessId> asked, Problems problems) {
    SessionQuery query =
        SessionQuery.builder()
            .harnesses(asked)
            .state(SessionQuery.State.ALL)
            .children(true)
            .build();
    MergedContents contents =
        new MergedContents(this, query, Map.of(), MergedContents.LARGEST_STEP, problems);
    List<Listed> all = new ArrayList<>();
    while (contents.listMore()) {
      Stream.generate(contents::next).takeWhile(Objects::nonNull).forEach(all::add);
    }
    return all;
  }

  /**
   * Works on items until there is no next one, and returns when all that were begun are done.
   *
   * @param next is called by one thread at a time, and must not wait, as that thread may hold a
   *     database
   */
  <T> void run(Supplier<Optional<T>> next, BiConsumer<T, Scan> work) {
    Object turn = new Object();
    Supplier<Optional<T>> inTurn =
        () -> {
          synchronized (turn) {
            return next.get();
          }
        };
    CompletionService<Boolean> pool = new ExecutorCompletionService<>(fanOut.threads());
    List<Future<Boolean>> workers = new ArrayList<>();
    try {
      deadline().check(DOING);
      for (int left = Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors());
          left > 0;
          left--) {
        workers.add(pool.submit(() -> workOn(inTurn, work), true));
      }
      for (int left = workers.size(); left > 0; left--) {
        pool.take().get();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SessionControlException.of(Reason.CANCELLED, "Interrupted while " + DOING + ".");
    } catch (ExecutionException | RejectedExecutionException e) {
      throw fanOut.threads().isShutdown()
          ? Checks.closedMeanwhile()
          : Failures.describe(requireNonNullElse(e.getCause(), e), Reason.STORE_UNREADABLE);
    } finally {
      workers.forEach(worker -> worker.cancel(true));
    }
  }

  private <T> void workOn(Supplier<Optional<T>> next, BiConsumer<T, Scan> work) {
    Optional<T> item = next.get();
    while (item.isPresent()) {
      Deadline life = Deadline.after(LIFE_OF_A_SCAN);
      Scan scan = new Scan(Deadline.after(timeout.plus(LIFE_OF_A_SCAN)));
      try {
        do {
          scan.deadline().check(DOING);
          work.accept(item.get(), scan);
          item = next.get();
        } while (item.isPresent() && !life.expired());
      } finally {
        Failures.logging("ending a scan", scan::close);
      }
    }
  }
}
