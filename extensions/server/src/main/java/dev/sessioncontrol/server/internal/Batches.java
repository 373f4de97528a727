package dev.sessioncontrol.server.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Runs batches, at once or a step a request. Stepping gives the caller progress on every transport,
 * and lets nothing run that it has not asked for: a batch whose caller is gone goes no further.
 */
public final class Batches {
  private static final int MOST_OPEN = 64;
  private static final Duration LEASE = Duration.ofMinutes(5);

  private final SessionControl control;
  private final Calls calls;
  private final Workers workers;
  private final Map<String, Stepped> open = new ConcurrentHashMap<>();

  public Batches(SessionControl control, Calls calls, Workers workers) {
    this.control = control;
    this.calls = calls;
    this.workers = workers;
  }

  Object planAll(SessionVerb verb, List<SessionMutation> mutations) {
    return all(control.planAll(verb, mutations), "plan", ValueWriter::plan);
  }

  Object mutateAll(SessionVerb verb, List<SessionMutation> mutations) {
    return all(control.mutateAll(verb, mutations), "outcome", ValueWriter::outcome);
  }

  /** Starts a batch, and returns its first result. */
  Object begin(String name, SessionVerb verb, List<SessionMutation> mutations) {
    if (mutations.isEmpty()) {
      return mutateAll(verb, mutations);
    }
    Stepped batch = new Stepped(name, verb, mutations);
    synchronized (this) {
      if (open.size() >= MOST_OPEN) {
        throw SessionControlException.of(
            Reason.IN_USE, MOST_OPEN + " batches are under way already. Try again later.");
      }
      if (open.putIfAbsent(name, batch) != null) {
        throw Checks.badArgument("A batch named " + Text.quoted(name) + " is under way already.");
      }
    }
    return batch.step(true);
  }

  Object next(String name) {
    Stepped batch = open.get(name);
    if (batch == null) {
      throw ended();
    }
    return batch.step(false);
  }

  private static SessionControlException ended() {
    return SessionControlException.of(
        Reason.CANCELLED,
        "The batch has ended, was cancelled or waited too long. Its other items were not run.");
  }

  private static <T> Object all(
      List<BatchResult<T>> results, String key, Function<T, JsonMap> writer) {
    List<Integer> indexes = IntStream.range(0, results.size()).boxed().toList();
    return new JsonMap()
        .withEach("results", indexes, index -> item(index, results.get(index), key, writer))
        .with("done", true);
  }

  private static <T> Object item(
      int index, BatchResult<T> result, String key, Function<T, JsonMap> writer) {
    return JsonMap.of("index", index)
        .with(key, result.value().map(writer))
        .with("error", result.error().map(ValueWriter::error));
  }

  /** A batch on a thread of its own, which waits in its listener for the next step. */
  private final class Stepped implements BatchListener {
    private final String name;
    private final SessionVerb verb;
    private final List<SessionMutation> mutations;
    private final IdentityHashMap<SessionMutation, Integer> indexes = new IdentityHashMap<>();
    private final Semaphore go = new Semaphore(0);
    private final BlockingQueue<Supplier<Object>> replies = new LinkedBlockingQueue<>();
    private boolean over;

    Stepped(String name, SessionVerb verb, List<SessionMutation> mutations) {
      this.name = name;
      this.verb = verb;
      this.mutations = mutations;
      mutations.forEach(mutation -> indexes.put(mutation, indexes.size()));
    }

    synchronized Object step(boolean first) {
      if (over || (first && !workers.start(this::run))) {
        throw ended();
      }
      go.release(first ? 0 : 1);
      while (true) {
        try {
          return replies.take().get();
        } catch (InterruptedException e) {
          // The server is closing, and has interrupted the item too. Its answer is worth the wait.
        }
      }
    }

    private void run() {
      // An Error skips the catch, and may strike in the middle of an item.
      RuntimeException ending = new IllegalStateException("The batch died.");
      try {
        calls.run(Optional.of(name), () -> control.mutateAll(verb, mutations, this));
        ending = ended();
      } catch (RuntimeException e) {
        ending = e;
      } finally {
        open.remove(name);
        RuntimeException thrown = ending;
        replies.add(
            () -> {
              over = true;
              throw thrown;
            });
      }
    }

    /** The caller takes every item that it has not asked for as not run. */
    @Override
    public boolean stepwise() {
      return true;
    }

    @Override
    public void onResult(BatchResult<SessionMutationOutcome> result, int done, int total) {
      int index = requireNonNull(indexes.get(result.mutation()));
      Object item = item(index, result, "outcome", ValueWriter::outcome);
      replies.add(() -> JsonMap.of("results", List.of(item)).with("done", done == total));
      try {
        if (done < total && !go.tryAcquire(LEASE.toNanos(), NANOSECONDS)) {
          Thread.currentThread().interrupt();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
