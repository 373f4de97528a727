package dev.sessioncontrol.host.internal.watch;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionWatch;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.internal.Checks;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/**
 * All the watches of one control. They share one poller and one source of file events, and those
 * with the same query share their reading too. It has no thread until a watch is started.
 */
public final class Watches implements AutoCloseable {
  private final Poller poller;
  private final FileEvents files;
  private final Set<Watch> open = new HashSet<>();
  private boolean closed;

  /** Lives on the poller's thread. Each query names one harness. */
  private final Map<SessionQuery, Feed> feeds = new HashMap<>();

  /** Takes the threads that read stores, which the caller ends after closing this. */
  public Watches(ExecutorService readers, Duration timeout) {
    this(readers, timeout, new FileEvents(readers));
  }

  Watches(ExecutorService readers, Duration timeout, FileEvents files) {
    this.poller = new Poller(readers, timeout);
    this.files = files;
  }

  /** Starts a watch of these harnesses, whose problems are reported in the map's order. */
  public SessionWatch start(
      Map<HarnessId, RowSource> sources, SessionQuery query, SessionListener listener) {
    Checks.require(
        query.cursor().isEmpty(), "A watch starts at the newest row, so cursor must be unset.");
    Map<HarnessId, RowSource> asked = new LinkedHashMap<>(sources);
    Watch watch =
        new Watch(
            asked, query.limit(), listener, poller, same -> poller.run(() -> reconsider(same)));
    synchronized (this) {
      if (closed) {
        throw Checks.closedMeanwhile();
      }
      open.add(watch);
      poller.run(() -> asked.forEach((harness, source) -> feed(harness, query, source).add(watch)));
    }
    DaemonThreads.start("watch", watch::run);
    return watch;
  }

  /** Makes a change of the control's own, which a watch then need not wait for a poll to see. */
  public <T> T showing(Supplier<T> change) {
    try {
      return change.get();
    } finally {
      synchronized (this) {
        if (!open.isEmpty()) {
          poller.run(() -> feeds.values().forEach(Feed::suspectChange));
        }
      }
    }
  }

  private Feed feed(HarnessId harness, SessionQuery query, RowSource source) {
    return feeds.computeIfAbsent(
        query.toBuilder().harnesses(harness).build(),
        ofOne -> new Feed(harness, ofOne, source, poller, files));
  }

  private void reconsider(Watch watch) {
    if (watch.isClosed()) {
      feeds.values().removeIf(feed -> feed.remove(watch));
      synchronized (this) {
        open.remove(watch);
      }
    } else {
      feeds.values().forEach(Feed::advance);
    }
  }

  @Override
  public void close() {
    List<Watch> ending;
    synchronized (this) {
      closed = true;
      ending = List.copyOf(open);
    }
    ending.forEach(Watch::close);
    poller.close();
  }
}
