package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListingTest {

  private final FakeHarness codex = new FakeHarness(HarnessId.CODEX);
  private final FakeHarness pi = new FakeHarness(HarnessId.PI);
  @AutoClose private final SessionControl control = FakeHarness.builder(pi, codex).build();

  private static void broken() {
    throw SessionControlException.of(Reason.STORE_UNREADABLE, "Corrupt.");
  }

  private static List<SessionRef> refs(SessionPage page) {
    return page.sessions().stream().map(SessionRow::ref).toList();
  }

  @Test
  void pagingLosesAndRepeatsNoRowWhateverTheTies() {
    Random random = new Random(7);
    for (int round = 0; round < 40; round++) {
      codex.store.clear();
      pi.store.clear();
      Map<String, SessionRef> expected = new TreeMap<>();
      for (int n = random.nextInt(40); n > 0; n--) {
        int second = random.nextInt(4);
        SessionRef ref =
            (random.nextBoolean() ? codex : pi).add("id" + n, stored -> stored.second = second);
        expected.put((9 - second) + " " + ref, ref);
      }

      assertThat(
              control.stream(SessionQuery.builder().limit(1 + random.nextInt(7)).build())
                  .map(SessionRow::ref)
                  .toList())
          .containsExactlyElementsOf(expected.values());
    }
  }

  @Test
  void aHarnessWhoseRowsAreYetToComeIsNotAskedForAFirstPageAgain() {
    codex.add("new", stored -> stored.second = 9);
    codex.add("newer", stored -> stored.second = 10);
    SessionRef old = pi.add("old", stored -> stored.second = 1);
    SessionQuery query = SessionQuery.builder().limit(1).build();
    String cursor = control.list(query).nextCursor().orElseThrow();
    // Only a first page would have this row, which belongs before the cursor.
    pi.add("newest", stored -> stored.second = 11);

    SessionPage rest = control.list(query.toBuilder().limit(9).cursor(cursor).build());

    assertThat(refs(rest)).containsExactly(SessionRef.of(HarnessId.CODEX, "new"), old);
  }

  @Test
  void aFullLastPageHasNoCursor() {
    codex.add("a");
    pi.add("b");

    assertThat(control.list(SessionQuery.builder().limit(2).build()).nextCursor()).isEmpty();
    assertThat(control.list(SessionQuery.builder().limit(Integer.MAX_VALUE).build()).sessions())
        .hasSize(2);
  }

  @Test
  void aBrokenHarnessIsAProblemAndLosesNoRowOnceItRecovers() {
    SessionRef newest = codex.add("newest", stored -> stored.second = 9);
    SessionRef first = pi.add("first", stored -> stored.second = 2);
    SessionRef second = pi.add("second", stored -> stored.second = 1);
    codex.onRead = ListingTest::broken;

    SessionPage page = control.list(SessionQuery.builder().limit(1).build());
    assertThat(refs(page)).containsExactly(first);
    assertThat(page.problems())
        .containsExactly(
            SessionProblem.failed(HarnessId.CODEX, Reason.STORE_UNREADABLE, "Corrupt."));

    codex.onRead = () -> {};
    assertThat(
            refs(
                control.list(
                    SessionQuery.builder().cursor(page.nextCursor().orElseThrow()).build())))
        .containsExactly(newest, second);
  }

  @Test
  void aSlowHarnessIsAProblemBesideTheOthersRows() {
    SessionRef row = pi.add("a");
    codex.onRead = () -> FakeHarness.hang(Deadline.after(Duration.ofMinutes(1)));

    try (SessionControl hurried =
        FakeHarness.builder(codex, pi).timeout(Duration.ofSeconds(1)).build()) {
      SessionPage page = hurried.list(SessionQuery.builder().build());

      assertThat(refs(page)).containsExactly(row);
      assertThat(page.problems())
          .extracting(SessionProblem::failure)
          .containsExactly(Optional.of(Reason.TIMED_OUT));
    }
  }

  @Test
  void aStreamIsLazyAndNeverHidesAFailedHarness() {
    Stream.of("a", "b", "c").forEach(pi::add);
    AtomicInteger pages = new AtomicInteger();
    pi.onRead = pages::incrementAndGet;
    SessionQuery query = SessionQuery.builder().limit(1).build();
    assertThat(control.stream(query).findFirst()).isPresent();
    assertThat(pages).hasValue(1);

    codex.onRead = ListingTest::broken;
    List<SessionProblem> problems = new ArrayList<>();
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.stream(query).forEach(row -> {}));
    assertThat(control.stream(query, problems::add)).hasSize(3);
    assertThat(problems).hasSize(1);
  }

  @Test
  void aCursorOfOtherFiltersOrFromNowhereIsRefused() {
    Stream.of("a", "b").forEach(pi::add);
    String cursor =
        control.list(SessionQuery.builder().limit(1).build()).nextCursor().orElseThrow();

    assertThat(
            failure(
                Reason.BAD_ARGUMENT,
                Effect.NONE,
                () -> control.list(SessionQuery.builder().search("t").cursor(cursor).build())))
        .hasMessageContaining("other filters");
    Stream.concat(
            Stream.of("!", "A".repeat(100_000)),
            IntStream.range(0, cursor.length() - 1).mapToObj(length -> cursor.substring(0, length)))
        .forEach(
            broken ->
                failure(
                    Reason.BAD_ARGUMENT,
                    Effect.NONE,
                    () -> control.list(SessionQuery.builder().cursor(broken).build())));
  }

  @ParameterizedTest
  @CsvSource({"1, 8, 5", "99, 3, 3"})
  void aHarnessThatFailsOnALaterPageGetsAnotherTryAndTheListingStillEnds(
      int failures, int rows, int pages) {
    FakeHarness three = new FakeHarness(HarnessId.CODEX);
    FakeHarness five = new FakeHarness(HarnessId.PI);
    IntStream.range(0, 3).forEach(n -> three.add("a" + n, stored -> stored.second = 100));
    IntStream.range(0, 5).forEach(n -> five.add("b" + n));
    AtomicInteger page = new AtomicInteger();
    five.onRead =
        () -> {
          if (page.incrementAndGet() >= 2 && page.get() < 2 + failures) {
            throw SessionControlException.of(Reason.STORE_UNREADABLE, "Locked.");
          }
        };
    List<SessionProblem> problems = new ArrayList<>();

    try (SessionControl own = FakeHarness.builder(three, five).build()) {
      assertThat(own.stream(SessionQuery.builder().limit(2).build(), problems::add))
          .hasSize(rows)
          .doesNotHaveDuplicates();
    }
    assertThat(page).hasValue(pages);
    assertThat(problems).hasSize(1);
  }
}
