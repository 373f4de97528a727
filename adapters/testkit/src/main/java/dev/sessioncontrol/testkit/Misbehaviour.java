package dev.sessioncontrol.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Holds an adapter to the truth about a door that has a fault. */
record Misbehaviour(Trial trial, DoorFault fault, SessionRef target, Duration timeout) {
  /** The first timeout of a door that never answers. It is doubled if it proves too short. */
  static final Duration SHORT_WAIT = Duration.ofMillis(375);

  /** The last timeout that is tried, in which even a slow machine gets the work done. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(24);

  /**
   * Tries a fault on new fixtures. A reply can only be lost once the work is done, so where a slow
   * machine ran out of time before that, it all starts again with more.
   */
  static void tryOut(Rounds rounds, DoorFault fault) throws Exception {
    for (Duration wait = SHORT_WAIT; ; wait = wait.multipliedBy(2)) {
      Duration timeout = wait;
      try {
        rounds.run(HarnessFixture::open, trial -> tryOut(trial, fault, timeout));
        return;
      } catch (SessionControlException e) {
        if (fault != DoorFault.LOSES_REPLY || !mayNeedMoreTime(e, wait)) {
          throw e;
        }
      }
    }
  }

  private static boolean mayNeedMoreTime(SessionControlException error, Duration given) {
    return error.reason() == Reason.TIMED_OUT && given.compareTo(LONGEST_WAIT) < 0;
  }

  private static void tryOut(Trial trial, DoorFault fault, Duration timeout) throws Exception {
    List<SessionVerb> verbs = trial.verbs();
    // The faults that cost a timeout, or need a conversation with parts, are tried on one verb.
    if (fault != DoorFault.CLAIMS_SUCCESS) {
      if (!trial.isLastRound()) {
        return;
      }
      verbs = trial.lastVerb();
    }
    SessionRef neighbour = trial.fixture().create("neighbour");
    Misbehaviour misbehaviour =
        new Misbehaviour(trial, fault, trial.fixture().create("target"), timeout);
    List<String> untouched = trial.fingerprints(neighbour);
    for (SessionVerb verb : verbs) {
      misbehaviour.tryOn(verb);
      assertEquals(untouched, trial.fingerprints(neighbour), "the neighbour after " + verb);
    }
  }

  private void tryOn(SessionVerb verb) throws Exception {
    List<String> before = trial.fingerprints(target);
    if (fault == DoorFault.LOSES_REPLY) {
      assertSucceedsWithAWarning(verb);
    } else {
      Effect effect = assertFails(verb);
      assertEquals(
          effect != Effect.PARTIAL,
          before.equals(trial.fingerprints(target)),
          "whether the fingerprint is unchanged, after " + verb + " had the effect " + effect);
      assertTrue(trial.mutate(verb, target).changed(), "a sound door then finishes " + verb);
    }
    assertEquals(Trial.stateAfter(verb), trial.fixture().stored(target), "after " + verb);
  }

  private void assertSucceedsWithAWarning(SessionVerb verb) throws Exception {
    List<String> usual = trial.plan(verb, target).warnings();
    SessionMutation mutation = trial.mutation(verb, target).timeout(timeout).build();
    trial.fixture().misbehave(fault);
    List<String> warnings = trial.control().mutate(verb, mutation).warnings();
    trial.fixture().behave();

    assertFalse(
        usual.containsAll(warnings), "warns of the lost reply, for which act returns Receipt.lost");
  }

  private Effect assertFails(SessionVerb verb) throws Exception {
    SessionMutation mutation = trial.mutation(verb, target).build();

    // What a harness has done in memory alone cannot be read back.
    Effect halfway = trial.onSurfaces() ? Effect.UNKNOWN : Effect.PARTIAL;
    trial.fixture().misbehave(fault);
    SessionControlException error =
        switch (fault) {
          case CLAIMS_SUCCESS ->
              trial.assertFails(verb, mutation, Effect.NONE, Set.of(Reason.NOT_VERIFIED));
          case FAILS_HALFWAY ->
              trial.assertFails(verb, mutation, halfway, Set.of(Reason.DOOR_FAILED));
          case HANGS -> assertGivesUp(verb, Set.of(Reason.TIMED_OUT));
          case FLOODS -> assertGivesUp(verb, Set.of(Reason.TIMED_OUT, Reason.DOOR_FAILED));
          case LOSES_REPLY -> throw new IllegalArgumentException("A lost reply is no failure.");
        };
    trial.fixture().behave();
    return error.effect();
  }

  /** On a slow machine the time may be up before the door is reached, and then more is given. */
  private SessionControlException assertGivesUp(SessionVerb verb, Set<Reason> reasons) {
    for (Duration wait = timeout; ; wait = wait.multipliedBy(2)) {
      SessionControlException error =
          trial.failure(verb, trial.mutation(verb, target).timeout(wait).build());
      if (error.effect() != Effect.NONE || !mayNeedMoreTime(error, wait)) {
        return Trial.assertIs(verb, error, Effect.UNKNOWN, reasons);
      }
    }
  }
}
