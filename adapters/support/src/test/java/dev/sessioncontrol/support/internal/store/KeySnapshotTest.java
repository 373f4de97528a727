package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.SortKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeySnapshotTest {
  private final KeySnapshot<Integer> snapshot = new KeySnapshot<>();
  private final List<KeySnapshot.Entry<Integer>> store =
      new ArrayList<>(IntStream.range(0, 2000).mapToObj(KeySnapshotTest::entry).toList());
  private int scans;

  /** Ten entries share each time, and the order of a listing is that of the numbers. */
  private static KeySnapshot.Entry<Integer> entry(int number) {
    return new KeySnapshot.Entry<>(
        SortKey.of(
            Instant.ofEpochSecond(-number / 10),
            SessionRef.of(HarnessId.PI, "%05d".formatted(number))),
        number);
  }

  private List<Integer> after(String name, Integer number) {
    return snapshot
        .after(
            name,
            number == null ? null : entry(number).key(),
            () -> {
              scans++;
              return store;
            })
        .stream()
        .map(KeySnapshot.Entry::where)
        .toList();
  }

  @Test
  void laterPagesNeedNoScanAndStartJustAfterTheirKey() {
    Collections.shuffle(store, new Random(1));

    assertThat(after("a", null)).hasSize(2000).isSorted();
    assertThat(after("a", 1994)).containsExactly(1995, 1996, 1997, 1998, 1999);
    assertThat(after("a", 1999)).isEmpty();
    assertThat(scans).isOne();
  }

  @Test
  void aListingSeesWhatWasThereWhenItBegan() {
    after("a", null);
    store.add(entry(2000));
    after("a", null);
    assertThat(after("a", 1999)).containsExactly(2000);

    store.add(entry(2001));
    snapshot.forget();
    assertThat(after("a", 2000)).containsExactly(2001);
  }

  @Test
  void aScanThatBeganBeforeAListingIsNotKeptForIt() {
    snapshot.after(
        "a",
        null,
        () -> {
          List<KeySnapshot.Entry<Integer>> seen = List.copyOf(store);
          store.add(entry(2000));
          snapshot.forget();
          return seen;
        });

    assertThat(after("a", 1999)).containsExactly(2000);
  }

  @Test
  void anotherStoreIsScannedForItself() {
    after("a", null);
    store.clear();

    assertThat(after("b", 0)).isEmpty();
  }
}
