package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JudgeTest {
  private final FakeHarness harness = new FakeHarness(HarnessId.OPENCLAW);
  private final SessionRef target = harness.add("target");
  @AutoClose private final SessionControl control = FakeHarness.builder(harness).build();

  /** Makes the door do its work, then this, and then say that all is well. */
  private void alsoDoes(Runnable sideEffect) {
    harness.door =
        (work, deadline) -> {
          Receipt receipt = work.get();
          sideEffect.run();
          return receipt;
        };
  }

  @ParameterizedTest
  @ValueSource(strings = {"disk full", "disk full.", "disk full\n"})
  void theHarnesssWordsEndBeforeOursBegin(String words) {
    harness.door = (work, deadline) -> Receipt.refused(Reason.DOOR_FAILED, words);

    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.archive(target)))
        .hasMessageStartingWith("disk full. Now target has");
  }

  @Test
  void anArchiveThatMakesTheConversationVanishFails() {
    alsoDoes(() -> harness.store.remove("target"));

    assertThat(failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.archive(target)))
        .hasMessageContaining("target is gone");
  }

  @Test
  void aMarkThatCannotBeReadBackIsNeitherAResetNorNone() {
    alsoDoes(() -> harness.store.get("target").markIsUnread = true);

    failure(Reason.NOT_VERIFIED, Effect.UNKNOWN, () -> control.reset(target));
  }

  @Test
  void aMarkThatOnlyBecomesReadableIsNoReset() {
    harness.store.get("target").markIsUnread = true;
    alsoDoes(() -> harness.store.get("target").markIsUnread = false);

    failure(Reason.NOT_VERIFIED, Effect.NONE, () -> control.reset(target));
  }

  @Test
  void anArchiveThatLosesAPartFails() {
    alsoDoes(() -> harness.store.get("target").file = null);

    failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.archive(target));
  }

  @Test
  void anArchiveMustHoldInEveryPlace() {
    alsoDoes(() -> harness.store.get("target").file = Trace.Place.ACTIVE);

    assertThat(failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.archive(target)))
        .hasMessageContaining("row archived, file active");
  }

  @Test
  void aDeleteMustReachEveryOneTakenAlong() {
    harness.add("child", stored -> stored.parent = "target");
    alsoDoes(() -> harness.add("child"));

    assertThat(failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.delete(target)))
        .hasMessageContaining("child has row active");
  }

  @Test
  void aLostBystanderSpoilsAnOtherwiseGoodDelete() {
    harness.add("bystander", stored -> stored.bystander = true);
    alsoDoes(() -> harness.store.remove("bystander"));

    assertThat(failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.delete(target)))
        .hasMessageContaining("are gone: bystander");
  }

  @Test
  void affectedNamesOnlyThoseThatChanged() {
    SessionRef child = harness.add("child", stored -> stored.parent = "target");
    SessionRef moved = harness.add("moved", stored -> stored.bystander = true);
    harness.add("unmoved", stored -> stored.bystander = true);
    harness.add(
        "archived child",
        stored -> {
          stored.parent = "target";
          stored.archived = true;
          stored.file = Trace.Place.ARCHIVED;
        });
    alsoDoes(() -> harness.store.get("moved").archived = true);

    assertThat(control.archive(target).affected()).containsExactly(child, moved);
  }

  @Test
  void aDeletedIdThatIsReusedAtOnceIsStillDeleted() {
    alsoDoes(() -> harness.add("target", stored -> stored.incarnation = "second"));

    assertThat(control.delete(target).warnings())
        .containsExactly("Another conversation has the id target now.");
  }

  @Test
  void aRenameToAnotherTitleIsPartial() {
    alsoDoes(() -> harness.store.get("target").title = "new (2)");

    failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.rename(target, "new"));
  }

  @Test
  void aRowThatTheHarnessOnlyIndexedIsNoEffect() {
    harness.store.get("target").file = null;
    harness.door =
        (work, deadline) -> {
          harness.store.get("target").file = Trace.Place.ACTIVE;
          return Receipt.refused(Reason.DOOR_FAILED, "No.");
        };

    failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.archive(target));
  }

  @Test
  void aNewConversationMustBeReadBackInItsFolder(@TempDir Path folder) throws IOException {
    assertThat(control.newSession(HarnessId.OPENCLAW, folder).row().flatMap(SessionRow::cwd))
        .contains(folder.toRealPath().toString());

    alsoDoes(() -> harness.store.get("created").cwd = "/elsewhere");
    assertThat(
            failure(
                Reason.NOT_VERIFIED,
                Effect.PARTIAL,
                () -> control.newSession(HarnessId.OPENCLAW, folder)))
        .hasMessageContaining("/elsewhere");

    alsoDoes(() -> harness.store.remove("created"));
    failure(
        Reason.NOT_VERIFIED, Effect.UNKNOWN, () -> control.newSession(HarnessId.OPENCLAW, folder));
  }

  /**
   * The door leaves a random state and says a random thing; the verdict must fit the state alone.
   */
  @Test
  void noStateAndNoReceiptGivesAFalseSuccessOrAFalseEffect() {
    Random random = new Random(20261225);
    List<Receipt> receipts =
        List.of(
            Receipt.ok(),
            Receipt.refused(Reason.DOOR_FAILED, "No."),
            Receipt.lost(Reason.TIMED_OUT, "Late."));
    Set<String> verdicts = new HashSet<>();
    for (int round = 0; round < 3000; round++) {
      harness.add("target");
      harness.add("child", stored -> stored.parent = "target");
      SessionVerb verb = random.nextBoolean() ? SessionVerb.ARCHIVE : SessionVerb.DELETE;
      Receipt receipt = receipts.get(random.nextInt(receipts.size()));
      harness.door =
          (work, deadline) -> {
            List.copyOf(harness.store.values()).forEach(stored -> scramble(stored, random));
            return receipt;
          };

      SessionControlException error =
          control.mutateAll(verb, List.of(SessionMutation.of(target))).get(0).error().orElse(null);

      boolean done =
          verb == SessionVerb.DELETE ? harness.store.isEmpty() : bothAre(Trace.Place.ARCHIVED);
      Effect effect =
          !bothAre(Trace.Place.ACTIVE)
              ? Effect.PARTIAL
              : receipt.status() == Receipt.Status.LOST ? Effect.UNKNOWN : Effect.NONE;
      String verdict = error == null ? "success" : error.effect().name();
      assertThat(verdict).as("round %d", round).isEqualTo(done ? "success" : effect.name());
      verdicts.add(verdict);
    }
    assertThat(verdicts).containsExactlyInAnyOrder("success", "NONE", "PARTIAL", "UNKNOWN");
  }

  private void scramble(FakeHarness.Stored stored, Random random) {
    stored.archived = random.nextBoolean();
    stored.file = random.nextInt(4) == 0 ? null : Trace.Place.of(random.nextBoolean());
    if (random.nextInt(4) == 0) {
      harness.store.remove(stored.id);
    }
  }

  private boolean bothAre(Trace.Place place) {
    return harness.store.size() == 2
        && harness.store.values().stream()
            .allMatch(stored -> stored.file == place && Trace.Place.of(stored.archived) == place);
  }
}
