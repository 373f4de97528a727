package dev.sessioncontrol.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class PagingPropertyTest {
  private static final List<HarnessId> HARNESSES =
      List.of(HarnessId.CODEX, HarnessId.GEMINI, HarnessId.PI);

  /** Few times and few ids, so that most rows tie with another, often of another harness. */
  record Row(int second, int harness, String id) {
    SessionRef ref() {
      return SessionRef.of(HARNESSES.get(harness), id);
    }
  }

  @Provide
  Arbitrary<List<Row>> rows() {
    return Combinators.combine(
            Arbitraries.integers().between(-1, 2),
            Arbitraries.integers().between(0, HARNESSES.size() - 1),
            Arbitraries.strings().withChars("aB1é:").ofMinLength(1).ofMaxLength(2))
        .as(Row::new)
        .list()
        .uniqueElements(Row::ref)
        .ofMaxSize(30);
  }

  @Provide
  Arbitrary<List<Integer>> limits() {
    return Arbitraries.integers().between(1, 7).list().ofMinSize(1).ofMaxSize(4);
  }

  @Property(seed = "9", tries = 200)
  void pagesOfAnySizeAddUpToEveryRowInOrder(
      @ForAll("rows") List<Row> rows, @ForAll("limits") List<Integer> limits) {
    assertThat(walk(harnessesWith(rows), limits, page -> {})).isEqualTo(inOrder(rows));
  }

  @Property(seed = "10", tries = 150)
  void deletingEachPageAndAddingNewerRowsLosesNoOther(
      @ForAll("rows") List<Row> rows, @ForAll("limits") List<Integer> limits) {
    List<FakeHarness> harnesses = harnessesWith(rows);

    List<SessionRef> seen =
        walk(
            harnesses,
            limits,
            page ->
                page.sessions().stream()
                    .map(SessionRow::ref)
                    .forEach(
                        ref -> {
                          FakeHarness owner = harnesses.get(HARNESSES.indexOf(ref.harness()));
                          owner.store.remove(ref.id());
                          owner.add("newer-" + ref.id(), stored -> stored.second = 100);
                        }));

    assertThat(seen).isEqualTo(inOrder(rows));
  }

  @Property(seed = "11", tries = 150)
  void aHarnessThatFailsOnOnePageCatchesUpOrIsNamedOnTheLast(
      @ForAll("rows") List<Row> rows,
      @ForAll("limits") List<Integer> limits,
      @ForAll @IntRange(min = 0, max = 3) int failingPage) {
    List<FakeHarness> harnesses = harnessesWith(rows);
    AtomicInteger pages = new AtomicInteger();
    harnesses.get(0).onRead =
        () -> {
          if (pages.getAndIncrement() == failingPage) {
            throw SessionControlException.of(Reason.STORE_UNREADABLE, "locked");
          }
        };
    AtomicReference<SessionPage> last = new AtomicReference<>();

    List<SessionRef> seen = walk(harnesses, limits, last::set);

    Set<HarnessId> named = new HashSet<>();
    last.get().problems().forEach(problem -> named.add(problem.harness()));
    assertThat(seen)
        .doesNotHaveDuplicates()
        .containsAll(inOrder(rows).stream().filter(ref -> !named.contains(ref.harness())).toList());
  }

  private static List<FakeHarness> harnessesWith(List<Row> rows) {
    List<FakeHarness> harnesses = HARNESSES.stream().map(FakeHarness::new).toList();
    rows.forEach(row -> harnesses.get(row.harness).add(row.id, each -> each.second = row.second));
    return harnesses;
  }

  private static List<SessionRef> inOrder(List<Row> rows) {
    return rows.stream()
        .sorted(
            Comparator.comparing((Row row) -> -row.second)
                .thenComparing(Row::harness)
                .thenComparing(Row::id))
        .map(Row::ref)
        .toList();
  }

  private static List<SessionRef> walk(
      List<FakeHarness> harnesses, List<Integer> limits, Consumer<SessionPage> afterEach) {
    List<SessionRef> seen = new ArrayList<>();
    try (SessionControl control =
        FakeHarness.builder(harnesses.toArray(FakeHarness[]::new)).build()) {
      String cursor = null;
      for (int number = 0; number == 0 || cursor != null; number++) {
        assertThat(number).as("pages").isLessThan(100);
        int limit = limits.get(number % limits.size());
        SessionPage page = control.list(SessionQuery.builder().limit(limit).cursor(cursor).build());
        cursor = page.nextCursor().orElse(null);
        boolean mayBeShort = cursor == null || !page.problems().isEmpty();
        assertThat(page.sessions().size()).isBetween(mayBeShort ? 0 : limit, limit);
        page.sessions().forEach(row -> seen.add(row.ref()));
        afterEach.accept(page);
      }
    }
    return seen;
  }
}
