package dev.sessioncontrol.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A future is cancelled only if its work never began, and otherwise tells what happened. */
class AsyncTest {
  private final InMemoryHarness codex = InMemoryHarness.of(HarnessId.CODEX);
  private final SessionRef ref = codex.add("One");
  private final SessionControl control =
      LocalSessionControl.builder().environment(Map.of()).adapters(codex).build();
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private final AsyncSessionControl async = AsyncSessionControl.of(control, tasks::add);

  @AfterEach
  void close() {
    control.close();
  }

  private static void assertFails(CompletableFuture<?> future, Reason reason, Effect effect) {
    assertThatThrownBy(future::join)
        .cause()
        .isInstanceOfSatisfying(
            SessionControlException.class,
            error -> {
              assertThat(error.reason()).isEqualTo(reason);
              assertThat(error.effect()).isEqualTo(effect);
            });
    assertThat(future).isNotCancelled();
  }

  /** Runs the next task on a thread, and returns once that is inside a door that hangs. */
  private void runUntilTheDoorHangs() throws InterruptedException {
    Thread worker = new Thread(tasks.remove());
    worker.start();
    while (Arrays.stream(worker.getStackTrace())
        .noneMatch(at -> at.getMethodName().equals("hang"))) {
      worker.join(1);
      assertThat(worker.isAlive()).isTrue();
    }
  }

  /** Runs work that is handed its own future, on this thread. */
  private CompletableFuture<Boolean> runWithItsFuture(Predicate<CompletableFuture<?>> work) {
    AtomicReference<CompletableFuture<Boolean>> own = new AtomicReference<>();
    own.set(async.call(c -> work.test(own.get())));
    tasks.remove().run();
    return own.get();
  }

  @Test
  void workAndItsAsyncStagesRunOnTheExecutorAndNowhereElse() {
    CompletableFuture<Boolean> changed =
        async.call(c -> c.archive(ref)).thenApplyAsync(SessionMutationOutcome::changed);
    assertThat(codex.row(ref).orElseThrow().archived()).isFalse();

    tasks.remove().run();
    assertThat(changed).isNotDone();
    tasks.remove().run();

    assertThat(changed).isCompletedWithValue(true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatIsCancelledInTimeNeverRuns(boolean byALaterStage) {
    CompletableFuture<?> deleting = async.run(c -> c.delete(ref));
    CompletableFuture<?> held = byALaterStage ? deleting.thenRun(() -> {}) : deleting;

    assertThat(held.cancel(false)).isTrue();
    tasks.remove().run();

    assertThat(held.cancel(true)).as("again").isTrue();
    assertThat(deleting).isCancelled();
    assertThat(codex.row(ref)).isPresent();
  }

  @Test
  void whatTimesOutInTheQueueNeverRuns() {
    async.run(c -> c.delete(ref)).completeExceptionally(new IllegalStateException("Late."));
    tasks.remove().run();

    assertThat(codex.row(ref)).isPresent();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChangeThatWasMadeSucceedsThoughItIsCancelled(boolean byALaterStage) throws Exception {
    codex.misbehave(DoorFault.LOSES_REPLY);
    CompletableFuture<SessionMutationOutcome> deleting = async.call(c -> c.delete(ref));
    CompletableFuture<SessionMutationOutcome> held =
        byALaterStage ? deleting.thenApply(same -> same) : deleting;
    runUntilTheDoorHangs();

    assertThat(held.cancel(true)).isFalse();

    assertThat(held.get().deleted()).isTrue();
    assertThat(codex.row(ref)).isEmpty();
  }

  @Test
  void aChangeThatWasSentAndCancelledSaysThatItsEffectIsUnknown() throws Exception {
    codex.misbehave(DoorFault.HANGS);
    CompletableFuture<?> deleting = async.call(c -> c.delete(ref));
    runUntilTheDoorHangs();

    assertThat(deleting.cancel(true)).isFalse();

    assertFails(deleting, Reason.CANCELLED, Effect.UNKNOWN);
  }

  @Test
  void aStageIsNotCancelledAfterTheChangeBeforeIt() {
    CompletableFuture<?> both =
        async.call(c -> c.archive(ref)).thenCompose(done -> async.call(c -> c.delete(ref)));
    tasks.remove().run();

    assertThat(both.cancel(true)).isFalse();
    assertThat(Thread.interrupted()).as("the thread has moved on").isFalse();
    tasks.remove().run();

    assertThat(both).isCompleted();
  }

  @Test
  void onlyTheFirstCancelThatMayInterruptDoes() {
    assertThat(runWithItsFuture(own -> own.cancel(false) || Thread.interrupted()))
        .isCompletedWithValue(false);
    assertThat(
            runWithItsFuture(
                own -> {
                  own.cancel(true);
                  assertThat(Thread.interrupted()).isTrue();
                  return own.cancel(true) || Thread.interrupted();
                }))
        .isCompletedWithValue(false);
  }

  @Test
  void theThreadKeepsAnothersInterruptAndNotOurs() {
    assertThat(runWithItsFuture(own -> own.cancel(true))).isCompletedWithValue(false);
    assertThat(Thread.interrupted()).isFalse();

    CompletableFuture<?> interrupted = async.run(c -> Thread.currentThread().interrupt());
    tasks.remove().run();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(interrupted).isCompleted();
  }

  @Test
  void whateverTheWorkThrowsEndsTheFutureAndIsNoCancellation() {
    assertThat(
            runWithItsFuture(
                own -> {
                  throw new CancellationException();
                }))
        .isCompletedExceptionally()
        .isNotCancelled();
    assertThat(
            runWithItsFuture(
                own -> {
                  throw new NoClassDefFoundError();
                }))
        .isCompletedExceptionally();
  }

  @Test
  void aRejectedCallFailsWithNoEffect() {
    AsyncSessionControl shutDown =
        AsyncSessionControl.of(
            control,
            task -> {
              throw new RejectedExecutionException();
            });

    assertFails(shutDown.call(c -> c.delete(ref)), Reason.CANCELLED, Effect.NONE);
  }
}
