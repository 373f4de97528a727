package dev.sessioncontrol.server.internal;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Keeps a few things between one page and the next. What has waited too long is dropped, and so is
 * the oldest when room is needed. Thread-safe.
 */
final class Shelf<K, V> {
  private static final Duration IDLE = Duration.ofMinutes(2);

  private record Waiting<T>(T value, Future<?> expiry) {}

  private final Workers workers;
  private final int room;
  private final Consumer<V> onDropped;
  private final Map<K, Waiting<V>> waiting = new LinkedHashMap<>();

  Shelf(Workers workers, int room, Consumer<V> onDropped) {
    this.workers = workers;
    this.room = room;
    this.onDropped = onDropped;
  }

  synchronized void keep(K key, V value) {
    drop(key);
    if (waiting.size() == room) {
      drop(waiting.keySet().iterator().next());
    }
    waiting.put(key, new Waiting<>(value, workers.after(IDLE, () -> drop(key))));
  }

  synchronized Optional<V> take(K key) {
    Optional<Waiting<V>> found = Optional.ofNullable(waiting.remove(key));
    found.ifPresent(was -> was.expiry().cancel(false));
    return found.map(Waiting::value);
  }

  synchronized void dropAll() {
    List.copyOf(waiting.keySet()).forEach(this::drop);
  }

  private void drop(K key) {
    take(key).ifPresent(onDropped);
  }
}
