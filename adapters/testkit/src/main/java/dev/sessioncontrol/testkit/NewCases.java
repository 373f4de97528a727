package dev.sessioncontrol.testkit;

import static dev.sessioncontrol.SessionVerb.NEW;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.util.List;
import java.util.Optional;

/** The cases for a new conversation that is bound to no surface. */
record NewCases(Trial trial, SafetyFixture fixture, SpyAdapter spy) {
  void assertFoundAndDisturbsNoOther() throws Exception {
    if (trial.onSurfaces() || !trial.control.supports(spy.id(), NEW)) {
      return;
    }
    SessionRef neighbour = fixture.create("neighbour");
    List<String> untouched = trial.fingerprints(neighbour);
    SessionMutationOutcome outcome =
        trial.control.mutate(NEW, SessionMutation.builder(spy.id()).title("new é 日本").build());
    assertNotEquals(neighbour, outcome.ref());
    assertEquals(
        Optional.of("new é 日本"), trial.control.find(outcome.ref()).flatMap(SessionRow::title));
    assertEquals(untouched, trial.fingerprints(neighbour), "the neighbour after new");
  }
}
