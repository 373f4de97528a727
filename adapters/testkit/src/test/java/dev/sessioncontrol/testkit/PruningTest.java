package dev.sessioncontrol.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.core.LocalSessionControl;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PruningTest {
  private static final Instant CUTOFF = Instant.parse("2026-06-01T00:00:00Z");

  private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.CODEX);

  @AutoClose
  private final SessionControl control =
      LocalSessionControl.builder().environment(Map.of()).adapters(harness).build();

  private static SessionRow.Builder row(String id, int daysBeforeCutoff) {
    return SessionRow.builder(
            SessionRef.of(HarnessId.CODEX, id), CUTOFF.minus(Duration.ofDays(daysBeforeCutoff)))
        .sizeBytes(10L);
  }

  private SessionRef old(String id, int days) {
    return harness.add(row(id, days).build());
  }

  private void use(SessionRef ref) {
    harness.addMessage(ref, TranscriptMessage.of(TranscriptMessage.Role.USER, "back again", null));
  }

  private static List<String> codes(List<Pruning.Skip> skipped) {
    return skipped.stream().map(skip -> skip.row().ref().id() + " " + skip.code()).toList();
  }

  private List<String> active() {
    return control.stream(SessionQuery.builder().children(true).build())
        .map(row -> row.ref().id())
        .toList();
  }

  @Test
  void onlyAPruningThatDeletesKeepsBackups() {
    assertThatThrownBy(() -> Pruning.builder(SessionVerb.ARCHIVE, CUTOFF).keepBackup(true))
        .hasMessageContaining("Only a pruning that deletes");
  }

  @Test
  void aPlanCountsEachConversationOnceAndChangesNothing() {
    harness.add(row("child", 2).parent(old("parent", 1)).build());
    old("at-the-cutoff", 0);
    harness.add(row("pinned", 3).pinned(true).build());

    Pruning pruning =
        Pruning.builder(SessionVerb.DELETE, CUTOFF)
            .filters(SessionQuery.builder().children(true).limit(1).build())
            .plan(control);

    assertThat(pruning).returns(2, Pruning::conversations).returns(20L, Pruning::bytes);
    assertThat(codes(pruning.skipped())).containsExactly("pinned pinned");
    assertThat(active()).hasSize(4);
    assertThat(pruning.run())
        .returns(2, Pruning.Result::conversations)
        .returns(20L, Pruning.Result::bytes);
    assertThat(active()).containsExactly("at-the-cutoff", "pinned");
  }

  @ParameterizedTest
  @EnumSource(
      value = SessionVerb.class,
      names = {"ARCHIVE", "DELETE"})
  void whatIsUsedOrPinnedAfterThePlanOrDuringTheBatchIsSpared(SessionVerb verb) {
    old("first", 1);
    SessionRef usedWhileAsked = old("asked", 2);
    SessionRef usedInTheBatch = old("batch", 3);
    SessionRef pinned = old("pinned", 4);
    SessionRef busy = old("busy", 5);
    SessionRef child = harness.add(row("child", 7).parent(old("parent", 6)).build());
    Pruning pruning = Pruning.builder(verb, CUTOFF).plan(control);
    use(usedWhileAsked);

    Pruning.Result result =
        pruning.run(
            (latest, done, total) -> {
              use(usedInTheBatch);
              use(child);
              harness.setPinned(pinned, true);
              harness.setActivity(busy, Activity.BUSY);
            });

    assertThat(codes(result.skipped()))
        .containsExactly("asked used", "batch used", "pinned used", "busy in_use", "parent used");
    assertThat(result.outcomes())
        .map(outcome -> outcome.orElseThrow().session())
        .containsExactly("first");
    assertThat(result.conversations()).isOne();
    assertThat(active()).containsExactly("asked", "batch", "pinned", "busy", "parent", "child");
  }

  @Test
  void aForkThatIsSparedAtTheLastMomentSparesItsSource() {
    SessionRef fork = old("fork", 2);
    harness.addFork(fork, old("source", 1));
    Pruning pruning = Pruning.builder(SessionVerb.DELETE, CUTOFF).plan(control);
    use(fork);

    assertThat(codes(pruning.run().skipped())).containsExactly("source blocked", "fork used");
  }

  @Test
  void aDoorThatFailsIsAFailureAndNoSkip() {
    old("a", 1);
    harness.misbehave(DoorFault.CLAIMS_SUCCESS);

    Pruning.Result result = Pruning.builder(SessionVerb.DELETE, CUTOFF).plan(control).run();

    assertThat(result.outcomes())
        .map(outcome -> outcome.error().orElseThrow().reason())
        .containsExactly(Reason.NOT_VERIFIED);
    assertThat(result.skipped()).isEmpty();
    assertThat(result.conversations()).isZero();
  }

  @Test
  void noOtherVerbPrunes() {
    assertThatThrownBy(() -> Pruning.builder(SessionVerb.RESET, CUTOFF))
        .hasMessageContaining("archives or deletes");
  }
}
