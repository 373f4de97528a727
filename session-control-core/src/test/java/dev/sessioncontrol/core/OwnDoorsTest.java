package dev.sessioncontrol.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.BuiltIn;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OwnDoorsTest {
  private static final SessionDoor OWN = SessionDoor.of(SessionDoor.Kind.HTTP);

  private final FakeHarness harness = new FakeHarness(HarnessId.GEMINI);
  private final SessionRef ref = harness.add("target");
  @AutoClose private final SessionControl control = FakeHarness.builder(harness).build();

  @Test
  void anAdaptersDoorWinsOverTheTablesDoor() {
    harness.declared = Map.of(SessionVerb.DELETE, List.of(OWN));

    assertThat(control.delete(ref).door()).isEqualTo(OWN);
    assertThat(harness.opened).containsExactly(OWN);
  }

  @Test
  void anAdaptersDoorWinsOverTheTablesRefusalAndLeavesItsOtherVerbs() {
    harness.declared = Map.of(SessionVerb.ARCHIVE, List.of(OWN));

    assertThat(control.archive(ref).door()).isEqualTo(OWN);
    assertThat(control.controlledVerbs(HarnessId.GEMINI))
        .containsExactly(SessionVerb.ARCHIVE, SessionVerb.DELETE);
    assertThat(control.harnesses().get(0).doors(SessionVerb.ARCHIVE)).containsExactly(OWN);
  }

  @Test
  void everyBuiltInHarnessHasADoorInTheTable() {
    assertThat(BuiltIn.HARNESSES).allMatch(id -> !control.controlledVerbs(id).isEmpty());
  }

  @Test
  void anOlderAdapterKeepsAnIdThatHasSinceBecomeBuiltInAndGetsNoDoorOfTheTable() {
    FakeHarness theirs = new FakeHarness(HarnessId.CLINE);
    theirs.declared = Map.of(SessionVerb.DELETE, List.of(OWN));
    SessionRef target = theirs.add("target");
    HarnessAdapter ours =
        new HarnessAdapter() {
          @Override
          public HarnessId id() {
            return HarnessId.CLINE;
          }

          @Override
          public Set<SessionVerb> knownVerbs() {
            return Verbs.WITH_COPIES;
          }

          @Override
          public Harness open(HarnessContext context) {
            throw new AssertionError("It has given way.");
          }
        };

    try (SessionControl both = FakeHarness.builder().adapters(ours, theirs).build()) {
      assertThat(both.controlledVerbs(HarnessId.CLINE)).containsExactly(SessionVerb.DELETE);
      assertThat(both.delete(target).door()).isEqualTo(OWN);
    }
  }
}
