package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;

/** Hands each call of the API to the part of core that does it. */
public final class DefaultSessionControl implements SessionControl {
  private final Harnesses harnesses;
  private final Duration timeout;
  private final FanOut fanOut = new FanOut();
  private final Pipeline pipeline;
  private final AtomicBoolean closed = new AtomicBoolean();

  public DefaultSessionControl(
      Iterable<HarnessAdapter> adapters,
      Function<HarnessId, HarnessContext> contexts,
      Duration timeout) {
    this.harnesses = new Harnesses(adapters, contexts);
    this.timeout = timeout;
    this.pipeline = new Pipeline(new Router(harnesses), timeout);
  }

  @Override
  public SessionPage list(SessionQuery query) {
    checkOpen();
    return new MergedListing(harnesses, fanOut).list(query, Deadline.after(timeout));
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref) {
    checkOpen();
    Harness harness = harnesses.require(ref.harness()).harness();
    SessionRef exact = MutationRules.exact(harness, ref);
    return Failures.reading(() -> harness.find(exact, Deadline.after(timeout)));
  }

  @Override
  public LiveConnection connect(SessionRef ref) {
    // Some agents create a conversation when they are asked to load one that is not there.
    SessionRow row =
        find(ref)
            .orElseThrow(
                () ->
                    SessionControlException.of(
                        Reason.NOT_FOUND,
                        ref.harness() + " has no conversation " + Text.quoted(ref.id()) + "."));
    try {
      return harnesses.require(ref.harness()).harness().connect(row.ref(), Deadline.after(timeout));
    } catch (RuntimeException e) {
      throw Failures.describe(e, Reason.DOOR_FAILED);
    }
  }

  @Override
  public SessionMutationOutcome mutate(SessionVerb verb, SessionMutation mutation) {
    checkOpen();
    return pipeline.mutate(verb, mutation, Batch.ofMutations(1), new Ledger());
  }

  @Override
  public SessionPlan plan(SessionVerb verb, SessionMutation mutation) {
    checkOpen();
    return pipeline.plan(verb, mutation, Batch.ofPlans(1));
  }

  @Override
  public List<BatchResult<SessionPlan>> planAll(SessionVerb verb, List<SessionMutation> mutations) {
    checkOpen();
    return BatchPlanner.plan(pipeline, verb, List.copyOf(mutations));
  }

  @Override
  public List<BatchResult<SessionMutationOutcome>> mutateAll(
      SessionVerb verb, List<SessionMutation> mutations, BatchListener listener) {
    checkOpen();
    return new BatchRun(pipeline, verb, List.copyOf(mutations), listener, closed::get).run();
  }

  @Override
  public List<SessionDoor> doors(HarnessId harness, SessionVerb verb) {
    return harnesses.requireDoors(harness, verb);
  }

  @Override
  public List<SessionVerb> controlledVerbs(HarnessId harness) {
    return Stream.of(SessionVerb.values())
        .filter(verb -> !harnesses.cell(harness, verb).doors().isEmpty())
        .toList();
  }

  @Override
  public List<HarnessInfo> harnesses() {
    checkOpen();
    return new HarnessSurvey(harnesses, fanOut).take(Deadline.after(timeout));
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      harnesses.close();
      fanOut.close();
    }
  }

  private void checkOpen() {
    if (closed.get()) {
      throw new IllegalStateException("This SessionControl is closed.");
    }
  }
}
