package dev.sessioncontrol.host.internal.watch;

import static dev.sessioncontrol.host.internal.watch.WatchRig.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class StoreEventsTest {
  private final ExecutorService threads = DaemonThreads.pool("test");
  private final Backlog backlog = new Backlog(() -> {}, () -> {});
  private StoreEvents events;

  @TempDir Path home;

  @AfterEach
  void close() {
    events.close();
    DaemonThreads.stop(threads);
  }

  private void listen(int mostFolders, Place... places) {
    backlog.takeForListing();
    events = new StoreEvents(new FileEvents(threads), backlog, mostFolders);
    events.listenTo(WatchedStore.of(places));
  }

  private List<String> awaitMentions() throws InterruptedException {
    await(backlog::hasMentions);
    return backlog.takeForLookUp().stream().map(mention -> mention.id().orElseThrow()).toList();
  }

  @Test
  void whatReadingADatabaseDoesToItsFilesIsNoChange() throws Exception {
    Path database = Files.writeString(home.resolve("a[1].db"), "pages");
    listen(100, Place.database(database), Place.conversations(home, "*", ".last"));

    Path log = Files.createFile(home.resolve("a[1].db-wal"));
    Files.writeString(home.resolve("a[1].db-shm"), "an index");
    Files.setOwner(database, Files.getOwner(database));
    Files.createFile(home.resolve("sentinel.last"));
    awaitMentions();
    assertThat(backlog.needsListing()).isFalse();

    Files.writeString(log, "a commit");
    await(backlog::hasCommit);
  }

  @Test
  void ofTooManyFoldersTheNewestAreListenedTo() throws Exception {
    Files.setLastModifiedTime(Files.createDirectory(home.resolve("old")), FileTime.fromMillis(0));
    Files.createDirectory(home.resolve("new"));
    listen(home.getNameCount() + 2, Place.folders(home, "*", "summary"));
    assertThat(events.coverage()).isEqualTo(Coverage.MOST);

    Files.createFile(home.resolve("old/summary"));
    Files.createFile(home.resolve("new/summary"));

    assertThat(awaitMentions()).containsExactly("new");
  }

  @Test
  void oneStoreTakesASmallShareOfTheSystemsLimit() throws Exception {
    listen(100);
    Path limit = home.resolve("limit");

    assertThat(FileEvents.shareOf(limit)).isEqualTo(4096);
    assertThat(FileEvents.shareOf(Files.writeString(limit, "8192\n"))).isEqualTo(512);
    assertThat(FileEvents.shareOf(Files.writeString(limit, "1048576\n"))).isEqualTo(4096);
  }

  @Test
  void anOverflowHasTheStoreListenedToAnew() throws Exception {
    listen(100, Place.files(home, "none"));
    assertThat(events.coverage()).isEqualTo(Coverage.ALL);

    events.onOverflow();

    assertThat(backlog.needsListing()).isTrue();
    assertThat(backlog.takeForListing()).isTrue();
  }

  @Test
  void onlyFileSystemsThatOthersWriteToCountAsShared() {
    listen(100);
    assertThat(List.of("nfs4", "cifs", "fuse.sshfs", "9p")).allMatch(FileEvents::isShared);
    assertThat(List.of("ext4", "btrfs", "overlay", "fuseblk")).noneMatch(FileEvents::isShared);
    assertThat(events.coverage()).isEqualTo(Coverage.NONE);
  }
}
