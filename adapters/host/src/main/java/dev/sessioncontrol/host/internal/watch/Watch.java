package dev.sessioncontrol.host.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionWatch;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.PageListener;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges the pages that its feeds hand it, and tells its listener what differs, on a thread of its
 * own. It keeps only the latest page of each, so a slow listener has no queue behind it.
 */
final class Watch implements SessionWatch {
  private static final Duration USUAL_INTERVAL = Duration.ofSeconds(1);
  private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(1);
  private static final Duration LONGEST_INTERVAL = Duration.ofDays(1);

  /** How long the first rows wait for those of a slower harness. */
  private static final Duration PATIENCE = Duration.ofMillis(1500);

  /** How long the other events wait to learn whether a row was deleted. */
  private static final Duration LONGEST_FIND = Duration.ofSeconds(5);

  private final Map<HarnessId, RowSource> sources;
  private final int limit;
  private final SessionListener listener;
  private final Poller poller;
  private final Consumer<Watch> onChange;

  private final Map<HarnessId, SessionPage> pages = new HashMap<>();
  private boolean hasNews;
  private boolean paused;
  private boolean closed;
  private Duration interval = USUAL_INTERVAL;
  private @Nullable Future<?> finding;

  /** Takes what to tell when the watch has been paused, resumed, closed or given an interval. */
  Watch(
      Map<HarnessId, RowSource> sources,
      int limit,
      SessionListener listener,
      Poller poller,
      Consumer<Watch> onChange) {
    this.sources = sources;
    this.limit = limit;
    this.listener = requireNonNull(listener, "listener");
    this.poller = poller;
    this.onChange = onChange;
  }

  @Override
  public void pause() {
    change(() -> paused = true);
  }

  @Override
  public void resume() {
    change(() -> paused = false);
  }

  @Override
  public void setInterval(Duration wanted) {
    Checks.require(
        wanted.compareTo(SHORTEST_INTERVAL) >= 0 && wanted.compareTo(LONGEST_INTERVAL) <= 0,
        "interval must be from a millisecond to a day, but is " + wanted + ".");
    change(() -> interval = wanted);
  }

  /** Does not wait for a call of the listener, which may itself be waiting for the caller. */
  @Override
  public void close() {
    change(
        () -> {
          closed = true;
          if (finding != null) {
            finding.cancel(true);
          }
        });
  }

  private synchronized void change(Runnable change) {
    change.run();
    notifyAll();
    onChange.accept(this);
  }

  synchronized boolean isClosed() {
    return closed;
  }

  /** Returns the nanoseconds between two polls, or "never" for a watch that wants no reading. */
  synchronized long interval() {
    return paused || closed ? Schedule.NEVER : interval.toNanos();
  }

  synchronized void update(HarnessId harness, SessionPage page) {
    if (!page.equals(pages.put(harness, page))) {
      hasNews = true;
      notifyAll();
    }
  }

  /** Calls the listener until the watch is closed. */
  void run() {
    try {
      awaitFirstRows();
      Map<SessionRef, SessionRow> shown = null;
      List<SessionProblem> reported = List.of();
      for (List<SessionPage> latest = nextPages(); latest != null; latest = nextPages()) {
        List<SessionRow> rows =
            FirstPage.newest(latest.stream().flatMap(page -> page.sessions().stream()), limit);
        List<SessionProblem> problems =
            latest.stream().flatMap(page -> page.problems().stream()).toList();
        if (listener instanceof PageListener whole) {
          deliver(() -> whole.onPage(rows, problems));
          continue;
        }
        Map<SessionRef, SessionRow> byRef = new LinkedHashMap<>();
        rows.forEach(row -> byRef.put(row.ref(), row));
        if (shown == null) {
          deliver(() -> listener.onRows(rows));
        } else {
          deliverDifference(shown, byRef);
        }
        shown = byRef;
        if (!problems.equals(reported)) {
          deliver(() -> listener.onProblems(problems));
          reported = problems;
        }
      }
    } catch (InterruptedException e) {
      // The host program has ended this thread, and with it the watch.
    } finally {
      close();
    }
  }

  /**
   * No rows would look like an empty store, so then it waits for every harness to answer or fail.
   */
  private synchronized void awaitFirstRows() throws InterruptedException {
    Deadline patience = Deadline.after(PATIENCE);
    while (!closed && pages.size() < sources.size()) {
      if (pages.values().stream().allMatch(page -> page.sessions().isEmpty())) {
        wait();
      } else if (patience.expired()) {
        break;
      } else {
        TimeUnit.NANOSECONDS.timedWait(this, patience.remaining().toNanos());
      }
    }
    hasNews = true;
  }

  /** Waits for a change, and returns a page for each harness; null once the watch is closed. */
  private synchronized @Nullable List<SessionPage> nextPages() throws InterruptedException {
    while (!closed && (paused || !hasNews)) {
      wait();
    }
    hasNews = false;
    return closed
        ? null
        : sources.keySet().stream()
            .map(id -> pages.containsKey(id) ? pages.get(id) : notYetRead(id))
            .toList();
  }

  private static SessionPage notYetRead(HarnessId harness) {
    String message = "Still reading " + harness + ". Its rows will follow.";
    return SessionPage.builder()
        .problems(List.of(SessionProblem.failed(harness, Reason.TIMED_OUT, message)))
        .build();
  }

  private void deliverDifference(
      Map<SessionRef, SessionRow> shown, Map<SessionRef, SessionRow> rows)
      throws InterruptedException {
    Set<HarnessId> unanswering = new HashSet<>();
    for (SessionRow row : shown.values()) {
      if (!rows.containsKey(row.ref())) {
        deliver(
            isDeleted(row.ref(), unanswering)
                ? () -> listener.onDeleted(row)
                : () -> listener.onRemoved(row));
      }
    }
    for (SessionRow row : rows.values()) {
      SessionRow earlier = shown.get(row.ref());
      if (earlier == null) {
        deliver(() -> listener.onAdded(row));
      } else if (!earlier.equals(row)) {
        deliver(() -> listener.onChanged(row));
      }
    }
  }

  /**
   * Unreadable is never absent. A harness that has not answered once is asked about no more rows.
   */
  private boolean isDeleted(SessionRef ref, Set<HarnessId> unanswering)
      throws InterruptedException {
    Future<Optional<SessionRow>> found;
    synchronized (this) {
      if (!awaitActive() || unanswering.contains(ref.harness())) {
        return false;
      }
      RowSource source = requireNonNull(sources.get(ref.harness()));
      found = poller.read(() -> source.find(ref, Deadline.after(LONGEST_FIND)));
      finding = found;
    }
    try {
      return found.get(LONGEST_FIND.toNanos(), TimeUnit.NANOSECONDS).isEmpty();
    } catch (TimeoutException e) {
      found.cancel(true);
      unanswering.add(ref.harness());
      return false;
    } catch (ExecutionException | CancellationException e) {
      Log.debug("Cannot tell whether " + ref + " was deleted", e);
      return false;
    }
  }

  private void deliver(Runnable event) throws InterruptedException {
    if (awaitActive()) {
      Log.calling("A session listener", event);
    }
  }

  /** Waits out a pause, and returns whether the watch is still open. */
  private synchronized boolean awaitActive() throws InterruptedException {
    while (paused && !closed) {
      wait();
    }
    return !closed;
  }
}
