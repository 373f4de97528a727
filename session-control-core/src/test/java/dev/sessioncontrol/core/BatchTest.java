package dev.sessioncontrol.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Receipt;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchTest {
  private final FakeHarness harness = new FakeHarness(HarnessId.CODEX);
  @AutoClose private final SessionControl control = FakeHarness.builder(harness).build();

  private List<SessionMutation> of(String... ids) {
    return Stream.of(ids).map(harness::ref).map(SessionMutation::of).toList();
  }

  private static List<String> endings(List<BatchResult<SessionMutationOutcome>> results) {
    return results.stream()
        .map(
            result ->
                result.mutation().session().orElseThrow()
                    + " "
                    + result
                        .error()
                        .map(error -> error.reason().name())
                        .orElseGet(() -> result.orElseThrow().changed() ? "changed" : "unchanged"))
        .toList();
  }

  @Test
  void forksGoBeforeTheirSourceAndResultsKeepTheInputsOrder() {
    harness.add("source");
    harness.add("fork", stored -> stored.forkOf = "source");
    harness.add("fork2", stored -> stored.forkOf = "fork");
    List<String> heard = new ArrayList<>();

    List<BatchResult<SessionMutationOutcome>> results =
        control.mutateAll(
            SessionVerb.DELETE,
            of("source", "absent", "fork", "fork2"),
            (result, done, total) ->
                heard.add(result.mutation().session().orElseThrow() + " " + done + "/" + total));

    assertThat(endings(results))
        .containsExactly("source changed", "absent NOT_FOUND", "fork changed", "fork2 changed");
    assertThat(heard).containsExactly("absent 1/4", "fork2 2/4", "fork 3/4", "source 4/4");
  }

  @Test
  void aSourceWhoseForkStaysIsBlockedInThePlanAndInTheRun() {
    harness.add("source");
    SessionRef fork = harness.add("fork", stored -> stored.forkOf = "source");
    assertThat(
            control
                .planAll(SessionVerb.DELETE, of("source", "fork"))
                .get(0)
                .orElseThrow()
                .blockers())
        .isEmpty();

    harness.store.get("fork").activity = Activity.BUSY;

    assertThat(
            control
                .planAll(SessionVerb.DELETE, of("source", "fork"))
                .get(0)
                .orElseThrow()
                .blockers())
        .containsExactly(fork);
    assertThat(endings(control.mutateAll(SessionVerb.DELETE, of("source", "fork"))))
        .containsExactly("source BLOCKED", "fork IN_USE");
  }

  @ParameterizedTest
  @CsvSource({
    "DELETE, parent, child",
    "DELETE, child, parent",
    "ARCHIVE, parent, child",
    "ARCHIVE, child, parent"
  })
  void aParentAndItsChildBothSucceedAsPlannedInEitherOrder(
      SessionVerb verb, String first, String second) {
    harness.add("parent");
    harness.add("child", stored -> stored.parent = "parent");
    List<SessionMutation> planned =
        control.planAll(verb, of(first, second, first)).stream()
            .map(plan -> plan.mutation().toBuilder().expecting(plan.orElseThrow()).build())
            .toList();

    assertThat(endings(control.mutateAll(verb, planned)))
        .containsExactly(first + " changed", second + " changed", first + " unchanged");
    assertThat(harness.opened).hasSize(first.equals("parent") ? 1 : 2);
  }

  @Test
  void aDeleteInOneHomeSettlesNothingInAnother() {
    SessionRef ref = harness.add("a");
    List<SessionMutation> twoHomes =
        Stream.of("one", "two")
            .map(home -> SessionMutation.builder(ref).home(HarnessId.CODEX, Path.of(home)).build())
            .toList();

    assertThat(endings(control.mutateAll(SessionVerb.DELETE, twoHomes)))
        .containsExactly("a changed", "a NOT_FOUND");
  }

  @Test
  void anInterruptCancelsTheRestAndKeepsTheFlag() {
    Stream.of("a", "source", "b", "c").forEach(harness::add);
    harness.add("fork", stored -> stored.forkOf = "source");
    BatchListener interruptAfterTwo =
        (result, done, total) -> {
          if (done == 2) {
            Thread.currentThread().interrupt();
          }
        };

    List<BatchResult<SessionMutationOutcome>> results =
        control.mutateAll(
            SessionVerb.DELETE, of("a", "source", "b", "c", "fork"), interruptAfterTwo);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(endings(results))
        .containsExactly(
            "a changed", "source CANCELLED", "b changed", "c CANCELLED", "fork CANCELLED");
    assertThat(harness.store).containsOnlyKeys("source", "c", "fork");
  }

  @Test
  void aListenerThatThrowsLosesNoResult() {
    Stream.of("a", "b").forEach(harness::add);
    Logger log = Logger.getLogger("dev.sessioncontrol");
    List<Throwable> logged = new ArrayList<>();
    log.setFilter(entry -> !logged.add(entry.getThrown()));
    try {
      assertThat(
              endings(
                  control.mutateAll(
                      SessionVerb.DELETE,
                      of("a", "b"),
                      (result, done, total) -> {
                        throw new IllegalStateException();
                      })))
          .containsExactly("a changed", "b changed");
      assertThat(logged).hasSize(2);
    } finally {
      log.setFilter(null);
    }
  }

  @Test
  void aSourceGoesAfterItsForkEvenIfTheForksDoorReportedFailure() {
    FakeHarness codex = new FakeHarness(HarnessId.CODEX);
    SessionRef source = codex.add("source");
    SessionRef fork = codex.add("fork", stored -> stored.forkOf = "source");
    SessionRef child = codex.add("child", stored -> stored.parent = "fork");
    codex.door =
        (work, deadline) -> {
          codex.door = (later, time) -> later.get();
          assertThat(work.get().status()).isEqualTo(Receipt.Status.OK);
          return Receipt.refused(Reason.DOOR_FAILED, "Exit 1.");
        };

    try (SessionControl own = FakeHarness.builder(codex).build()) {
      assertThat(
              own.mutateAll(
                  SessionVerb.DELETE,
                  Stream.of(source, fork, child).map(SessionMutation::of).toList()))
          .map(result -> result.orElseThrow().changed())
          .containsExactly(true, false, false);
    }
    assertThat(codex.store).isEmpty();
  }
}
