package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Batch;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** One run of {@code mutateAll}. */
final class BatchRun {
  private final Pipeline pipeline;
  private final SessionVerb verb;
  private final List<SessionMutation> mutations;
  private final BatchListener listener;
  private final BooleanSupplier closed;
  private final Batch batch;
  private final Ledger ledger = new Ledger();
  private final Map<Integer, BatchResult<SessionMutationOutcome>> results = new TreeMap<>();
  private final Map<Integer, SessionControlException> blocked = new TreeMap<>();
  private final Set<SessionRef> ended = new HashSet<>();

  BatchRun(
      Pipeline pipeline,
      SessionVerb verb,
      List<SessionMutation> mutations,
      BatchListener listener,
      BooleanSupplier closed) {
    this.pipeline = pipeline;
    this.verb = verb;
    this.mutations = mutations;
    this.listener = requireNonNull(listener, "listener");
    this.closed = closed;
    this.batch = Batch.ofMutations(mutations.size());
  }

  List<BatchResult<SessionMutationOutcome>> run() {
    BatchPlanner.waves(pipeline, verb, mutations).forEach(this::runWave);
    blocked.forEach(this::fail);
    return List.copyOf(results.values());
  }

  /** An item that the guard finds blocked has sent nothing, so it can wait for its blockers. */
  private void runWave(List<Integer> wave) {
    List<Integer> ready = wave;
    while (!ready.isEmpty()) {
      ready.forEach(this::runItem);
      ready =
          blocked.entrySet().stream()
              .filter(item -> cancelled() || hadTheirTurn(item.getValue().blockers()))
              .map(Map.Entry::getKey)
              .toList();
    }
  }

  private void runItem(int index) {
    blocked.remove(index);
    if (cancelled()) {
      fail(
          index,
          SessionControlException.of(
              Reason.CANCELLED, "The batch was cancelled before this item."));
      return;
    }
    SessionMutation mutation = mutations.get(index);
    try {
      finish(index, BatchResult.success(mutation, pipeline.mutate(verb, mutation, batch, ledger)));
    } catch (SessionControlException e) {
      if (e.reason() == Reason.BLOCKED && e.ran().isEmpty() && !hadTheirTurn(e.blockers())) {
        blocked.put(index, e);
      } else {
        fail(index, e);
      }
    } catch (RuntimeException | LinkageError e) {
      // A fault in one adapter must not cost the caller the results of the other items.
      String message = Failures.describe(e, Reason.DOOR_FAILED).getMessage();
      fail(index, Checks.failure(Reason.DOOR_FAILED, Effect.UNKNOWN, message, e));
    }
  }

  /** An item that failed may be gone all the same, so what it blocked gets another look too. */
  private boolean hadTheirTurn(List<SessionRef> blockers) {
    return blockers.stream().allMatch(ref -> ledger.isDoneAnywhere(ref) || ended.contains(ref));
  }

  private boolean cancelled() {
    return Thread.currentThread().isInterrupted() || closed.getAsBoolean();
  }

  private void fail(int index, SessionControlException error) {
    finish(index, BatchResult.failure(mutations.get(index), error));
  }

  private void finish(int index, BatchResult<SessionMutationOutcome> result) {
    results.put(index, result);
    result.mutation().ref().ifPresent(ended::add);
    Failures.logging(
        "calling a batch listener",
        () -> listener.onResult(result, results.size(), mutations.size()));
  }
}
