package dev.sessioncontrol.testkit;

import static dev.sessioncontrol.SessionVerb.RENAME;
import static dev.sessioncontrol.testkit.Trial.stateAfter;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every adapter must do, as JUnit Jupiter tests that drive only a {@link SessionControl} and a
 * {@link HarnessFixture}. Extend it and implement {@link #newFixture}. Each test covers the verbs
 * that the harness has a door for, and ends by checking that no process is left. Those are rename,
 * archive, unarchive and delete or, where doors need a surface, new and reset. An adapter may have
 * no door at all. {@link SafetyContract} adds to these tests.
 */
public abstract class SessionControlContract {
  private @Nullable Path folder;

  /** Creates the suite. JUnit does so for each test, and each gets a new fixture. */
  protected SessionControlContract() {}

  /** Returns a fixture whose store does not exist until a conversation is created in it. */
  protected abstract HarnessFixture newFixture(Path emptyFolder) throws Exception;

  @BeforeEach
  final void takeFolder(@TempDir Path temporary) {
    folder = temporary;
  }

  @Test
  final void listsFindsAndPages() throws Exception {
    run(
        trial -> {
          Map<SessionRef, String> titles = new HashMap<>();
          for (String title : List.of("first é 日本", "second 100%", "third")) {
            SessionRef ref = trial.fixture().create(title);
            titles.put(ref, trial.onSurfaces() ? trial.fixture().surface(ref) : title);
          }
          List<SessionRow> rows = trial.page().sessions();

          assertEquals(
              titles,
              rows.stream().collect(toMap(SessionRow::ref, row -> row.title().orElse(""))),
              "the listed titles");
          assertEquals(
              rows.stream().sorted(Comparator.comparing(SortKey::of)).toList(),
              rows,
              "rows come in the order of SortKey");
          assertEquals(
              rows,
              trial.control().stream(trial.query().limit(1).build()).toList(),
              "pages of one row give the same rows");
          for (SessionRow row : rows) {
            assertEquals(
                Optional.of(row),
                trial.control().find(row.ref()),
                "find gives the very row that was listed");
          }
          assertEquals(1, trial.hits("É 日"), "a search ignores case");
          assertEquals(1, trial.hits("%"), "a search has no wildcards");
        });
  }

  @Test
  final void everyVerbChangesItsTargetAndNoNeighbour() throws Exception {
    run(
        trial -> {
          SessionRef older = trial.fixture().create("older neighbour");
          SessionRef target = trial.fixture().create("target");
          SessionRef newer = trial.fixture().create("newer neighbour");
          List<String> neighbours = trial.fingerprints(older, newer);

          for (SessionVerb verb : trial.verbs()) {
            SessionMutationOutcome outcome = trial.mutate(verb, target);

            assertTrue(outcome.changed(), verb + " reports a change");
            assertEquals(target, outcome.ref());
            assertFalse(
                outcome.ran().isBlank() || outcome.proof().evidence().isBlank(),
                verb + " narrates and proves");
            assertEquals(stateAfter(verb), trial.fixture().stored(target), "after " + verb);
            assertEquals(outcome.row(), trial.control().find(target), "the row after " + verb);
            assertEquals(
                stateAfter(verb) == Stored.ACTIVE,
                trial.lists(SessionQuery.State.ACTIVE, target),
                "listed as active after " + verb);
            assertEquals(
                stateAfter(verb) == Stored.ARCHIVED,
                trial.lists(SessionQuery.State.ARCHIVED, target),
                "listed as archived after " + verb);
            assertEquals(neighbours, trial.fingerprints(older, newer), "neighbours after " + verb);
            if (verb == RENAME) {
              assertEquals(
                  Optional.of(Trial.newTitle(target)), outcome.row().flatMap(SessionRow::title));
            }
          }
        });
  }

  @Test
  final void aRepeatChangesNothing() throws Exception {
    run(
        trial -> {
          SessionRef target = trial.fixture().create("target");
          for (SessionVerb verb : trial.verbs()) {
            trial.mutate(verb, target);
            List<String> once = trial.fingerprints(target);

            if (Trial.isFinal(verb)) {
              SessionMutation again = trial.mutation(verb, target).build();
              trial.assertFails(verb, again, Effect.NONE, Set.of(Reason.NOT_FOUND));
            } else {
              assertFalse(trial.mutate(verb, target).changed(), "a second " + verb);
            }
            assertEquals(once, trial.fingerprints(target), "after a second " + verb);
          }
        });
  }

  @Test
  final void aPlanChangesNothingAndCanBeCarriedOut() throws Exception {
    run(
        trial -> {
          SessionRef target = trial.fixture().create("target");
          for (SessionVerb verb : trial.verbs()) {
            List<String> untouched = trial.fingerprints(target);
            SessionPlan plan = trial.plan(verb, target);

            assertEquals(untouched, trial.fingerprints(target), "after planning " + verb);
            assertEquals(!Trial.isFinal(verb), plan.reversible());
            SessionMutationOutcome outcome =
                trial.control().mutate(verb, trial.mutation(verb, target).expecting(plan).build());
            assertEquals(
                plan.affected().stream().map(SessionRow::ref).collect(toSet()),
                Set.copyOf(outcome.affected()));
            assertEquals(stateAfter(verb), trial.fixture().stored(target), "after " + verb);
          }
        });
  }

  @Test
  final void aBatchGoesOnAfterAFailure() throws Exception {
    run(
        trial -> {
          List<SessionRef> refs =
              List.of(
                  trial.fixture().create("one"),
                  trial.fixture().unknown(),
                  trial.fixture().create("two"));
          for (SessionVerb verb : trial.verbs()) {
            List<BatchResult<SessionMutationOutcome>> results =
                trial
                    .control()
                    .mutateAll(
                        verb, refs.stream().map(ref -> trial.mutation(verb, ref).build()).toList());

            assertEquals(
                Optional.of(Reason.NOT_FOUND),
                results.get(1).error().map(SessionControlException::reason));
            for (int index : List.of(0, 2)) {
              assertEquals(refs.get(index), results.get(index).orElseThrow().ref());
              assertEquals(
                  stateAfter(verb), trial.fixture().stored(refs.get(index)), "after " + verb);
            }
          }
        });
  }

  @Test
  final void anUnknownIdIsNotFound() throws Exception {
    run(
        trial -> {
          SessionRef only = trial.fixture().create("the only one");
          List<String> untouched = trial.fingerprints(only);

          trial.assertEveryVerbFails(trial.fixture().unknown(), Set.of(Reason.NOT_FOUND));
          assertEquals(Optional.empty(), trial.control().find(trial.fixture().unknown()));
          assertEquals(untouched, trial.fingerprints(only));
        });
  }

  @Test
  final void anIdThatIsMalformedOptionLikeOrOnlyCloseHitsNothing() throws Exception {
    run(
        trial -> {
          SessionRef only = trial.fixture().create("the only one");
          List<String> untouched = trial.fingerprints(only);

          for (Trial.Name name : trial.names(only)) {
            for (String malformed : WrongNames.malformed(name.exact())) {
              trial.assertEveryVerbFails(
                  only,
                  mutation -> name.setter().apply(mutation, malformed),
                  Set.of(Reason.BAD_ARGUMENT));
            }
            for (String other : WrongNames.close(name.exact(), "the only one")) {
              trial.assertEveryVerbFails(
                  only,
                  mutation -> name.setter().apply(mutation, other),
                  Set.of(Reason.BAD_ARGUMENT, Reason.NOT_FOUND));
            }
            // The same mutation with the right name does hit, so the name is what was refused.
            for (SessionVerb verb : trial.lastVerb()) {
              SessionMutation right =
                  name.setter()
                      .apply(trial.mutation(verb, only), " " + name.exact() + "\n")
                      .build();
              assertEquals(
                  Optional.of(only), trial.control().plan(verb, right).row().map(SessionRow::ref));
            }
          }
          assertEquals(untouched, trial.fingerprints(only));
          assertEquals(
              Optional.of(only),
              trial
                  .control()
                  .find(
                      SessionRef.of(
                          only.harness(), " " + only.id() + "\n", only.profile().orElse(null)))
                  .map(SessionRow::ref));
        });
  }

  @Test
  final void aMutationThatNamesAnotherHomeLeavesThisOneAlone() throws Exception {
    run(Trial::assertFollowsTheMutationsHome);
  }

  @Test
  final void aMissingStoreIsEmptyAndIsNotCreated() throws Exception {
    run(
        trial -> {
          List<Path> untouched = trial.files();

          assertEquals(
              SessionPage.builder().build(),
              trial.page(),
              "a missing store has no rows and no problems");
          assertEquals(Optional.empty(), trial.control().find(trial.fixture().unknown()));
          trial.assertEveryVerbFails(trial.fixture().unknown(), Set.of(Reason.NOT_FOUND));
          assertEquals(untouched, trial.files(), "a missing store is not created");
        });
  }

  @Test
  final void anUnreadableStoreIsNeverTakenForAnEmptyOne() throws Exception {
    run(
        trial -> {
          SessionRef target = trial.fixture().create("target");
          trial.fixture().breakStore();

          trial.assertEveryVerbFails(target, Set.of(Reason.STORE_UNREADABLE));
          Trial.assertFails(Reason.STORE_UNREADABLE, () -> trial.control().find(target));
          assertEquals(
              List.of(Optional.of(Reason.STORE_UNREADABLE)),
              trial.page().problems().stream().map(SessionProblem::failure).toList(),
              "list throws STORE_UNREADABLE for a whole store, and keeps problem() for one file");
        });
  }

  @Test
  final void aStartedConversationIsListedInItsFolderOnceItHasHadATurn() throws Exception {
    run(Starts::assertIsListed);
  }

  @TestFactory
  final Stream<DynamicTest> aDoorThatMisbehavesIsFoundOut() throws Exception {
    Set<DoorFault> faults = EnumSet.noneOf(DoorFault.class);
    run(trial -> faults.addAll(trial.fixture().faults()));
    return faults.stream()
        .map(fault -> dynamicTest(fault.name(), () -> Misbehaviour.tryOut(rounds(), fault)));
  }

  final Path folder() {
    return requireNonNull(folder);
  }

  final Rounds rounds() {
    return new Rounds(folder(), this::newFixture);
  }

  private void run(Rounds.Steps steps) throws Exception {
    rounds().run(HarnessFixture::open, steps);
  }
}
