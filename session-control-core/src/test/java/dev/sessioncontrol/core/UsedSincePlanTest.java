package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the user had not seen when they agreed to a plan is not done away with. */
class UsedSincePlanTest {
  private final FakeHarness harness = new FakeHarness(HarnessId.OPENCLAW);
  private final SessionRef parent = harness.add("parent");
  @AutoClose private final SessionControl control = FakeHarness.builder(harness).build();

  UsedSincePlanTest() {
    harness.add("child", stored -> stored.parent = "parent");
  }

  private SessionMutation.Builder planned(SessionVerb verb) {
    return SessionMutation.builder(parent)
        .expecting(control.plan(verb, SessionMutation.of(parent)));
  }

  private String stale(SessionVerb verb, SessionMutation.Builder mutation) {
    String message =
        failure(Reason.STALE, Effect.NONE, () -> control.mutate(verb, mutation.build()))
            .getMessage();
    assertThat(harness.opened).isEmpty();
    return message;
  }

  @ParameterizedTest
  @CsvSource({"DELETE, parent", "DELETE, child", "RESET, parent", "NEW, parent"})
  void aTurnSinceThePlanMakesItStaleUnlessUseIsAllowed(SessionVerb verb, String used) {
    SessionMutation.Builder mutation = planned(verb);
    harness.store.get(used).second++;

    assertThat(stale(verb, mutation)).contains("Used since the plan was made: " + used);
    assertThat(control.mutate(verb, mutation.whenBusy(WhenBusy.PROCEED).build()).changed())
        .isTrue();
  }

  @ParameterizedTest
  @EnumSource(WhenBusy.class)
  void aPinSinceThePlanMakesItStaleEvenIfUseIsAllowed(WhenBusy whenBusy) {
    SessionMutation.Builder mutation = planned(SessionVerb.DELETE).whenBusy(whenBusy);
    harness.store.get("child").pinned = true;

    assertThat(stale(SessionVerb.DELETE, mutation))
        .contains("Pinned since the plan was made: child");
  }

  @Test
  void aPinThatComesWhileATurnIsBeingStoppedCountsToo() {
    harness.store.get("parent").activity = Activity.BUSY;
    harness.canStop = true;
    harness.onStop = () -> harness.store.get("parent").pinned = true;

    assertThat(stale(SessionVerb.DELETE, planned(SessionVerb.DELETE).whenBusy(WhenBusy.STOP)))
        .contains("Pinned", "turn was stopped");
  }

  @Test
  void aPinThatThePlanShowedIsNoObstacle() {
    harness.store.get("parent").pinned = true;

    assertThat(control.mutate(SessionVerb.DELETE, planned(SessionVerb.DELETE).build()).deleted())
        .isTrue();
  }

  @Test
  void aConversationThatWasBroughtBackFromTheArchiveIsNotDeleted() {
    control.archive(parent);
    SessionMutation.Builder mutation = planned(SessionVerb.DELETE);
    control.unarchive(parent);
    harness.opened.clear();

    assertThat(stale(SessionVerb.DELETE, mutation)).contains("parent");
  }

  @Test
  void anArchiveMindsUseOnlyWhenAskedTo() {
    SessionMutation.Builder mutation = planned(SessionVerb.ARCHIVE);
    harness.store.get("parent").second++;

    stale(SessionVerb.ARCHIVE, mutation.onlyIfUnused(true).whenBusy(WhenBusy.PROCEED));
    assertThat(control.mutate(SessionVerb.ARCHIVE, mutation.onlyIfUnused(false).build()).archived())
        .isTrue();
  }

  @Test
  void onlyIfUnusedIsRefusedWithNoPlanToCompareWith() {
    assertThatThrownBy(SessionMutation.builder(HarnessId.CODEX).onlyIfUnused(true)::build)
        .isInstanceOfSatisfying(
            SessionControlException.class,
            e -> assertThat(e.reason()).isEqualTo(Reason.BAD_ARGUMENT));
  }
}
