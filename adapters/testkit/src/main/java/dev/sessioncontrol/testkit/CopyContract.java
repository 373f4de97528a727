package dev.sessioncontrol.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every adapter with a transcript must do for backups, restores and forks, as JUnit Jupiter
 * tests. Extend it beside the {@link SafetyContract}, with the same fixture. A verb with no door
 * must be refused.
 *
 * <p>It needs {@code session-control-history} on the class path, and a control that keeps its
 * backups in the fixture's folder, as one does whose {@code HOME} is there.
 *
 * @since 0.2.0
 */
public abstract class CopyContract {
  private static final SpyAdapter.AroundDoor ONLY_CLAIMS_SUCCESS = (door, deadline) -> Receipt.ok();

  private @Nullable Path folder;

  /** Creates the suite. JUnit does so for each test, and each gets a new fixture. */
  protected CopyContract() {}

  /** Returns a new fixture, whose store and backups lie in this folder. */
  protected abstract SafetyFixture newFixture(Path emptyFolder) throws Exception;

  /**
   * Returns whether the harness can end a fork before its source's end. If not, it must refuse to.
   */
  protected boolean cutsForks() {
    return true;
  }

  @BeforeEach
  final void takeFolder(@TempDir Path temporary) {
    folder = temporary;
  }

  @Test
  final void aBackupChangesNothingAndIsRepeatedOnlyAfterAChange() throws Exception {
    run(
        (trial, fixture, spy) -> {
          SessionControl control = trial.control();
          SessionRef target = converse(fixture);
          List<String> untouched = trial.fingerprints(target);

          SessionBackup backup = control.backup(target);

          assertEquals(untouched, trial.fingerprints(target), "after a backup");
          assertEquals(control.find(target), Optional.of(backup.row()));
          assertEquals(shown(control.entries(target)), shown(control.backupEntries(backup)));
          assertEquals(Optional.empty(), control.backupIfChanged(target));
          fixture.addTurn(target, "one more thing", "here it is");
          SessionBackup later = control.backupIfChanged(target).orElseThrow();
          assertEquals(List.of(later, backup), control.backups());
          control.discard(backup);
          assertEquals(List.of(later), control.backups());
          Trial.assertFails(Reason.NOT_FOUND, () -> control.backup(fixture.unknown()));
        });
  }

  @Test
  final void whatWasTrashedComesBackOnceAndOverwritesNothing() throws Exception {
    run(
        (trial, fixture, spy) -> {
          SessionControl control = trial.control();
          SessionRef neighbour = fixture.create("neighbour");
          SessionRef target = converse(fixture);
          boolean archives = control.supports(spy.id(), SessionVerb.ARCHIVE);
          if (archives) {
            control.archive(target);
          }
          SessionRow was = control.find(target).orElseThrow();
          List<String> entries = shown(control.entries(target));
          List<String> untouched = trial.fingerprints(neighbour);

          TokenCounts spent = SearchCases.tokens(trial);
          SessionBackup backup = trash(trial, fixture, target);
          if (!control.supports(spy.id(), SessionVerb.RESTORE)) {
            Trial.assertFails(Reason.NO_DOOR, () -> control.restore(backup));
            assertEquals(entries, shown(control.backupEntries(backup)));
            return;
          }
          SessionMutation restore = SessionMutation.of(target);
          SessionPlan plan = control.plan(SessionVerb.RESTORE, restore);
          assertTrue(plan.changes());
          assertEquals(Stored.ABSENT, fixture.stored(target), "after a plan");
          spy.aroundDoor = ONLY_CLAIMS_SUCCESS;
          trial.assertFails(
              SessionVerb.RESTORE, restore, Effect.UNKNOWN, Set.of(Reason.NOT_VERIFIED));
          spy.aroundDoor = SpyAdapter.PLAINLY;
          SessionMutationOutcome outcome =
              control.mutate(SessionVerb.RESTORE, restore.toBuilder().expecting(plan).build());

          SessionRef back = outcome.ref();
          SessionRow now = control.find(back).orElseThrow();
          assertTrue(outcome.changed());
          assertEquals(spent, SearchCases.tokens(trial), "the usage after a restore");
          assertEquals(entries, shown(control.entries(back)));
          assertEquals(
              List.of(was.title(), was.cwd(), archives),
              List.of(now.title(), now.cwd(), now.archived()));
          assertEquals(archives ? Stored.ARCHIVED : Stored.ACTIVE, fixture.stored(back));
          assertEquals(untouched, trial.fingerprints(neighbour), "the neighbour after a restore");
          List<String> restored = trial.fingerprints(back);
          assertFalse(control.restore(backup).changed(), "whether a repeat changes anything");
          assertEquals(restored, trial.fingerprints(back), "after a repeat");
          if (!back.equals(target)) {
            Trial.assertHas(Notice.NEW_ID, plan.notices());
            Trial.assertHas(Notice.NEW_ID, outcome.notices());
          } else {
            assertNeverOverwrites(trial, fixture, backup);
          }
        });
  }

