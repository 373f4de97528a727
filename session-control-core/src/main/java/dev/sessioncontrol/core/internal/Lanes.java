package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs some items of a batch: each harness's in their order, and the harnesses side by side. The
 * calling thread starts every item and takes every result, so a listener that interrupts it stops
 * all that has not begun. Used once.
 *
 * @param <R> the result of an item, which the work gives in place of any exception
 */
final class Lanes<R> {
  /**
   * The items of one harness, by their index in the batch.
   *
   * @param width how many of them may be in flight
   */
  record Lane(HarnessId harness, Deque<Integer> waiting, int width) {}

  private record Flight(HarnessId harness, Overlap overlap, Thread thread) {}

  private final List<Lane> lanes;
  private final BiFunction<Integer, Overlap, R> work;
  private final BiConsumer<Integer, R> onEnd;
  private final Map<Integer, Flight> flights = new HashMap<>();

  /** What the items' threads want done on the calling one. */
  private final BlockingQueue<Runnable> news = new LinkedBlockingQueue<>();

  private @Nullable Error fatal;

  Lanes(List<Lane> lanes, BiFunction<Integer, Overlap, R> work, BiConsumer<Integer, R> onEnd) {
    this.lanes = lanes;
    this.work = work;
    this.onEnd = onEnd;
  }

  void run() {
    if (lanes.size() > 1
        || lanes.stream().anyMatch(lane -> lane.width > 1 && lane.waiting.size() > 1)) {
      try {
        runOnThreads();
      } finally {
        cancelFlights();
      }
    }
    if (fatal != null) {
      throw fatal;
    }
    // These are the items that an interrupt has left, or all of those that gain nothing by threads.
    lanes.stream()
        .flatMap(lane -> lane.waiting.stream())
        .forEach(index -> onEnd.accept(index, work.apply(index, Overlap.none())));
  }

  private void runOnThreads() {
    while (fatal == null && !Thread.currentThread().isInterrupted()) {
      // Results go first, so that nothing starts after a listener would have stopped the batch.
      if (news.isEmpty()) {
        lanes.forEach(this::startNext);
        if (flights.isEmpty()) {
          return;
        }
      }
      Interrupts.waitOut(() -> news.take().run());
    }
  }

  /** An item that is interrupted still reads back, and its result is still owed. */
  private void cancelFlights() {
    flights.values().forEach(flight -> flight.thread.interrupt());
    while (!flights.isEmpty()) {
      nextNews().run();
    }
  }

  private Runnable nextNews() {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return news.take();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void startNext(Lane lane) {
    List<Overlap> ahead =
        flights.values().stream()
            .filter(flight -> flight.harness.equals(lane.harness))
            .map(Flight::overlap)
            .toList();
    if (!lane.waiting.isEmpty()
        && ahead.size() < lane.width
        && ahead.stream().allMatch(Overlap::isAdmitted)) {
      int index = lane.waiting.remove();
      Overlap overlap = new Overlap(ahead, this::wakeUp);
      Thread thread = DaemonThreads.start("change", () -> fly(index, overlap));
      flights.put(index, new Flight(lane.harness, overlap, thread));
    }
  }

  private void wakeUp() {
    news.add(() -> {});
  }

  private void fly(int index, Overlap overlap) {
    try {
      R result = work.apply(index, overlap);
      land(index, overlap, () -> onEnd.accept(index, result));
    } catch (Error e) {
      land(index, overlap, () -> fatal = e);
    }
  }

  /** Posts the results of one harness in the order of its items. */
  private void land(int index, Overlap overlap, Runnable ending) {
    overlap.awaitEarlier();
    news.add(
        () -> {
          flights.remove(index);
          ending.run();
        });
    overlap.end();
  }
}
