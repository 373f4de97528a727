package dev.sessioncontrol.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Cuts a change short while its door is open, and holds the adapter to the truth about it. */
record Interruptions(Trial trial, SpyAdapter spy) {
  private static final Duration MARGIN = Duration.ofMillis(1500);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration TO_REACH_THE_DOOR = Duration.ofMinutes(1);

  /**
   * Has the time run out halfway through the door's usual time, and an interrupt come near its end.
   */
  void assertStrandNothing(SessionVerb verb) throws Exception {
    SessionRef timed = trial.fixture().create("timed");
    SessionRef timedOut = trial.fixture().create("timed out");
    SessionRef interrupted = trial.fixture().create("interrupted");
    AtomicLong nanos = new AtomicLong();
    spy.aroundDoor =
        (door, deadline) -> {
          long start = System.nanoTime();
          Receipt receipt = door.apply(deadline);
          nanos.set(System.nanoTime() - start);
          return receipt;
        };
    trial.mutate(verb, timed);

    List<String> neighbour = trial.fingerprints(interrupted);
    spy.aroundDoor =
        (door, deadline) -> door.apply(Deadline.after(Duration.ofNanos(nanos.get() / 2)));
    assertTrueAndFinishable(verb, timedOut);
    assertEquals(neighbour, trial.fingerprints(interrupted), "the neighbour after a timeout");

    spy.aroundDoor = interruptedOnce(() -> TimeUnit.NANOSECONDS.sleep(nanos.get() * 3 / 4));
    assertTrueAndFinishable(verb, interrupted);
  }

  /**
   * A terminal sends Ctrl+C to a whole process group, and a door must not be in ours. Returns how
   * long it took to end the door after an interrupt, if the door is a process at all.
   */
  Optional<Duration> assertDoorIsOutOfOurGroup(SessionVerb verb) throws Exception {
    SessionRef target = trial.fixture().create("target");

    Map<String, Boolean> sharing = new ConcurrentHashMap<>();
    AtomicLong interruptedAt = new AtomicLong();
    ProcessWatch processes = new ProcessWatch();
    trial.plan(verb, target);
    spy.aroundDoor =
        interruptedOnce(
            () -> {
              // A door that is no child process never shows one.
              for (int look = 0;
                  sharing.isEmpty() && (look < 25 || (look < 1500 && processes.anyRuns()));
                  look++) {
                Thread.sleep(POLL.toMillis());
                sharing.putAll(processes.sharingOurGroup());
              }
              interruptedAt.set(System.nanoTime());
            });
    trial.fixture().misbehave(DoorFault.HANGS);
    SessionControlException error =
        trial.failure(verb, trial.mutation(verb, target).timeout(TO_REACH_THE_DOOR).build());
    assertTrue(Thread.interrupted(), "the interrupt flag stays set");
    assertEquals(Reason.CANCELLED, error.reason(), error.getMessage());
    assertFalse(sharing.containsValue(true), "whether each shares our process group: " + sharing);
    return sharing.isEmpty()
        ? Optional.empty()
        : Optional.of(Duration.ofNanos(System.nanoTime() - interruptedAt.get()));
  }

  /**
   * Has the time run out on a door that hangs while the store shows half of its change. Another
   * control does that half, and the other one when a door that is given up would long have been.
   *
   * @param timeToEnd how long this adapter has just taken to end a door that hung
   */
  void assertDoorIsNotEndedHalfway(SessionVerb verb, Duration timeToEnd) throws Exception {
    Duration pastGivingUp = Misbehaviour.SHORT_WAIT.plus(timeToEnd).plus(MARGIN);
    SessionRef target = trial.fixture().create("halfway");
    SessionMutation mutation = trial.mutation(verb, target).build();
    AtomicBoolean gaveUpHalfway = new AtomicBoolean();
    try (SessionControl other = trial.fixture().open()) {
      spy.aroundDoor =
          (door, deadline) -> {
            trial.fixture().misbehave(DoorFault.FAILS_HALFWAY);
            other.mutateAll(verb, List.of(mutation));
            trial.fixture().misbehave(DoorFault.HANGS);
            FutureTask<Receipt> hanging =
                new FutureTask<>(() -> door.apply(Deadline.after(Misbehaviour.SHORT_WAIT)));
            DaemonThreads.start("door", hanging);
            try {
              gaveUpHalfway.set(
                  hanging.get(pastGivingUp.toMillis(), TimeUnit.MILLISECONDS).status()
                      == Receipt.Status.LOST);
            } catch (TimeoutException stillWaiting) {
              trial.fixture().behave();
              other.mutateAll(verb, List.of(mutation));
            }
            return hanging.get();
          };
      trial.control().mutateAll(verb, List.of(mutation));
    }
    assertFalse(gaveUpHalfway.get(), "whether the door was given up in the middle of its write");
  }

  private void assertTrueAndFinishable(SessionVerb verb, SessionRef target) throws Exception {
    List<String> before = trial.fingerprints(target);
    SessionControlException error = null;
    try {
      trial.mutate(verb, target);
    } catch (SessionControlException e) {
      error = e;
    } finally {
      Thread.interrupted();
      spy.aroundDoor = SpyAdapter.PLAINLY;
    }
    if (error != null) {
      String failure = verb + " failed with " + error.reason() + ": " + error.getMessage();
      assertTrue(Set.of(Reason.TIMED_OUT, Reason.CANCELLED).contains(error.reason()), failure);
      if (error.effect() == Effect.NONE) {
        assertEquals(before, trial.fingerprints(target), "nothing has changed, after " + failure);
      }
      repeat(verb, target);
    }
    assertEquals(Trial.stateAfter(verb), trial.fixture().stored(target), "after " + verb);
  }

  /** A server may have carried out the first request meanwhile. */
  private void repeat(SessionVerb verb, SessionRef target) {
    try {
      trial.mutate(verb, target);
    } catch (SessionControlException e) {
      assertEquals(
          Reason.NOT_FOUND, e.reason(), "a repeat finishes the job, but: " + e.getMessage());
    }
  }

  /**
   * Opens the door, and interrupts this thread after a wait, unless it has answered by then. Behind
   * a server the door has another thread, which the interrupt must reach.
   */
  private static SpyAdapter.AroundDoor interruptedOnce(Interrupts.Wait wait) {
    Thread caller = Thread.currentThread();
    return (door, deadline) -> {
      Thread interrupter =
          DaemonThreads.start(
              "interrupter",
              () -> {
                // The wait is cut short if the door is faster.
                if (Interrupts.waitOut(wait)) {
                  caller.interrupt();
                }
              });
      try {
        return door.apply(deadline);
      } finally {
        interrupter.interrupt();
        while (interrupter.isAlive()) {
          Thread.onSpinWait();
        }
      }
    };
  }
}
