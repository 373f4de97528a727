package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.spi.Deadline;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** One fair lock for each store that is being changed, kept only while someone wants it. */
final class StoreLocks {
  private record Shared(ReentrantLock lock, int users) {}

  private final Map<StoreKey, Shared> locks = new ConcurrentHashMap<>();

  <T> T holding(StoreKey key, Deadline deadline, Supplier<T> work) {
    Shared shared =
        locks.merge(
            key,
            new Shared(new ReentrantLock(true), 1),
            (old, fresh) -> new Shared(old.lock, old.users + 1));
    try {
      deadline.acquire(
          shared.lock, "waiting for another change to the " + key.harness() + " store");
      try {
        return work.get();
      } finally {
        shared.lock.unlock();
      }
    } finally {
      locks.computeIfPresent(
          key, (same, old) -> old.users == 1 ? null : new Shared(old.lock, old.users - 1));
    }
  }
}
