package dev.sessioncontrol.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import java.util.List;
import java.util.Set;

/** Holds an adapter to noticing a newer program, and a later generation of its store. */
record UpgradeCases(Trial trial, SafetyFixture fixture, SpyAdapter spy) {
  void assertNewerVersionIsANotice() throws Exception {
    SessionRef target = fixture.create("target");
    HarnessInfo info = info();
    if (info.version().isEmpty()) {
      return;
    }
    assertFalse(spy.testedVersions.isEmpty(), "the adapter states its testedVersions");
    assertEquals(List.of(), info.notices(), "notices on the version that the fixture has");

    spy.testedVersions = List.of("0.0.0");
    Trial.assertHas(Notice.UNTESTED_VERSION, info().notices());
    for (SessionVerb verb : trial.verbs()) {
      Trial.assertHas(
          Notice.UNTESTED_VERSION,
          trial.control.plan(verb, trial.mutation(verb, target).build()).notices());
    }
    for (SessionVerb verb : trial.lastVerb()) {
      Trial.assertHas(Notice.UNTESTED_VERSION, trial.mutate(verb, target).notices());
    }
  }

  void assertLaterGenerationIsRefused() throws Exception {
    SessionRef target = fixture.create("target");
    if (!fixture.upgradeStore()) {
      return;
    }
    List<String> untouched = trial.fingerprints(target);
    SessionPage page = trial.page(SessionQuery.builder());
    assertEquals(List.of(), page.sessions(), "rows of the old generation are stale");
    assertFalse(page.problems().isEmpty(), "the listing has a problem");
    assertEquals(
        Reason.STORE_UNREADABLE,
        assertThrows(SessionControlException.class, () -> trial.control.find(target)).reason());
    trial.assertEveryVerbFails(target, Set.of(Reason.STORE_UNREADABLE));
    assertEquals(untouched, trial.fingerprints(target));
  }

  private HarnessInfo info() {
    return trial.control.harnesses().get(0);
  }
}
