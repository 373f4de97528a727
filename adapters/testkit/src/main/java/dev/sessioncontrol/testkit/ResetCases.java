package dev.sessioncontrol.testkit;

import static dev.sessioncontrol.SessionVerb.RESET;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import java.util.List;

/** The cases for a reset of a conversation that is named by its id. */
record ResetCases(Trial trial, SafetyFixture fixture) {
  void assertClearsItsTargetAlone() throws Exception {
    if (!areById()) {
      return;
    }
    SessionRef neighbour = fixture.create("neighbour");
    SessionRef target = fixture.create("target");
    fixture.addTurn(neighbour, "keep this", "kept");
    fixture.addTurn(target, "forget this", "noted");
    List<String> untouched = trial.fingerprints(neighbour);
    SessionMutation.Builder reset = mutation(target);
    reset.expecting(trial.control().plan(RESET, reset.build()));
    fixture.addTurn(target, "and this", "noted too");
    trial.assertStale(RESET, reset.build(), target);
    assertTrue(fixture.remembers(target, "forget this"), "the model remembers before a reset");

    reset.expecting(trial.control().plan(RESET, reset.build()));
    assertTrue(trial.control().mutate(RESET, reset.build()).changed());
    assertFalse(fixture.remembers(target, "forget this"), "the model remembers after a reset");
    assertEquals(untouched, trial.fingerprints(neighbour), "the neighbour after a reset");
  }

  boolean areById() {
    return !trial.onSurfaces()
        && trial.control().supports(trial.fixture().unknown().harness(), RESET);
  }

  SessionMutation.Builder mutation(SessionRef ref) throws Exception {
    boolean needsConnection =
        trial.control().doors(ref.harness(), RESET).stream()
            .allMatch(door -> door.kind() == SessionDoor.Kind.LIVE);
    return SessionMutation.builder(ref)
        .connection(needsConnection ? fixture.connection(trial.control(), ref) : null);
  }
}
