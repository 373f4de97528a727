package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.KeyWindow;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Fills one page with the threads of a home: from its index, and from the files that it lacks. */
final class ThreadListing {
  private final CodexHome home;
  private final PageRequest request;
  private final PageCollector page;
  private final ThreadNames names;
  private final PinnedIds desktopPins;
  private final LazyWalk wholeHome;
  private final List<StoredThread> shown = new ArrayList<>();

  ThreadListing(CodexHome home, PageRequest request, ThreadNames names) {
    this.home = home;
    this.request = request;
    this.page = request.page();
    this.names = names;
    this.wholeHome = new LazyWalk(home);
    this.desktopPins = PinnedIds.orUnknown(home::desktopPins, request::report);
  }

  void fill(UnindexedThreads unindexed, KeySnapshot<Path> rolloutKeys) {
    Deadline deadline = request.deadline();
    List<StoredThread> toCheck = new ArrayList<>();
    ThreadIndex.State state;
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      state = index.state();
      if (state == ThreadIndex.State.COMPLETE) {
        fillFromIndex(index);
        StoreErrors.orReport(
            () -> fillFromFiles(unindexed.find(home, index, request)), request::report);
        StoreErrors.orReport(
            () -> toCheck.addAll(Mismatches.withWhatMovesAlong(shown, home, index, deadline)),
            request::report);
      }
    }
    if (state == ThreadIndex.State.BUILDING) {
      page.problem(
          "Codex has not finished building its index, so its threads were listed from their"
              + " files.");
    }
    if (state != ThreadIndex.State.COMPLETE) {
      fillFromAllFiles(rolloutKeys);
      toCheck.addAll(shown);
    }
    StoreErrors.orReport(
        () ->
            new Mismatches(home, WriterLocks.of(home), toCheck, deadline)
                .messages()
                .forEach(page::problem),
        request::report);
  }

  private void fillFromIndex(ThreadIndex index) {
    index.scan(
        request.query().state(),
        Sqlite.newestWanted(page),
        entry -> {
          // Files are looked at for the rows of the page, and for what only a rollout tells.
          boolean rolloutDecides = entry.isReview() || !entry.hasPrompt();
          if (rolloutDecides
              ? page.wants(SortKey.of(entry.row()))
              : page.offer(names.named(entry))) {
            StoreErrors.orReport(() -> offerIndexed(entry), request::report);
          }
          return !page.isFull();
        });
  }

  /** Any of a thread's rollouts may turn out to be the current one, so each has a key. */
  private void fillFromAllFiles(KeySnapshot<Path> keys) {
    Set<String> offered = new HashSet<>();
    keys.fill(
        request,
        home.folder(),
        found ->
            RolloutWalk.forEach(
                home,
                request.deadline(),
                (id, path) ->
                    StoreFiles.stat(path, LinkOption.NOFOLLOW_LINKS)
                        .map(file -> SortKey.of(StoreFiles.modified(file), StoredThread.ref(id)))
                        .ifPresent(key -> found.add(key, path))),
        entry -> {
          String id = entry.key().ref().id();
          if (entry.copies().isEmpty()) {
            fillFromFiles(new RolloutWalk(home, Map.of(id, List.of(entry.where()))));
          } else if (offered.add(id)) {
            List<Path> paths = entry.copies().stream().map(KeyWindow.Entry::where).toList();
            fillFromFiles(new RolloutWalk(home, Map.of(id, paths)));
          }
        });
  }

  private void fillFromFiles(RolloutWalk walk) {
    Map<SortKey, StoredThread> newestFirst = new TreeMap<>();
    for (String id : walk.threads()) {
      request.deadline().check("listing Codex's files");
      StoredThread thread = new StoredThread(id, null, walk.rollouts(id, List.of()));
      thread
          .current()
          .ifPresent(
              current ->
                  newestFirst.put(SortKey.of(current.modified(), StoredThread.ref(id)), thread));
    }
    newestFirst.forEach(
        (key, thread) -> {
          if (page.wants(key)) {
            request.deadline().check("reading Codex's files");
            offerUnindexed(thread);
          }
        });
  }

  private void offerIndexed(ThreadIndex.Entry entry) {
    StoredThread thread = StoredThread.glance(entry, home);
    SessionRow row = thread.row(names, desktopPins);
    if (entry.hasPrompt() || !isHiddenWithoutPrompt(row) || refersToHistory(thread)) {
      offer(thread, row);
    }
  }

  /** A rebuilt index knows no prompt of a fork or a revert that has had no turn since. */
  private static boolean refersToHistory(StoredThread thread) {
    return thread
        .current()
        .flatMap(RolloutHead::readMeta)
        .map(RolloutHead::historyBase)
        .isPresent();
  }

  private void offerUnindexed(StoredThread thread) {
    Rollout first = thread.rollouts().get(0);
    RolloutHead head = RolloutHead.readWithPrompt(first).orElse(null);
    if (head == null) {
      page.problem("Cannot read " + first.path() + ": it does not start as a rollout does.");
      return;
    }
    SessionRow row = thread.rowFromFiles(head, names, desktopPins);
    if (!head.hasNoPrompt() || !isHiddenWithoutPrompt(row) || refersToHistory(thread)) {
      offer(thread, row);
    }
  }

  /** Codex still lists such a thread in the archive, and among its parent's children. */
  private static boolean isHiddenWithoutPrompt(SessionRow row) {
    return !row.archived() && row.parent().isEmpty();
  }

  private void offer(StoredThread thread, SessionRow row) {
    if (page.offer(row, new ThreadContent(home, thread, wholeHome))) {
      shown.add(thread);
    }
  }
}
