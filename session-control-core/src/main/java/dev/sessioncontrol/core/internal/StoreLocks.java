package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Has the changes to one store take turns, in the order in which they came. The items of one batch
 * share a turn, unless another caller came between them.
 */
final class StoreLocks {
  private record Place(Batch batch, CompletableFuture<Boolean> granted) {}

  /** A store has a queue only while someone wants it. */
  private final Map<StoreKey, Deque<Place>> queues = new HashMap<>();

  <T> T holding(StoreKey key, Batch batch, Deadline deadline, Supplier<T> work) {
    Place place = new Place(batch, new CompletableFuture<>());
    update(key, queue -> queue.add(place));
    try {
      deadline.await(
          place.granted, "waiting for another change to the " + key.harness() + " store");
      return work.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("A turn is only ever granted.", e);
    } finally {
      update(key, queue -> queue.remove(place));
    }
  }

  private synchronized void update(StoreKey key, Consumer<Deque<Place>> change) {
    Deque<Place> queue = queues.computeIfAbsent(key, first -> new ArrayDeque<>());
    change.accept(queue);
    if (queue.isEmpty()) {
      queues.remove(key);
      return;
    }
    Batch first = queue.getFirst().batch;
    queue.stream()
        .takeWhile(place -> place.batch.equals(first))
        .forEach(place -> place.granted.complete(true));
  }
}
