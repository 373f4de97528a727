package dev.sessioncontrol.testkit;

import static dev.sessioncontrol.SessionVerb.NEW;
import static dev.sessioncontrol.SessionVerb.RENAME;
import static dev.sessioncontrol.SessionVerb.RESET;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.spi.Receipt;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/**
 * The {@link SessionControlContract}, and the rules that keep a history safe while users, signals
 * and upgrades get in the way. It also covers reset, new, transcripts and resume. Extend this in
 * place of that, with a {@link SafetyFixture}. Every adapter of this library does.
 *
 * @since 0.2.0
 */
public abstract class SafetyContract extends SessionControlContract {

  /** Creates the suite. JUnit does so for each test, and each gets a new fixture. */
  protected SafetyContract() {}

  @Override
  protected abstract SafetyFixture newFixture(Path emptyFolder) throws Exception;

  @Test
  final void aDoorThatTakesTheWholeStoreProvesNothing() throws Exception {
    run(
        (trial, fixture, spy) -> {
          SessionRef neighbour = fixture.create("neighbour");
          SessionRef target = fixture.create("target");
          AtomicBoolean moved = new AtomicBoolean();
          spy.aroundDoor =
              (door, deadline) -> {
                Receipt receipt = door.apply(deadline);
                moved.set(fixture.moveStoreAside());
                return receipt;
              };
          try (WatchedRows watch = WatchedRows.follow(trial, fixture, spy)) {
            for (SessionVerb verb : trial.lastVerb()) {
              BatchResult<SessionMutationOutcome> result =
                  trial
                      .control()
                      .mutateAll(verb, List.of(trial.mutation(verb, target).build()))
                      .get(0);
              assertEquals(
                  moved.get(),
                  result.error().isPresent(),
                  "whether it fails (name the store in Attempt.storePaths): " + result);
              result
                  .error()
                  .ifPresent(
                      error ->
                          Trial.assertIs(verb, error, Effect.PARTIAL, Set.of(Reason.NOT_VERIFIED)));
            }
            watch.assertIsNotCalledDeleted(neighbour);
          }
        });
  }

  /** A watch runs along, since making these steps again would take a real harness seconds. */
  @Test
  final void aConversationThatWasUsedSinceItsPlanIsSpared() throws Exception {
    run(
        (trial, fixture, spy) -> {
          try (WatchedRows watch = WatchedRows.follow(trial, fixture, spy)) {
            SessionRef target = fixture.create("target");
            watch.assertKeepsUp("the first conversation");
            for (SessionVerb verb : trial.lastVerb()) {
              SessionMutation.Builder planned = trial.planned(verb, target);
              fixture.addTurn(target, "one more thing", "here it is");
              watch.assertKeepsUp("a turn");
              trial.assertStale(verb, planned.build(), target);

              trial
                  .control()
                  .mutate(verb, planned.onlyIfUnused(false).whenBusy(WhenBusy.PROCEED).build());
              assertEquals(Trial.stateAfter(verb), fixture.stored(target), "when use is allowed");
              watch.assertKeepsUp(verb.wireName());
            }
          }
        });
  }

  @Test
  final void aConversationThatWasPinnedSinceItsPlanIsSpared() throws Exception {
    run(
        (trial, fixture, spy) -> {
          SessionRef target = fixture.create("target");
          if (trial.control().find(target).orElseThrow().pinned().isEmpty()) {
            return;
          }
          Map<SessionVerb, SessionMutation> planned = new EnumMap<>(SessionVerb.class);
          for (SessionVerb verb : trial.lastVerb()) {
            planned.put(verb, trial.planned(verb, target).whenBusy(WhenBusy.PROCEED).build());
          }
          fixture.pin(target);
          assertEquals(Optional.of(true), trial.control().find(target).orElseThrow().pinned());
          for (SessionVerb verb : trial.lastVerb()) {
            trial.assertStale(verb, requireNonNull(planned.get(verb)), target);
          }
        });
  }

  @Test
  final void aConversationInUseIsNeverTakenForIdle() throws Exception {
    run(
        (trial, fixture, spy) -> {
          SessionRef target = fixture.create("target");
          fixture.startUsing(target);
          for (SessionVerb verb :
              trial.lastVerb().stream().filter(verb -> verb != RENAME).toList()) {
            SessionMutation mutation = trial.mutation(verb, target).build();
            Activity activity = trial.control().plan(verb, mutation).activity();
            assertNotEquals(Activity.IDLE, activity, "an adapter that cannot tell says UNKNOWN");
            if (activity == Activity.BUSY) {
              trial.assertFails(verb, mutation, Effect.NONE, Set.of(Reason.IN_USE));
            } else {
              Trial.assertHas(Notice.USE_UNKNOWN, trial.control().mutate(verb, mutation).notices());
            }
          }
        });
  }

  @Test
  final void everyDoorToOneStoreTakesTheSameLock() throws Exception {
    run(
        (trial, fixture, spy) -> {
          List<SessionRef> refs = List.of(fixture.create("one"), fixture.create("two"));
          for (SessionVerb verb : trial.verbs()) {
            List<SessionMutation> both =
                refs.stream().map(ref -> trial.mutation(verb, ref).build()).toList();
            trial.control().planAll(verb, both).forEach(BatchResult::orElseThrow);
            trial.control().plan(verb, both.get(0));
            for (SessionMutation other : fixture.throughOtherDoors(verb, both.get(0))) {
              trial.control().plan(verb, other);
            }
          }
          ResetCases resets = new ResetCases(trial, fixture);
          if (resets.areById()) {
            trial.control().plan(RESET, resets.mutation(refs.get(0)).build());
          }
          assertTrue(spy.lockKeys.size() <= 1, "one store has one lock key, but: " + spy.lockKeys);
        });
  }

