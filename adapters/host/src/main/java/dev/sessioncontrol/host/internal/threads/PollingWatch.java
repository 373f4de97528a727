package dev.sessioncontrol.host.internal.threads;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionWatch;
import dev.sessioncontrol.internal.AdapterFaults;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.SortKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lists a query again each second, and reports what differs. Listing is the one way to see a change
 * that holds for every store, a remote one included, whoever made it.
 */
public final class PollingWatch implements SessionWatch {
  /**
   * How fast a watch goes.
   *
   * @param interval from the start of one round to the start of the next
   * @param patience how long a round waits for a harness. A slower one is taken up by a later
   *     round. The first round waits an interval longer.
   */
  public record Pace(Duration interval, Duration patience) {}

  /** A listener that sets the pace of its watch, so that a test need not wait out real seconds. */
  public interface Paced {
    Pace pace();
  }

  private static final Pace USUAL_PACE = new Pace(Duration.ofSeconds(1), Duration.ofMillis(500));

  private final List<Source> sources;
  private final SessionQuery query;
  private final SessionListener listener;
  private final Pace pace;
  private final ExecutorService threads;
  private final Duration timeout;
  private final Set<SessionWatch> open;
  private final Thread thread = new DaemonThreads("watch").newThread(this::run);
  private final ReentrantLock delivery = new ReentrantLock();
  private volatile boolean closed;

  /** One harness's last good rows, and the listing of it that is under way. */
  private static final class Source {
    final HarnessId harness;
    final Function<Deadline, SessionPage> listing;
    List<SessionRow> rows = List.of();
    List<SessionProblem> problems = List.of();
    @Nullable Future<SessionPage> pending;
    Deadline deadline = Deadline.after(Duration.ZERO);

    Source(Map.Entry<HarnessId, Function<Deadline, SessionPage>> entry) {
      harness = entry.getKey();
      listing = entry.getValue();
    }

    void fail(Reason reason, String message) {
      problems = List.of(SessionProblem.failed(harness, reason, message));
    }
  }

  /** Each listing gives one harness's first page of the query, and is run on one of the threads. */
  public PollingWatch(
      Map<HarnessId, Function<Deadline, SessionPage>> listings,
      SessionQuery query,
      SessionListener listener,
      ExecutorService threads,
      Duration timeout,
      Set<SessionWatch> open) {
    Checks.require(
        query.cursor().isEmpty(), "A watch starts at the newest row, so cursor must be unset.");
    this.sources = listings.entrySet().stream().map(Source::new).toList();
    this.query = query;
    this.listener = requireNonNull(listener, "listener");
    this.pace = listener instanceof Paced paced ? paced.pace() : USUAL_PACE;
    this.threads = threads;
    this.timeout = timeout;
    this.open = open;
  }

  /** Starts the watch, which is among the open ones from now until it is closed. */
  public SessionWatch start() {
    open.add(this);
    thread.start();
    return this;
  }

  /** Does not wait for a call of the listener, which may itself be waiting for the caller. */
  @Override
  public void close() {
    closed = true;
    open.remove(this);
    if (delivery.tryLock()) {
      if (delivery.getHoldCount() == 1) {
        thread.interrupt();
      }
      delivery.unlock();
    }
  }

  private void run() {
    try {
      Map<SessionRef, SessionRow> shown = null;
      List<SessionProblem> reported = List.of();
      while (!closed) {
        Deadline nextRound = Deadline.after(pace.interval());
        Map<SessionRef, SessionRow> rows =
            look(shown == null ? pace.interval().plus(pace.patience()) : pace.patience());
        if (shown == null) {
          deliver(() -> listener.onRows(List.copyOf(rows.values())));
        } else {
          deliverDifference(shown, rows);
        }
        shown = rows;
        List<SessionProblem> problems =
            sources.stream().flatMap(source -> source.problems.stream()).toList();
        if (!problems.equals(reported)) {
          deliver(() -> listener.onProblems(problems));
          reported = problems;
        }
        TimeUnit.NANOSECONDS.sleep(closed ? 0 : nextRound.remaining().toNanos());
      }
    } catch (InterruptedException | RejectedExecutionException e) {
      // The watch or its control was closed.
    } finally {
      sources.stream()
          .map(source -> source.pending)
          .filter(Objects::nonNull)
          .forEach(pending -> pending.cancel(true));
    }
  }

  private Map<SessionRef, SessionRow> look(Duration patience) throws InterruptedException {
    for (Source source : sources) {
      if (source.pending == null) {
        Deadline deadline = Deadline.after(timeout);
        source.deadline = deadline;
        source.pending = threads.submit(() -> source.listing.apply(deadline));
      }
    }
    Deadline round = Deadline.after(patience);
    for (Source source : sources) {
      collect(source, requireNonNull(source.pending), round);
    }
    Map<SessionRef, SessionRow> rows = new LinkedHashMap<>();
    sources.stream()
        .flatMap(source -> source.rows.stream())
        .sorted(Comparator.comparing(SortKey::of))
        .limit(query.limit())
        .forEach(row -> rows.put(row.ref(), row));
    return rows;
  }

  private static void collect(Source source, Future<SessionPage> pending, Deadline round)
      throws InterruptedException {
    try {
      SessionPage page = pending.get(round.remaining().toNanos(), TimeUnit.NANOSECONDS);
      source.rows = page.sessions();
      source.problems = page.problems();
      source.pending = null;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SessionControlException error) {
        source.fail(error.reason(), error.getMessage());
      } else {
        source.fail(
            Reason.STORE_UNREADABLE, AdapterFaults.describe(requireNonNullElse(e.getCause(), e)));
      }
      source.pending = null;
    } catch (TimeoutException e) {
      // It stays pending, so that a harness which is stuck never holds more than one thread.
      if (source.deadline.expired()) {
        source.fail(Reason.TIMED_OUT, "Timed out while reading " + source.harness + ".");
      }
    }
  }

  private void deliverDifference(
      Map<SessionRef, SessionRow> shown, Map<SessionRef, SessionRow> rows) {
    shown.values().stream()
        .filter(row -> !rows.containsKey(row.ref()))
        .forEach(row -> deliver(() -> listener.onRemoved(row)));
    for (SessionRow row : rows.values()) {
      SessionRow earlier = shown.get(row.ref());
      if (earlier == null) {
        deliver(() -> listener.onAdded(row));
      } else if (!earlier.equals(row)) {
        deliver(() -> listener.onChanged(row));
      }
    }
  }

  private void deliver(Runnable event) {
    delivery.lock();
    try {
      if (!closed) {
        Log.calling("A session listener", event);
      }
    } finally {
      delivery.unlock();
    }
  }
}
