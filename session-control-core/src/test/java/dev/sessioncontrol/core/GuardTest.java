package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class GuardTest {
  private final FakeHarness harness = new FakeHarness(HarnessId.OPENCLAW);
  @AutoClose private final SessionControl control = FakeHarness.builder(harness).build();

  private SessionMutationOutcome delete(SessionMutation.Builder mutation) {
    return control.mutate(SessionVerb.DELETE, mutation.build());
  }

  @Test
  void anIdThatTheAdapterTookForAPrefixIsNotFound() {
    harness.add("2026-and-more");

    failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(harness.ref("2026")));
    assertThat(harness.opened).isEmpty();
  }

  @Test
  void aBusyChildMakesItsParentBusy() {
    SessionRef parent = harness.add("parent");
    SessionRef child =
        harness.add(
            "child",
            stored -> {
              stored.parent = "parent";
              stored.activity = Activity.BUSY;
            });

    assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(parent)).activity())
        .isEqualTo(Activity.BUSY);
    assertThat(failure(Reason.IN_USE, Effect.NONE, () -> control.delete(parent)).blockers())
        .containsExactly(child);
    failure(
        Reason.IN_USE,
        Effect.NONE,
        () -> delete(SessionMutation.builder(parent).whenBusy(WhenBusy.STOP)));
    assertThat(harness.opened).isEmpty();

    harness.canStop = true;
    assertThat(delete(SessionMutation.builder(parent).whenBusy(WhenBusy.STOP)).warnings())
        .containsExactly("A running turn was stopped first.");
  }

  @Test
  void nothingIsStoppedForAMutationThatIsBlocked() {
    SessionRef source = harness.add("source", stored -> stored.activity = Activity.BUSY);
    SessionRef fork = harness.add("fork", stored -> stored.forkOf = "source");
    harness.canStop = true;

    assertThat(
            failure(
                    Reason.BLOCKED,
                    Effect.NONE,
                    () -> delete(SessionMutation.builder(source).whenBusy(WhenBusy.STOP)))
                .blockers())
        .containsExactly(fork);
    assertThat(harness.store.get("source").activity).isEqualTo(Activity.BUSY);
  }

  @Test
  void proceedingAndNotKnowingBothWarn() {
    SessionRef busy = harness.add("busy", stored -> stored.activity = Activity.BUSY);
    SessionRef unknown = harness.add("unknown", stored -> stored.activity = Activity.UNKNOWN);

    assertThat(delete(SessionMutation.builder(busy).whenBusy(WhenBusy.PROCEED)).warnings())
        .singleElement()
        .asString()
        .contains("was in use");
    assertThat(control.delete(unknown).warnings())
        .singleElement()
        .asString()
        .contains("no way to tell");
  }

  @Test
  void aRenameAndTheCallersOwnConnectionAreNotGuarded() {
    SessionRef busy = harness.add("busy", stored -> stored.activity = Activity.BUSY);

    assertThat(control.rename(busy, "new").warnings()).isEmpty();
    assertThat(
            control
                .mutate(
                    SessionVerb.RESET,
                    SessionMutation.builder(busy)
                        .connection(EveryDoorTest.connectionTo(busy))
                        .build())
                .changed())
        .isTrue();
    failure(Reason.IN_USE, Effect.NONE, () -> control.reset(busy));
  }

  @Test
  void whatIsInTheWantedStateOpensNoDoor() {
    SessionRef ref =
        harness.add(
            "a",
            stored -> {
              stored.pristine = true;
              stored.activity = Activity.BUSY;
            });
    harness.add(
        "child",
        stored -> {
          stored.parent = "a";
          stored.archived = true;
        });

    assertThat(List.of(control.unarchive(ref), control.rename(ref, " title "), control.reset(ref)))
        .noneMatch(SessionMutationOutcome::changed);
    assertThat(control.unarchive(ref).warnings())
        .singleElement()
        .asString()
        .contains("stay as they are: child");
    assertThat(harness.opened).isEmpty();
  }

  @Test
  void aTitleThatOnlyLooksTheSameIsStillRenamed() {
    assertThat(
            control
                .rename(harness.add("a", stored -> stored.title = "one\ntwo"), "one two")
                .changed())
        .isTrue();
  }

  @Test
  void aPlanDescribesAndChangesNothing() {
    SessionRef parent = harness.add("parent");
    SessionRef child = harness.add("child", stored -> stored.parent = "parent");
    SessionRef fork = harness.add("fork", stored -> stored.forkOf = "parent");

    SessionPlan plan = control.plan(SessionVerb.DELETE, SessionMutation.of(parent));

    assertThat(plan.wouldRun()).isEqualTo("RPC delete");
    assertThat(plan.affected()).extracting(SessionRow::ref).containsExactly(child);
    assertThat(plan.blockers()).containsExactly(fork);
    assertThat(plan.reversible()).isFalse();
    assertThat(harness.opened).isEmpty();
  }

  @Test
  void aPlanIsStaleForAnotherIncarnationAnotherFamilyOrAnotherConversation() {
    SessionRef ref = harness.add("a");
    SessionPlan plan = control.plan(SessionVerb.DELETE, SessionMutation.of(ref));
    SessionMutation.Builder planned = SessionMutation.builder(ref).expecting(plan);

    failure(
        Reason.STALE,
        Effect.NONE,
        () -> delete(SessionMutation.builder(harness.add("b")).expecting(plan)));
    failure(
        Reason.BAD_ARGUMENT,
        Effect.NONE,
        () -> control.mutate(SessionVerb.ARCHIVE, planned.build()));
    harness.add("late child", stored -> stored.parent = "a");
    failure(Reason.STALE, Effect.NONE, () -> delete(planned));
    harness.store.remove("late child");
    harness.store.get("a").incarnation = "second";
    failure(Reason.STALE, Effect.NONE, () -> delete(planned));
    assertThat(harness.opened).isEmpty();
  }
}
