package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Asks several harnesses at once, so that a slow or broken one holds up and hides no other. */
final class FanOut implements AutoCloseable {
  private final ExecutorService threads = DaemonThreads.pool("read");

  /** Returns an answer for each harness, in order; for one that fails, what stands in for it. */
  <T> List<T> ask(
      List<Harnesses.Opened> harnesses,
      Deadline deadline,
      Function<Harnesses.Opened, T> question,
      BiFunction<HarnessId, SessionControlException, T> onFailure) {
    List<Future<T>> pending = new ArrayList<>();
    try {
      harnesses.forEach(opened -> pending.add(threads.submit(() -> question.apply(opened))));
      List<T> answers = new ArrayList<>();
      for (int i = 0; i < harnesses.size(); i++) {
        HarnessId harness = harnesses.get(i).id();
        try {
          answers.add(deadline.await(pending.get(i), "reading " + harness));
        } catch (ExecutionException e) {
          answers.add(
              onFailure.apply(
                  harness,
                  Failures.describe(requireNonNullElse(e.getCause(), e), Reason.STORE_UNREADABLE)));
        } catch (SessionControlException e) {
          if (e.reason() == Reason.CANCELLED) {
            throw e;
          }
          answers.add(onFailure.apply(harness, e));
        }
      }
      return answers;
    } catch (RejectedExecutionException e) {
      throw Checks.closedMeanwhile();
    } finally {
      pending.forEach(future -> future.cancel(true));
    }
  }

  ExecutorService threads() {
    return threads;
  }

  @Override
  public void close() {
    DaemonThreads.stop(threads);
  }
}