  @Test
  final void aConversationThatChangesWhileItIsCopiedIsNotDeleted() throws Exception {
    run(
        (trial, fixture, spy) -> {
          if (trial.control().supports(spy.id(), SessionVerb.DELETE)) {
            SessionRef target = converse(fixture);
            spy.onceWhenRead.set(() -> fixture.addTurn(target, "wait", "for what?"));

            trial.assertFails(
                SessionVerb.DELETE,
                SessionMutation.builder(target).keepBackup(true).build(),
                Effect.NONE,
                Set.of(Reason.STALE));

            assertEquals(Stored.ACTIVE, fixture.stored(target));
          }
        });
  }

  @Test
  final void aForkHasTheMessagesUpToItsCutAndLeavesItsSource() throws Exception {
    run(
        (trial, fixture, spy) -> {
          SessionControl control = trial.control();
          SessionRef source = converse(fixture);
          if (!control.supports(spy.id(), SessionVerb.FORK)) {
            Trial.assertFails(Reason.NO_DOOR, () -> control.fork(source));
            return;
          }
          List<String> messages = messages(control, source);
          int cut = messages.size() - 2;
          SessionMutation.Builder fork = SessionMutation.builder(source);
          List<SessionRow> rows = trial.page().sessions();
          assertEquals(
              Optional.of(source),
              control.plan(SessionVerb.FORK, fork.build()).row().map(SessionRow::ref));
          trial.assertFails(
              SessionVerb.FORK,
              fork.upTo(messages.size() + 1).build(),
              Effect.NONE,
              Set.of(Reason.BAD_ARGUMENT));
          trial.assertFails(
              SessionVerb.FORK,
              SessionMutation.of(fixture.unknown()),
              Effect.NONE,
              Set.of(Reason.NOT_FOUND));
          assertEquals(rows, trial.page().sessions(), "after a plan and two refusals");

          TokenCounts spent = SearchCases.tokens(trial);
          SessionRef whole = control.fork(source).ref();
          assertNotEquals(source, whole);
          assertEquals(messages, messages(control, whole));
          if (cutsForks()) {
            SessionRef shorter = control.mutate(SessionVerb.FORK, fork.upTo(cut).build()).ref();
            assertEquals(3, Stream.of(source, whole, shorter).distinct().count());
            assertEquals(messages.subList(0, cut), messages(control, shorter));
          } else {
            trial.assertFails(
                SessionVerb.FORK, fork.upTo(cut).build(), Effect.NONE, Set.of(Reason.BAD_ARGUMENT));
            fork = SessionMutation.builder(source);
          }
          assertEquals(messages, messages(control, source));
          assertEquals(spent, SearchCases.tokens(trial), "the usage after forking");
          if (control.supports(spy.id(), SessionVerb.RENAME)) {
            String title = Trial.newTitle(source);
            SessionMutationOutcome named =
                control.mutate(SessionVerb.FORK, fork.title(title).build());
            assertEquals(Optional.of(title), control.find(named.ref()).flatMap(SessionRow::title));
          }
          spy.aroundDoor = ONLY_CLAIMS_SUCCESS;
          trial.assertFails(
              SessionVerb.FORK,
              SessionMutation.of(source),
              Effect.UNKNOWN,
              Set.of(Reason.NOT_VERIFIED));
        });
  }

  private static void assertNeverOverwrites(
      Trial trial, SafetyFixture fixture, SessionBackup backup) throws Exception {
    SessionRef ref = backup.row().ref();
    if (backup.row().archived()) {
      trial.control().unarchive(ref);
    }
    fixture.addTurn(ref, "since the backup", "do not lose this");
    List<String> untouched = trial.fingerprints(ref);
    trial.assertFails(
        SessionVerb.RESTORE, SessionMutation.of(ref), Effect.NONE, Set.of(Reason.BLOCKED));
    assertEquals(untouched, trial.fingerprints(ref), "after a refused restore");
  }

  private static SessionBackup trash(Trial trial, SafetyFixture fixture, SessionRef target)
      throws Exception {
    SessionControl control = trial.control();
    SessionBackup backup;
    if (control.supports(target.harness(), SessionVerb.DELETE)) {
      SessionMutation.Builder trash = SessionMutation.builder(target).keepBackup(true);
      SessionPlan plan = control.plan(SessionVerb.DELETE, trash.build());
      assertEquals(control.supports(target.harness(), SessionVerb.RESTORE), plan.reversible());
      assertEquals(List.of(), control.backups(), "after a plan");
      backup =
          control.mutate(SessionVerb.DELETE, trash.expecting(plan).build()).backup().orElseThrow();
    } else {
      backup = control.backup(target);
      fixture.remove(target);
    }
    assertEquals(Stored.ABSENT, fixture.stored(target));
    return backup;
  }

  private static SessionRef converse(SafetyFixture fixture) throws Exception {
    SessionRef ref = fixture.create("target é 日本");
    fixture.addTurn(ref, "why \"é\" 日本?\nand this", "because <b>\\");
    fixture.addTurn(ref, "thanks", "welcome");
    return ref;
  }

  private static List<String> messages(SessionControl control, SessionRef ref) {
    return shown(control.entries(ref).filter(entry -> entry.kind().isMessage()));
  }

  private static List<String> shown(Stream<SessionEntry> entries) {
    try (entries) {
      return entries.map(entry -> entry.kind() + " " + entry.text()).toList();
    }
  }

  private void run(Rounds.SpiedSteps steps) throws Exception {
    new Rounds(requireNonNull(folder), this::newFixture).runSpied(steps);
  }
}
