package dev.sessioncontrol.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a watch that is told not to poll, so that it misses a change unless the adapter has
 * named the files. A store that is polled in any case is left alone.
 */
final class WatchedRows implements SessionListener, AutoCloseable {
  private final Trial trial;
  private final SessionQuery query;
  private final @Nullable SessionControl watching;
  private final Map<SessionRef, SessionRow> rows = new ConcurrentHashMap<>();
  private final Set<SessionRef> deleted = ConcurrentHashMap.newKeySet();
  private final CountDownLatch begun = new CountDownLatch(1);

  private WatchedRows(Trial trial, @Nullable SessionControl watching) {
    this.trial = trial;
    this.query = trial.query().state(SessionQuery.State.ALL).build();
    this.watching = watching;
  }

  static WatchedRows follow(Trial trial, SafetyFixture fixture, SpyAdapter spy)
      throws InterruptedException {
    if (Platform.current() != Platform.UNIX
        || !isLocal(trial.control())
        || !(spy.harness() instanceof WatchedStore.Owner owner)
        || owner.watchedStore().places().isEmpty()) {
      return new WatchedRows(trial, null);
    }
    SessionControl control = fixture.open();
    WatchedRows watched = new WatchedRows(trial, control);
    control.watch(watched.query, watched).setInterval(Duration.ofDays(1));
    watched.begun.await();
    return watched;
  }

  /** The testkit does not depend on core, and so cannot name its class. */
  private static boolean isLocal(SessionControl control) {
    return control.getClass().getPackageName().startsWith("dev.sessioncontrol.core.");
  }

  /** Waits until the watch has the rows that a listing has. */
  void assertKeepsUp(String after) throws InterruptedException {
    if (watching == null) {
      return;
    }
    Deadline deadline = Deadline.after(Duration.ofMinutes(1));
    while (!listed().equals(Set.copyOf(rows.values()))) {
      if (deadline.expired()) {
        assertEquals(listed(), Set.copyOf(rows.values()), "a watch's rows after " + after);
      }
      Thread.sleep(50);
    }
  }

  /** Waits likewise, after the store was moved aside with a conversation in it. */
  void assertIsNotCalledDeleted(SessionRef kept) throws InterruptedException {
    assertKeepsUp("its store was moved");
    assertFalse(deleted.contains(kept), "whether a watch calls a row of a moved store deleted");
  }

  private Set<SessionRow> listed() {
    return Set.copyOf(trial.control().list(query).sessions());
  }

  @Override
  public void onRows(List<SessionRow> first) {
    first.forEach(this::onAdded);
    begun.countDown();
  }

  @Override
  public void onAdded(SessionRow row) {
    rows.put(row.ref(), row);
  }

  @Override
  public void onChanged(SessionRow row) {
    onAdded(row);
  }

  @Override
  public void onRemoved(SessionRow row) {
    rows.remove(row.ref());
  }

  @Override
  public void onDeleted(SessionRow row) {
    deleted.add(row.ref());
    onRemoved(row);
  }

  @Override
  public void close() {
    if (watching != null) {
      watching.close();
    }
  }
}
