package dev.sessioncontrol.testkit;

import static dev.sessioncontrol.SessionVerb.RENAME;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Holds an adapter to sparing a conversation that its user has used or pinned, or is using. */
record InUseCases(Trial trial, SafetyFixture fixture) {
  void assertSparedIfUsedSinceItsPlan() throws Exception {
    SessionRef target = fixture.create("target");
    for (SessionVerb verb : trial.lastVerb()) {
      SessionMutation.Builder planned = planned(verb, target).onlyIfUnused(!Trial.isFinal(verb));
      fixture.addTurn(target, "one more thing", "here it is");
      trial.assertStale(verb, planned.build(), target);

      trial.control.mutate(verb, planned.onlyIfUnused(false).whenBusy(WhenBusy.PROCEED).build());
      assertEquals(Trial.stateAfter(verb), fixture.stored(target), "when use is allowed");
    }
  }

  void assertSparedIfPinnedSinceItsPlan() throws Exception {
    SessionRef target = fixture.create("target");
    if (trial.control.find(target).orElseThrow().pinned().isEmpty()) {
      return;
    }
    Map<SessionVerb, SessionMutation> planned = new EnumMap<>(SessionVerb.class);
    for (SessionVerb verb : trial.lastVerb()) {
      planned.put(
          verb,
          planned(verb, target)
              .onlyIfUnused(!Trial.isFinal(verb))
              .whenBusy(WhenBusy.PROCEED)
              .build());
    }
    fixture.pin(target);
    assertEquals(Optional.of(true), trial.control.find(target).orElseThrow().pinned());
    for (SessionVerb verb : trial.lastVerb()) {
      trial.assertStale(verb, requireNonNull(planned.get(verb)), target);
    }
  }

  void assertNeverTakenForIdle() throws Exception {
    SessionRef target = fixture.create("target");
    fixture.startUsing(target);
    for (SessionVerb verb : trial.lastVerb().stream().filter(verb -> verb != RENAME).toList()) {
      SessionMutation mutation = trial.mutation(verb, target).build();
      Activity activity = trial.control.plan(verb, mutation).activity();
      assertNotEquals(Activity.IDLE, activity, "an adapter that cannot tell says UNKNOWN");
      if (activity == Activity.BUSY) {
        trial.assertFails(verb, mutation, Effect.NONE, Set.of(Reason.IN_USE));
      } else {
        Trial.assertHas(Notice.USE_UNKNOWN, trial.control.mutate(verb, mutation).notices());
      }
    }
  }

  private SessionMutation.Builder planned(SessionVerb verb, SessionRef ref) {
    SessionMutation.Builder mutation = trial.mutation(verb, ref);
    return mutation.expecting(trial.control.plan(verb, mutation.build()));
  }
}