  @Test
  final void aTimeoutOrAnInterruptStrandsNothing() throws Exception {
    run(
        (trial, fixture, spy) -> {
          for (SessionVerb verb : trial.lastVerb()) {
            new Interruptions(trial, spy).assertStrandNothing(verb);
          }
        });
  }

  @Test
  final void aDoorThatHangsIsEndedOnlyByUsAndNeverHalfway() throws Exception {
    run(
        (trial, fixture, spy) -> {
          if (fixture.faults().contains(DoorFault.HANGS) && trial.isLastRound()) {
            for (SessionVerb verb : trial.lastVerb()) {
              Interruptions interruptions = new Interruptions(trial, spy);
              Optional<Duration> timeToEndAProcess = interruptions.assertDoorIsOutOfOurGroup(verb);
              // A title is one write, which has no halfway.
              if (timeToEndAProcess.isPresent()
                  && verb != RENAME
                  && !trial.onSurfaces()
                  && fixture.faults().contains(DoorFault.FAILS_HALFWAY)) {
                interruptions.assertDoorIsNotEndedHalfway(verb, timeToEndAProcess.get());
              }
            }
          }
        });
  }

  @Test
  final void aVersionNewerThanAnyTestedIsANotice() throws Exception {
    run(
        (trial, fixture, spy) -> {
          SessionRef target = fixture.create("target");
          HarnessInfo info = trial.control().harnesses().get(0);
          if (info.version().isEmpty()) {
            return;
          }
          assertFalse(spy.testedVersions.isEmpty(), "the adapter states its testedVersions");
          assertEquals(List.of(), info.notices(), "notices on the version that the fixture has");

          spy.testedVersions = List.of("0.0.0");
          Trial.assertHas(Notice.UNTESTED_VERSION, trial.control().harnesses().get(0).notices());
          for (SessionVerb verb : trial.verbs()) {
            Trial.assertHas(Notice.UNTESTED_VERSION, trial.plan(verb, target).notices());
          }
          for (SessionVerb verb : trial.lastVerb()) {
            Trial.assertHas(Notice.UNTESTED_VERSION, trial.mutate(verb, target).notices());
          }
        });
  }

  @Test
  final void aLaterGenerationOfTheStoreIsAProblemAndIsNotChanged() throws Exception {
    run(
        (trial, fixture, spy) -> {
          SessionRef target = fixture.create("target");
          if (!fixture.upgradeStore()) {
            return;
          }
          List<String> untouched = trial.fingerprints(target);
          SessionPage page = trial.page();
          assertEquals(List.of(), page.sessions(), "rows of the old generation are stale");
          assertFalse(page.problems().isEmpty(), "the listing has a problem");
          Trial.assertFails(Reason.STORE_UNREADABLE, () -> trial.control().find(target));
          trial.assertEveryVerbFails(target, Set.of(Reason.STORE_UNREADABLE));
          assertEquals(untouched, trial.fingerprints(target));
        });
  }

  @Test
  final void aVerbWithNoDoorIsRefused() throws Exception {
    run(
        (trial, fixture, spy) -> {
          SessionRef absent = fixture.unknown();
          for (SessionVerb verb : SessionVerb.values()) {
            if (!trial.control().supports(absent.harness(), verb)) {
              trial.assertFails(
                  verb, SessionMutation.of(absent), Effect.NONE, Set.of(Reason.NO_DOOR));
            }
          }
        });
  }

  @Test
  final void aResetClearsItsTargetAloneAndOnlyAsPlanned() throws Exception {
    run((trial, fixture, spy) -> new ResetCases(trial, fixture).assertClearsItsTargetAlone());
  }

  @Test
  final void aNewConversationCanBeFoundAndDisturbsNoOther() throws Exception {
    run(
        (trial, fixture, spy) -> {
          if (trial.onSurfaces() || !trial.control().supports(spy.id(), NEW)) {
            return;
          }
          SessionRef neighbour = fixture.create("neighbour");
          List<String> untouched = trial.fingerprints(neighbour);
          SessionMutationOutcome outcome =
              trial
                  .control()
                  .mutate(NEW, SessionMutation.builder(spy.id()).title("new é 日本").build());
          assertNotEquals(neighbour, outcome.ref());
          assertEquals(
              Optional.of("new é 日本"),
              trial.control().find(outcome.ref()).flatMap(SessionRow::title));
          assertEquals(untouched, trial.fingerprints(neighbour), "the neighbour after new");
        });
  }

  @Test
  final void aTranscriptGivesWhatWasSaidNewestFirstOnPagesOfAnySize() throws Exception {
    run(
        (trial, fixture, spy) ->
            new TranscriptCases(trial, fixture).assertNewestFirstOnPagesOfAnySize());
  }

  @Test
  final void aResumeCommandCarriesItsHome() throws Exception {
    run(
        (trial, fixture, spy) ->
            new Resumes(fixture, spy.context(), Files.createTempDirectory(folder(), "home"))
                .assertCarriesItsHome(trial.control()));
  }

  @Test
  final void aSearchFindsWhatTheEntriesHold() throws Exception {
    run(SearchCases::assertFindsWhatTheEntriesHold);
  }

  private void run(Rounds.SpiedSteps steps) throws Exception {
    rounds().runSpied(steps);
  }
}
