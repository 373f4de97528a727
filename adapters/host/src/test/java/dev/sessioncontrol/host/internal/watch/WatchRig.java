package dev.sessioncontrol.host.internal.watch;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionWatch;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.function.BooleanSupplier;

/** The watches of a control, without the control. */
final class WatchRig implements AutoCloseable {
  static final Duration OFTEN = Duration.ofMillis(5);
  static final Duration NEVER = Duration.ofDays(1);

  /** Two rows, of those with an "e" in their title. */
  static final SessionQuery QUERY = SessionQuery.builder().search("e").limit(2).build();

  private final ExecutorService threads = DaemonThreads.pool("test");
  private final Watches watches;

  WatchRig(Duration timeout, FileEvents.Opener opener) {
    watches = new Watches(threads, timeout, new FileEvents(threads, opener));
  }

  SessionWatch start(SessionListener listener, Duration interval, FakeStore... stores) {
    Map<HarnessId, RowSource> sources = new LinkedHashMap<>();
    for (FakeStore store : stores) {
      sources.put(store.harness, store);
    }
    SessionWatch watch = watches.start(sources, QUERY, listener);
    watch.setInterval(interval);
    return watch;
  }

  /** The test's own timeout is the limit. */
  static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(5);
    }
  }

  @Override
  public void close() {
    watches.close();
    DaemonThreads.stop(threads);
  }
}
