package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConcurrencyTest {
  private final FakeHarness codex = new FakeHarness(HarnessId.CODEX);
  private final FakeHarness gemini = new FakeHarness(HarnessId.GEMINI);
  @AutoClose private final SessionControl control = FakeHarness.builder(codex, gemini).build();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @Test
  void ofManyThreadsThatArchiveOneConversationExactlyOneChangesIt() throws Exception {
    SessionRef ref = codex.add("a");
    codex.door =
        (work, deadline) -> {
          deadline.pause(Duration.ofMillis(50), "giving the others time to look");
          return work.get();
        };

    List<Boolean> changed = new ArrayList<>();
    for (Future<SessionMutationOutcome> outcome :
        threads.invokeAll(
            Collections.<Callable<SessionMutationOutcome>>nCopies(8, () -> control.archive(ref)))) {
      changed.add(outcome.get().changed());
    }

    assertThat(changed).containsOnlyOnce(true);
    assertThat(codex.opened).hasSize(1);
  }

  @Test
  void aStuckDoorHoldsUpOnlyItsOwnStoreAndAnInterruptStillReadsBack() throws Exception {
    CountDownLatch stuck = new CountDownLatch(1);
    codex.door =
        (work, deadline) -> {
          codex.store.get("a").file = null;
          stuck.countDown();
          return FakeHarness.hang(deadline);
        };
    Future<Boolean> flagKept =
        threads.submit(
            () -> {
              failure(Reason.CANCELLED, Effect.PARTIAL, () -> control.delete(codex.add("a")));
              return Thread.interrupted();
            });
    stuck.await();

    assertThat(control.delete(gemini.add("b")).changed()).isTrue();
    SessionMutation waiting =
        SessionMutation.builder(codex.add("c")).timeout(Duration.ofMillis(100)).build();
    failure(Reason.TIMED_OUT, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, waiting));

    threads.shutdownNow();
    assertThat(flagKept.get()).isTrue();
  }

  @Test
  void anInterruptDuringTheReadBackStillGivesTheTruth() {
    AtomicInteger reads = new AtomicInteger();
    codex.onRead =
        () -> {
          if (reads.incrementAndGet() == 2) {
            Thread.currentThread().interrupt();
          }
        };

    SessionMutationOutcome outcome = control.delete(codex.add("a"));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(outcome.changed()).isTrue();
  }

  @Test
  void anInterruptedThreadOpensNoDoor() {
    Thread.currentThread().interrupt();

    failure(Reason.CANCELLED, Effect.NONE, () -> control.delete(codex.add("a")));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(codex.opened).isEmpty();
  }

  @Test
  void threadsAreNamedDaemonsThatEndWithTheControl() throws InterruptedException {
    AtomicReference<Thread> reader = new AtomicReference<>();
    codex.onRead = () -> reader.set(Thread.currentThread());
    control.list(SessionQuery.builder().build());
    assertThat(reader.get())
        .returns(true, Thread::isDaemon)
        .returns("session-control-read", Thread::getName)
        .returns(null, Thread::getContextClassLoader);

    control.close();

    reader.get().join(5000);
    assertThat(reader.get().isAlive()).isFalse();
  }
}
