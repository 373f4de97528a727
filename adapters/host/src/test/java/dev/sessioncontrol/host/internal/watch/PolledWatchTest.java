package dev.sessioncontrol.host.internal.watch;

import static dev.sessioncontrol.host.internal.watch.WatchRig.NEVER;
import static dev.sessioncontrol.host.internal.watch.WatchRig.OFTEN;
import static dev.sessioncontrol.host.internal.watch.WatchRig.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionWatch;
import java.nio.file.FileSystems;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PolledWatchTest {
  private final FakeStore store = new FakeStore(HarnessId.CODEX);
  private final FakeStore other = new FakeStore(HarnessId.PI);
  private final Heard heard = new Heard();

  @AutoClose private final WatchRig rig = rig(Duration.ofMinutes(5));

  private static WatchRig rig(Duration timeout) {
    return new WatchRig(timeout, FileSystems.getDefault()::newWatchService);
  }

  @Test
  void onlyARowThatIsKnownToBeGoneIsDeleted() throws Exception {
    store.put("a", "one");
    store.put("b", "three");
    rig.start(heard, OFTEN, store);
    assertThat(heard.next(1)).containsExactly("rows [b, a]");

    store.put("c", "five");
    assertThat(heard.next(2)).containsExactly("removed a", "added c");
    store.remove("b");
    assertThat(heard.next(2)).containsExactly("deleted b", "added a");
    store.put("c", "two");
    assertThat(heard.next(1)).containsExactly("removed c");
    store.canFind = false;
    store.remove("a");
    assertThat(heard.next(1)).containsExactly("removed a");
  }

  @Test
  void aPausedWatchHearsOnlyTheSumOfWhatItMissed() throws Exception {
    store.put("a", "one");
    Heard busy = new Heard();
    rig.start(busy, OFTEN, store);
    SessionWatch watch = rig.start(heard, OFTEN, store);
    assertThat(busy.next(1)).isEqualTo(heard.next(1));

    watch.pause();
    store.put("b", "came and went");
    assertThat(busy.next(1)).containsExactly("added b");
    store.remove("b");
    assertThat(busy.next(1)).containsExactly("deleted b");
    store.put("a", "newer");
    assertThat(busy.next(1)).containsExactly("changed a");
    assertThat(heard.lines).isEmpty();

    watch.resume();
    assertThat(heard.next(1)).containsExactly("changed a");
  }

  @Test
  void aStoreThatOnlyAPausedWatchFollowsIsNotRead() throws Exception {
    SessionWatch watch = rig.start(heard, NEVER, store);
    heard.next(1);
    watch.pause();
    watch.setInterval(OFTEN);
    int before = store.listings.get();

    rig.start(new Heard(), OFTEN, other);
    await(() -> other.listings.get() > 5);
    assertThat(store.listings).hasValue(before);

    watch.resume();
    await(() -> store.listings.get() > before);
  }

  @Test
  void watchesOfOneQueryShareTheirListingsAndEachStartsWithTheRowsAsTheyAre() throws Exception {
    rig.start(heard, NEVER, store);
    assertThat(heard.next(1)).containsExactly("rows []");
    store.put("a", "one");

    Heard second = new Heard();
    rig.start(second, NEVER, store);

    assertThat(second.next(1)).containsExactly("rows [a]");
    assertThat(heard.next(1)).containsExactly("added a");
  }

  @Test
  void aSlowFirstListingIsWaitedForOrNamedAndNeverLooksEmpty() throws Exception {
    FakeStore empty = new FakeStore(HarnessId.GOOSE);
    store.put("slow", "one");
    store.gate.drainPermits();
    other.put("quick", "one");
    Heard besideRows = new Heard();
    rig.start(heard, NEVER, store, empty);
    rig.start(besideRows, NEVER, store, other);

    assertThat(besideRows.next(2))
        .containsExactly("rows [quick]", "problems [Still reading codex. Its rows will follow.]");
    assertThat(heard.lines).isEmpty();

    store.gate.release(100);
    assertThat(besideRows.next(2)).containsExactly("added slow", "problems []");
    assertThat(heard.next(1)).containsExactly("rows [slow]");
  }

  @Test
  void aListingThatIsStuckIsAProblemAndHoldsOneThread() throws Exception {
    store.put("a", "one");
    store.gate.drainPermits();
    try (WatchRig impatient = rig(Duration.ofMillis(20))) {
      impatient.start(heard, OFTEN, store);
      assertThat(heard.next(2))
          .containsExactly("rows []", "problems [Timed out while reading codex.]");
      assertThat(store.listings).hasValueLessThan(2);

      store.gate.release();
      assertThat(heard.next(1)).containsExactly("added a");
    }
  }

  @Test
  void anIntervalOutOfRangeIsRefused() {
    SessionWatch watch = rig.start(heard, NEVER, store);
    for (Duration bad : List.of(Duration.ZERO, Duration.ofDays(-1), NEVER.plusNanos(1))) {
      assertThatThrownBy(() -> watch.setInterval(bad)).hasMessageStartingWith("interval must be");
    }
  }

  @Test
  void oneLambdaGetsWholePagesWithTheirProblems() throws Exception {
    BlockingQueue<SessionPage> pages = new LinkedBlockingQueue<>();
    store.problem = "Locked.";
    rig.start(SessionListener.of(pages::add), OFTEN, store);
    assertThat(pages.take().problems()).as("unreadable is never empty").hasSize(1);

    store.problem = null;
    assertThat(pages.take().problems()).isEmpty();
    store.put("a", "one");
    assertThat(pages.take().sessions()).hasSize(1);
    store.put("b", "three");
    assertThat(pages.take().sessions()).hasSize(2);
    store.put("c", "five");
    assertThat(pages.take().sessions())
        .as("a leaves as c comes")
        .map(row -> row.ref().id())
        .containsExactly("c", "b");
  }
}
