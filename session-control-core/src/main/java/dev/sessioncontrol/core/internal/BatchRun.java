package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Batch;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** One run of {@code mutateAll}. */
final class BatchRun {
  /** These change one conversation that is there, with its children, and in one store. */
  private static final Set<SessionVerb> SIDE_BY_SIDE =
      Set.of(SessionVerb.ARCHIVE, SessionVerb.UNARCHIVE, SessionVerb.DELETE, SessionVerb.RENAME);

  /** Enough to keep a door busy. It is also how many a door that dies can leave in doubt. */
  private static final int MOST_IN_FLIGHT = 4;

  private final Pipeline pipeline;
  private final SessionVerb verb;
  private final List<SessionMutation> mutations;
  private final BatchListener listener;
  private final BooleanSupplier closed;

  /** One for each harness, so that none waits for another's whole-store work. */
  private final Map<HarnessId, Batch> batches = new ConcurrentHashMap<>();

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
      ready.forEach(blocked::remove);
      runAll(ready);
      ready =
          blocked.entrySet().stream()
              .filter(item -> cancelled() || hadTheirTurn(item.getValue().blockers()))
              .map(Map.Entry::getKey)
              .toList();
    }
  }

  private void runAll(List<Integer> items) {
    if (listener.stepwise() || !SIDE_BY_SIDE.contains(verb)) {
      items.forEach(index -> end(index, runItem(index, Overlap.none())));
      return;
    }
    Map<HarnessId, Lanes.Lane> lanes = new LinkedHashMap<>();
    for (int index : items) {
      lanes.computeIfAbsent(mutations.get(index).harness(), this::newLane).waiting().add(index);
    }
    new Lanes<>(List.copyOf(lanes.values()), this::runItem, this::end).run();
  }

  private Lanes.Lane newLane(HarnessId harness) {
    int width = pipeline.overlaps(harness, verb) ? MOST_IN_FLIGHT : 1;
    return new Lanes.Lane(harness, new ArrayDeque<>(), width);
  }

  /** This alone may run on another thread than the caller's. */
  private BatchResult<SessionMutationOutcome> runItem(int index, Overlap overlap) {
    SessionMutation mutation = mutations.get(index);
    if (cancelled()) {
      return BatchResult.failure(
          mutation,
          SessionControlException.of(
              Reason.CANCELLED, "The batch was cancelled before this item."));
    }
    Batch batch =
        batches.computeIfAbsent(mutation.harness(), first -> Batch.ofMutations(mutations.size()));
    try {
      return BatchResult.success(mutation, pipeline.mutate(verb, mutation, batch, ledger, overlap));
    } catch (SessionControlException e) {
      return BatchResult.failure(mutation, e);
    } catch (Exception | LinkageError e) {
      // A fault in one adapter must not cost the caller the results of the other items. One that
      // is written in Kotlin may throw a checked exception too.
      String message = Failures.describe(e, Reason.DOOR_FAILED).getMessage();
      return BatchResult.failure(
          mutation, Checks.failure(Reason.DOOR_FAILED, Effect.UNKNOWN, message, e));
    }
  }

  private void end(int index, BatchResult<SessionMutationOutcome> result) {
    result
        .error()
        .filter(
            e -> e.reason() == Reason.BLOCKED && e.ran().isEmpty() && !hadTheirTurn(e.blockers()))
        .ifPresentOrElse(e -> blocked.put(index, e), () -> finish(index, result));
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
