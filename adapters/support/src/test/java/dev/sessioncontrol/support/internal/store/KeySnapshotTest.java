package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeySnapshotTest {
  private static final SessionQuery ALL = SessionQuery.builder().limit(10).build();

  private KeySnapshot<Integer> snapshot = new KeySnapshot<>(new KeySnapshot.Room(5, 20, 1_000));
  private final List<Integer> store = new ArrayList<>(numbers(0, 200));
  private final List<String> problems = new ArrayList<>();
  private IntFunction<String> title = number -> "any";
  private Runnable afterScan = () -> {};
  private int scans;

  @BeforeEach
  void shuffle() {
    Collections.shuffle(store, new Random(1));
  }

  @Test
  void pagingScansForTheFirstPageAndOnceForAllOthers() {
    assertThat(pageThrough(ALL, () -> {})).isEqualTo(numbers(0, 200));
    assertThat(scans).isEqualTo(2);
  }

  @Test
  void aStoreThatFitsAFirstPagesRoomIsScannedOnce() {
    store.retainAll(numbers(0, 20));

    assertThat(pageThrough(ALL, () -> {})).isEqualTo(numbers(0, 20));
    assertThat(scans).isOne();
  }

  @Test
  void aStoreThatDoesNotFitIsScannedOnceForEachRoomful() {
    snapshot = new KeySnapshot<>(new KeySnapshot.Room(5, 20, 64));

    assertThat(pageThrough(ALL, () -> {})).isEqualTo(numbers(0, 200));
    assertThat(scans).isEqualTo(4);
  }

  @Test
  void firstPagesInBetweenCostThePagerNoScan() {
    SessionQuery filtered = ALL.toBuilder().search("any").limit(150).build();
    Runnable watches =
        () -> {
          int before = scans;
          page("a", ALL, null);
          page("a", filtered, null);
          scans = before;
        };

    assertThat(pageThrough(ALL, watches)).isEqualTo(numbers(0, 200));
    assertThat(scans).isEqualTo(2);
  }

  @Test
  void aListingSeesWhatWasThereWhenItBegan() {
    pageThrough(ALL, () -> {});
    store.add(200);

    assertThat(pageThrough(ALL, () -> {})).isEqualTo(numbers(0, 201));
  }

  @Test
  void aScanThatBeganBeforeAListingIsNotKeptForIt() {
    afterScan =
        () -> {
          afterScan = () -> {};
          store.add(200);
          page("a", ALL, null);
        };
    page("a", ALL, 5);

    page("a", ALL, 9);
    assertThat(page("a", ALL, 199)).containsExactly(200);
  }

  @Test
  void aFilterReachesTheOldestRowAndAProblemIsNamedOnce() {
    snapshot = new KeySnapshot<>(new KeySnapshot.Room(5, 20, 64));
    title = number -> number % 99 == 0 ? "rare" : "any";

    assertThat(page("a", ALL.toBuilder().search("rare").build(), null)).containsExactly(0, 99, 198);
    assertThat(problems).containsExactly("unreadable");
  }

  @Test
  void keysThatAreTooNewTakeNoRoom() {
    SessionQuery old = ALL.toBuilder().updatedBefore(key(179).updatedAt()).build();

    assertThat(page("a", old, null)).isEqualTo(numbers(180, 190));
    assertThat(scans).isOne();
  }

  @Test
  void keysThatAreTooOldAreNotScannedFor() {
    SessionQuery recent = ALL.toBuilder().limit(50).updatedAfter(key(10).updatedAt()).build();

    assertThat(page("a", recent, null)).isEqualTo(numbers(0, 10));
    assertThat(scans).isOne();
  }

  @Test
  void anotherStoreIsScannedForItself() {
    page("a", ALL, 9);
    store.clear();

    assertThat(page("b", ALL, 19)).isEmpty();
  }

  private List<Integer> pageThrough(SessionQuery query, Runnable betweenPages) {
    List<Integer> all = new ArrayList<>();
    for (List<Integer> page = page("a", query, null);
        all.addAll(page);
        page = page("a", query, all.get(all.size() - 1))) {
      betweenPages.run();
    }
    return all;
  }

  private List<Integer> page(String name, SessionQuery query, Integer afterNumber) {
    SortKey after = afterNumber == null ? null : key(afterNumber);
    PageCollector page = new PageCollector(HarnessId.PI, query, after);
    snapshot.fill(
        new PageRequest(query, after, page, Deadline.after(Duration.ofMinutes(1))),
        name,
        found -> {
          scans++;
          found.problem("unreadable");
          store.forEach(number -> found.add(key(number), number));
          afterScan.run();
        },
        entry ->
            page.offer(
                SessionRow.builder(entry.key().ref(), entry.key().updatedAt())
                    .title(title.apply(entry.where()))
                    .build()));
    page.toPage().problems().forEach(problem -> problems.add(problem.message()));
    return page.toPage().sessions().stream().map(row -> Integer.valueOf(row.ref().id())).toList();
  }

  /** Ten keys share each time, and the order of a listing is that of the numbers. */
  private static SortKey key(int number) {
    return SortKey.of(
        Instant.ofEpochSecond(-number / 10), SessionRef.of(HarnessId.PI, "%05d".formatted(number)));
  }

  private static List<Integer> numbers(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }
}
