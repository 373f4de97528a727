package dev.sessioncontrol.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Receipt;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The items of a batch that may overlap do, and the others take turns. */
class OverlapTest {
  private final FakeHarness codex = overlapping(HarnessId.CODEX);
  private final FakeHarness openCode = new FakeHarness(HarnessId.OPENCODE);
  @AutoClose private final SessionControl control = FakeHarness.builder(codex, openCode).build();

  private static FakeHarness overlapping(HarnessId id) {
    FakeHarness harness = new FakeHarness(id);
    harness.overlapping = Set.of(SessionVerb.ARCHIVE);
    return harness;
  }

  private static List<SessionMutation> of(SessionRef... refs) {
    return Stream.of(refs).map(SessionMutation::of).toList();
  }

  private List<SessionMutation> some(int count) {
    return IntStream.range(0, count).mapToObj(n -> SessionMutation.of(codex.add("c" + n))).toList();
  }

  /** A door that does its work only once so many are open together. */
  private static FakeHarness.Door meeting(int doors) {
    CountDownLatch open = new CountDownLatch(doors);
    return (work, deadline) -> {
      open.countDown();
      while (open.getCount() > 0) {
        deadline.pause(Duration.ofMillis(1), "waiting for the other doors");
      }
      return work.get();
    };
  }

  /** Has each door stay open for a moment, and returns the most that were open together. */
  private AtomicInteger mostOpen() {
    AtomicInteger open = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    codex.door =
        (work, deadline) -> {
          most.accumulateAndGet(open.incrementAndGet(), Math::max);
          deadline.pause(Duration.ofMillis(20), "working");
          open.decrementAndGet();
          return work.get();
        };
    return most;
  }

  @Test
  void fourDoorsAreOpenTogetherAndTheListenerHearsThemInOrderOnTheCallersThread() {
    List<SessionMutation> batch = some(9);
    codex.door = meeting(4);
    List<SessionMutation> heard = new ArrayList<>();
    Set<Thread> threads = new HashSet<>();

    List<BatchResult<SessionMutationOutcome>> results =
        control.mutateAll(
            SessionVerb.ARCHIVE,
            batch,
            (result, done, total) -> {
              heard.add(result.mutation());
              threads.add(Thread.currentThread());
            });

    assertThat(results).hasSize(9).allMatch(result -> result.orElseThrow().changed());
    assertThat(heard).isEqualTo(batch);
    assertThat(threads).containsExactly(Thread.currentThread());
    assertThat(codex.openAttempts).hasValue(0);
  }

  @Test
  void harnessesRunSideBySide() {
    FakeHarness.Door both = meeting(2);
    codex.door = both;
    openCode.door = both;

    assertThat(control.mutateAll(SessionVerb.DELETE, of(codex.add("a"), openCode.add("b"))))
        .hasSize(2)
        .allMatch(result -> result.orElseThrow().changed());
  }

  @Test
  void aVerbThatTheAdapterDidNotNameTakesTurns() {
    AtomicInteger most = mostOpen();

    assertThat(control.mutateAll(SessionVerb.DELETE, some(3)))
        .allMatch(result -> result.orElseThrow().changed());
    assertThat(most).hasValue(1);
  }

  @ParameterizedTest
  @CsvSource({"parent, child, 1", "child, parent, 2", "child, child, 1"})
  void oneFamilyTakesTurnsAndEndsAsPlanned(String first, String second, int doors) {
    codex.add("parent");
    codex.add("child", stored -> stored.parent = "parent");
    List<SessionMutation> planned =
        control.planAll(SessionVerb.ARCHIVE, of(codex.ref(first), codex.ref(second))).stream()
            .map(plan -> plan.mutation().toBuilder().expecting(plan.orElseThrow()).build())
            .toList();
    AtomicInteger most = mostOpen();

    assertThat(control.mutateAll(SessionVerb.ARCHIVE, planned))
        .allMatch(result -> result.value().isPresent());
    assertThat(most).hasValue(1);
    assertThat(codex.opened).hasSize(doors);
  }

  @Test
  void anInterruptReachesEveryOpenDoorAndStartsNoOther() {
    Thread caller = Thread.currentThread();

    AtomicInteger waiting = new AtomicInteger();
    codex.door =
        (work, deadline) -> {
          if (waiting.incrementAndGet() == 4) {
            caller.interrupt();
          }
          return FakeHarness.hang(deadline);
        };

    List<BatchResult<SessionMutationOutcome>> results =
        control.mutateAll(SessionVerb.ARCHIVE, some(6));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(results)
        .map(result -> result.error().orElseThrow())
        .allMatch(error -> error.reason() == Reason.CANCELLED)
        .map(SessionControlException::effect)
        .containsExactly(
            Effect.UNKNOWN,
            Effect.UNKNOWN,
            Effect.UNKNOWN,
            Effect.UNKNOWN,
            Effect.NONE,
            Effect.NONE);
  }

  @Test
  void noItemBeginsBeforeAStepwiseListenerHasHeardTheOneBefore() {
    List<Integer> begun = new ArrayList<>();
    BatchListener listener =
        new BatchListener() {
          @Override
          public void onResult(BatchResult<SessionMutationOutcome> result, int done, int total) {
            begun.add(codex.opened.size() + openCode.opened.size());
          }

          @Override
          public boolean stepwise() {
            return true;
          }
        };
    mostOpen();

    control.mutateAll(
        SessionVerb.ARCHIVE, of(codex.add("a"), codex.add("b"), openCode.add("c")), listener);

    assertThat(begun).containsExactly(1, 2, 3);
  }

  @Test
  void aCheckedExceptionFromAnAdapterFailsItsItemAlone() {
    openCode.door = (work, deadline) -> throwUnchecked(new IOException("made up"));

    List<BatchResult<SessionMutationOutcome>> results =
        control.mutateAll(SessionVerb.ARCHIVE, of(openCode.add("a"), codex.add("b")));

    assertThat(results.get(0).error().orElseThrow().effect()).isEqualTo(Effect.UNKNOWN);
    assertThat(results.get(1).orElseThrow().changed()).isTrue();
  }

  /** Throws as code in a language without checked exceptions does. */
  @SuppressWarnings("unchecked")
  private static <E extends Exception> Receipt throwUnchecked(Exception checked) throws E {
    throw (E) checked;
  }

  @Test
  void anErrorOnAnItemsThreadReachesTheCallerOnceTheOthersHaveEnded() {
    AtomicBoolean isFirst = new AtomicBoolean(true);
    codex.door =
        (work, deadline) -> {
          if (isFirst.getAndSet(false)) {
            throw new OutOfMemoryError("made up");
          }
          return work.get();
        };

    assertThatThrownBy(() -> control.mutateAll(SessionVerb.ARCHIVE, some(3)))
        .isInstanceOf(OutOfMemoryError.class);
    assertThat(codex.openAttempts).hasValue(0);
  }
}
