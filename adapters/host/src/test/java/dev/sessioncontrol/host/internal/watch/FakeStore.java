package dev.sessioncontrol.host.internal.watch;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.NarrowQueries;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Rows in memory. A test makes the file events itself, or none. */
final class FakeStore implements RowSource {
  final HarnessId harness;
  final AtomicInteger listings = new AtomicInteger();

  /** A listing of a narrow query takes a permit between reading the rows and returning them. */
  final Semaphore gate = new Semaphore(1_000_000);

  /** Saying which files it has takes a permit. */
  final Semaphore namingGate = new Semaphore(1_000_000);

  volatile WatchedStore watched = WatchedStore.polled();
  volatile boolean canFind = true;
  volatile @Nullable String problem;

  private final Map<String, SessionRow> rows = new ConcurrentHashMap<>();
  private final AtomicInteger clock = new AtomicInteger();

  FakeStore(HarnessId harness) {
    this.harness = harness;
  }

  /** Makes it the newest row. */
  void put(String id, String title) {
    Instant now = Instant.ofEpochSecond(clock.incrementAndGet());
    rows.put(id, SessionRow.builder(SessionRef.of(harness, id), now).title(title).build());
  }

  void remove(String id) {
    rows.remove(id);
  }

  @Override
  public SessionPage list(SessionQuery query, Deadline deadline) {
    PageCollector page = new PageCollector(harness, query, null);
    rows.values().forEach(page::offer);
    Optional.ofNullable(problem).ifPresent(page::problem);
    if (NarrowQueries.isNarrow(query)) {
      listings.incrementAndGet();
      try {
        gate.acquire();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
    return page.toPage();
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    if (!canFind) {
      throw SessionControlException.of(Reason.STORE_UNREADABLE, "Cannot read.");
    }
    return Optional.ofNullable(rows.get(ref.id()));
  }

  @Override
  public WatchedStore store() {
    namingGate.acquireUninterruptibly();
    return watched;
  }
}
