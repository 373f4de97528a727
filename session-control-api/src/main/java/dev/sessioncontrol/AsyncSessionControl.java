package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.AsyncCall;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls of a {@link SessionControl} on the caller's executor. It is thread-safe, and owns
 * neither the control nor the executor.
 *
 * <pre>{@code
 * AsyncSessionControl async = AsyncSessionControl.of(control, executor);
 * CompletableFuture<SessionMutationOutcome> archiving = async.call(c -> c.archive(ref));
 * }</pre>
 *
 * <h2>Cancelling</h2>
 *
 * <p>A change cannot be taken back once it has been sent, so <b>a future is cancelled only if its
 * work never began</b>. After that, {@code cancel} returns {@code false}, and {@code cancel(true)}
 * interrupts the work. The future then completes with what really happened: the result, if the work
 * got that far, or a {@link SessionControlException} whose {@linkplain
 * SessionControlException#effect() effect} says what state things are in.
 *
 * <p>Cancelling a stage that was made from the future, as by {@code thenApply}, does the same to
 * this work, and nothing to other work that the stage waits for. {@code orTimeout} and {@code
 * complete} do not stop work that has begun, and drop its result: to bound a change, set {@link
 * SessionMutation.Builder#timeout}.
 *
 * @since 0.2.0
 */
public final class AsyncSessionControl {
  private final SessionControl control;
  private final Executor executor;

  private AsyncSessionControl(SessionControl control, Executor executor) {
    this.control = requireNonNull(control, "control");
    this.executor = requireNonNull(executor, "executor");
  }

  /** Returns a view of a control. Calls block the executor's threads, so pass one meant for I/O. */
  public static AsyncSessionControl of(SessionControl control, Executor executor) {
    return new AsyncSessionControl(control, executor);
  }

  /**
   * Hands work to the executor, and returns a future of what it returns or throws. If the executor
   * rejects it, the future fails with {@link Reason#CANCELLED} and the effect {@code NONE}. An
   * {@code …Async} stage of the future that names no executor runs on this one too.
   *
   * <p>Read a stream to its end inside the work, since it blocks whoever reads it. Make one change
   * in one piece of work, or use a batch: an error tells only of the call that threw it.
   */
  public <T extends @Nullable Object> CompletableFuture<T> call(
      Function<? super SessionControl, ? extends T> work) {
    requireNonNull(work, "work");
    return AsyncCall.submit(executor, () -> work.apply(control));
  }

  /** Does as {@link #call}, for work that has no result. */
  public CompletableFuture<@Nullable Void> run(Consumer<? super SessionControl> work) {
    requireNonNull(work, "work");
    return this.<@Nullable Void>call(
        same -> {
          work.accept(same);
          return null;
        });
  }
}
