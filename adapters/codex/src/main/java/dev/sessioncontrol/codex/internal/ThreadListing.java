package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Fills one page with the threads of a home: from its index, or from its files without one. */
final class ThreadListing {
  private final CodexHome home;
  private final PageRequest request;
  private final PageCollector page;
  private final ThreadNames names;
  private final PinnedIds desktopPins;
  private final List<StoredThread> shown = new ArrayList<>();

  ThreadListing(CodexHome home, PageRequest request) {
    this.home = home;
    this.request = request;
    this.page = request.page();
    this.names = new ThreadNames(home);
    this.desktopPins = PinnedIds.orUnknown(home::desktopPins, request::report);
  }

  void fill() {
    try (ThreadIndex index = ThreadIndex.open(home, request.deadline())) {
      ThreadIndex.State state = index.state();
      if (state == ThreadIndex.State.COMPLETE) {
        fillFromIndex(index);
        return;
      }
      if (state == ThreadIndex.State.BUILDING) {
        page.problem(
            "Codex has not finished building its index, so its threads were listed from their"
                + " files.");
      }
    }
    fillFromFiles();
  }

  private void fillFromIndex(ThreadIndex index) {
    index.scan(
        request.query().state(),
        Sqlite.newestWanted(page),
        entry -> {
          // Files are looked at for the rows of the page, and to learn whose a review is.
          if (entry.isReview() ? page.wants(SortKey.of(entry.row())) : page.offer(entry.row())) {
            StoreErrors.orReport(() -> offer(StoredThread.glance(entry, home)), request::report);
          }
          return !page.isFull();
        });
    StoreErrors.orReport(
        () ->
            Mismatches.of(shown, home, index, request.deadline()).messages().forEach(page::problem),
        request::report);
  }

  private void fillFromFiles() {
    RolloutWalk walk = new RolloutWalk(home, request.deadline());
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
            Rollout first = thread.rollouts().get(0);
            if (RolloutHead.readMeta(first).isEmpty()) {
              page.problem(
                  "Cannot read " + first.path() + ": it does not start as a rollout does.");
            } else {
              offer(thread);
            }
          }
        });
    new Mismatches(home, WriterLocks.of(home), shown, request.deadline())
        .messages()
        .forEach(page::problem);
  }

  private void offer(StoredThread thread) {
    if (page.offer(thread.row(names, desktopPins))) {
      shown.add(thread);
    }
  }
}
