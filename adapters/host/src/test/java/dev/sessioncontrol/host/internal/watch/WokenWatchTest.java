package dev.sessioncontrol.host.internal.watch;

import static dev.sessioncontrol.host.internal.watch.WatchRig.NEVER;
import static dev.sessioncontrol.host.internal.watch.WatchRig.OFTEN;
import static dev.sessioncontrol.host.internal.watch.WatchRig.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionWatch;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class WokenWatchTest {
  private final FakeStore store = new FakeStore(HarnessId.CODEX);
  private final Heard heard = new Heard();
  private final List<WatchService> opened = new CopyOnWriteArrayList<>();
  private volatile boolean isAtLimit;

  @AutoClose private final WatchRig rig = new WatchRig(Duration.ofMinutes(5), this::open);

  @TempDir Path home;
  private Path root;

  @BeforeEach
  void nameTheFiles() {
    root = home.resolve(".agent/projects");
    store.watched =
        WatchedStore.of(Place.conversations(root, "*/*", ".log"), Place.files(home, "pins"))
            .listingOnly((ref, deadline) -> !ref.id().equals("hidden"));
  }

  private WatchService open() throws IOException {
    if (isAtLimit) {
      throw new IOException("User limit of inotify instances reached");
    }
    WatchService service = FileSystems.getDefault().newWatchService();
    opened.add(service);
    return service;
  }

  private void write(String id, String title) throws IOException {
    store.put(id, title);
    Files.writeString(Files.createDirectories(root.resolve("p")).resolve(id + ".log"), title);
  }

  private void delete(String id) throws IOException {
    store.remove(id);
    Files.delete(root.resolve("p/" + id + ".log"));
  }

  /** Leaves the watch where no listing can come to its aid. */
  private SessionWatch startWithoutFurtherListings(String rows) throws InterruptedException {
    SessionWatch watch = rig.start(heard, NEVER, store);
    assertThat(heard.next(1)).containsExactly("rows " + rows);
    store.gate.drainPermits();
    return watch;
  }

  @Test
  void aStoreIsFollowedFromBeforeItExistsWithoutBeingListedAgain() throws Exception {
    startWithoutFurtherListings("[]");

    write("a", "one");
    assertThat(heard.next(1)).containsExactly("added a");
    write("hidden", "unlisted");
    write("b", "no match");
    write("a", "newer");
    assertThat(heard.next(1)).containsExactly("changed a");
    delete("a");
    assertThat(heard.next(1)).containsExactly("deleted a");
  }

  @Test
  void aGapInAFullPageIsFilledByAListingThatUndoesNoLaterChange() throws Exception {
    for (String id : List.of("a", "b", "c")) {
      write(id, "one");
    }
    startWithoutFurtherListings("[c, b]");

    delete("c");
    assertThat(heard.next(1)).containsExactly("deleted c");
    await(store.gate::hasQueuedThreads);
    delete("b");
    assertThat(heard.next(1)).containsExactly("deleted b");

    store.gate.release(100);
    assertThat(heard.next(1)).containsExactly("added a");
  }

  @Test
  void aStoreThatIsReplacedIsFollowedInItsPlace() throws Exception {
    write("old", "one");
    rig.start(heard, NEVER, store);
    heard.next(1);

    store.remove("old");
    Files.move(home.resolve(".agent"), home.resolve("aside"));
    assertThat(heard.next(1)).containsExactly("deleted old");

    Files.writeString(home.resolve("aside/projects/p/new.log"), "");
    store.put("new", "one");
    Files.move(home.resolve("aside"), home.resolve(".agent"));
    assertThat(heard.next(1)).containsExactly("added new");
    write("new", "newer");
    assertThat(heard.next(1)).containsExactly("changed new");
  }

  @Test
  void aStoreBehindALinkIsFollowedFromBeforeTheLinkLeadsAnywhere() throws Exception {
    Files.createSymbolicLink(home.resolve(".agent"), Path.of("disk/agent"));
    rig.start(heard, NEVER, store);
    heard.next(1);

    Files.createDirectories(home.resolve("disk/agent"));
    write("a", "one");
    assertThat(heard.next(1)).containsExactly("added a");

    store.remove("a");
    Files.move(home.resolve("disk"), home.resolve("aside"));
    assertThat(heard.next(1)).containsExactly("deleted a");
  }

  @Test
  void whatIsNotListedStaysOutWhileTheStoreIsListenedToAnew() throws Exception {
    Files.createSymbolicLink(home.resolve("link"), Path.of("target"));
    store.watched =
        WatchedStore.of(Place.conversations(root, "*/*", ".log"), Place.files(home, "link/pins"))
            .listingOnly(store.watched.isListed());
    startWithoutFurtherListings("[]");
    store.namingGate.drainPermits();
    Files.createDirectory(home.resolve("target"));
    await(store.namingGate::hasQueuedThreads);

    try {
      write("hidden", "unlisted");
      write("a", "one");
      assertThat(heard.next(1)).containsExactly("added a");
      write("a", "newer");
      assertThat(heard.next(1)).containsExactly("changed a");
    } finally {
      store.namingGate.release();
    }
  }

  @Test
  void aFileThatNamesNoConversationHasTheStoreListed() throws Exception {
    rig.start(heard, NEVER, store);
    heard.next(1);

    store.put("a", "one");
    Files.writeString(home.resolve("pins"), "a");

    assertThat(heard.next(1)).containsExactly("added a");
  }

  @Test
  void moreChangesThanAreKeptDuringAPauseAreFoundByAListing() throws Exception {
    Path project = Files.createDirectories(root.resolve("p"));
    Heard sentinel = new Heard();
    FakeStore other = new FakeStore(HarnessId.PI);
    other.watched = WatchedStore.of(Place.files(project, "last"));
    rig.start(sentinel, NEVER, other);
    SessionWatch watch = rig.start(heard, NEVER, store);
    assertThat(heard.next(1)).isEqualTo(sentinel.next(1));

    watch.pause();
    for (int i = 0; i < Backlog.MOST_MENTIONS; i++) {
      Files.createFile(project.resolve(i + ".log"));
    }
    write("a", "one");
    other.put("last", "one");
    Files.createFile(project.resolve("last"));
    sentinel.next(1);
    watch.resume();

    assertThat(heard.next(1)).containsExactly("added a");
  }

  @Test
  void aSlowDatabaseShowsItsLikelyChangesBeforeItsListingEnds() throws Exception {
    Path log = home.resolve("state.db-wal");
    store.watched = WatchedStore.of(Place.database(home.resolve("state.db")));
    store.put("a", "one");
    store.gate.drainPermits();
    rig.start(heard, NEVER, store);
    await(store.gate::hasQueuedThreads);
    // It counts as slow after this long at the least.
    Thread.sleep(60);
    store.gate.release();
    heard.next(1);

    store.put("b", "three");
    Files.writeString(log, "a commit");
    assertThat(heard.next(1)).containsExactly("added b");
    store.remove("a");
    Files.writeString(log, "a further commit");
    assertThat(heard.next(1)).containsExactly("deleted a");
  }

  @Test
  void atTheSystemsLimitTheStoreIsPolled() throws Exception {
    isAtLimit = true;
    rig.start(heard, OFTEN, store);
    heard.next(1);
    await(() -> store.listings.get() > 1);

    store.put("a", "one");

    assertThat(heard.next(1)).containsExactly("added a");
  }

  @Test
  void allWatchesShareOneServiceWhichTheLastOneCloses() throws Exception {
    FakeStore other = new FakeStore(HarnessId.PI);
    other.watched = store.watched;
    SessionWatch first = rig.start(heard, NEVER, other);
    heard.next(1);
    startWithoutFurtherListings("[]");

    first.close();
    write("a", "one");
    assertThat(heard.next(1)).containsExactly("added a");
    rig.close();

    assertThat(opened).hasSize(1);
    assertThatThrownBy(opened.get(0)::poll).isInstanceOf(ClosedWatchServiceException.class);
  }
}
