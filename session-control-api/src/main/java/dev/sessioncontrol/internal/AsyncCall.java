package dev.sessioncontrol.internal;

import dev.sessioncontrol.Reason;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One piece of blocking work on a caller's executor, whose futures count as cancelled only if it
 * never began. A plain future would say "cancelled" at once, and lose what became of a change.
 */
public final class AsyncCall<T extends @Nullable Object> {
  private enum State {
    WAITING,
    WITHDRAWN,
    RUNNING,
    INTERRUPTED,
    ENDED
  }

  private final Executor executor;
  private final Stage<T> result = new Stage<>(this);
  private State state = State.WAITING;
  private @Nullable Thread worker;

  private AsyncCall(Executor executor) {
    this.executor = executor;
  }

  public static <T extends @Nullable Object> CompletableFuture<T> submit(
      Executor executor, Supplier<T> work) {
    AsyncCall<T> call = new AsyncCall<>(executor);
    try {
      executor.execute(() -> call.run(work));
    } catch (RejectedExecutionException e) {
      if (call.withdraw()) {
        call.result.completeExceptionally(
            Checks.failure(Reason.CANCELLED, "The executor did not take the call.", e));
      }
    }
    return call.result;
  }

  private void run(Supplier<T> work) {
    if (!begin()) {
      return;
    }
    try {
      T value;
      try {
        value = work.get();
      } finally {
        end();
      }
      result.complete(value);
    } catch (CancellationException e) {
      // Unwrapped, it would mark the future as cancelled, though the work began.
      result.completeExceptionally(new CompletionException(e));
    } catch (Throwable e) {
      result.completeExceptionally(e);
    }
  }

  private synchronized boolean begin() {
    if (state != State.WAITING || result.isDone()) {
      return false;
    }
    state = State.RUNNING;
    worker = Thread.currentThread();
    return true;
  }

  /** Clears an interrupt of our own, since the thread goes on to the caller's stages and tasks. */
  private synchronized void end() {
    if (state == State.INTERRUPTED) {
      Thread.interrupted();
    }
    state = State.ENDED;
    worker = null;
  }

  /** Keeps the work from beginning, and returns whether it was still waiting. */
  private synchronized boolean withdraw() {
    if (state != State.WAITING) {
      return false;
    }
    state = State.WITHDRAWN;
    return true;
  }

  /** Interrupts only once: a second time would cut short the reading back that follows. */
  private synchronized void interrupt() {
    if (state == State.RUNNING && worker != null) {
      state = State.INTERRUPTED;
      worker.interrupt();
    }
  }

  /** The call's future, or one that was made from it. */
  private static final class Stage<U extends @Nullable Object> extends CompletableFuture<U> {
    private final AsyncCall<?> call;

    Stage(AsyncCall<?> call) {
      this.call = call;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
      if (call.withdraw()) {
        super.cancel(false);
        call.result.completeExceptionally(new CancellationException());
      } else if (mayInterruptIfRunning) {
        call.interrupt();
      }
      return isCancelled();
    }

    @Override
    public <V extends @Nullable Object> CompletableFuture<V> newIncompleteFuture() {
      return new Stage<>(call);
    }

    @Override
    public Executor defaultExecutor() {
      return call.executor;
    }
  }
}
