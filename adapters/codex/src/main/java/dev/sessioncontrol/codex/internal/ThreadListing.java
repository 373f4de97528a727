package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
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
  private final PageCollector page;
  private final Deadline deadline;
  private final ThreadNames names;
  private final PinnedIds desktopPins;
  private final List<StoredThread> shown = new ArrayList<>();

  ThreadListing(CodexHome home, PageCollector page, Deadline deadline) {
    this.home = home;
    this.page = page;
    this.deadline = deadline;
    this.names = new ThreadNames(home);
    this.desktopPins = PinnedIds.orUnknown(home::desktopPins, StoreErrors.problemsOf(page));
  }

  void fill(SessionQuery.State wanted) {
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      ThreadIndex.State state = index.state();
      if (state == ThreadIndex.State.COMPLETE) {
        fillFromIndex(index, wanted);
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

  private void fillFromIndex(ThreadIndex index, SessionQuery.State wanted) {
    index.scan(
        wanted,
        Sqlite.newestWanted(page),
        entry -> {
          // Files are looked at for the rows of the page, and to learn whose a review is.
          if (entry.isReview() ? page.wants(SortKey.of(entry.row())) : page.offer(entry.row())) {
            StoreErrors.orReport(
                () -> offer(StoredThread.glance(entry, home)), StoreErrors.problemsOf(page));
          }
          return !page.isFull();
        });
    StoreErrors.orReport(
        () -> Mismatches.of(shown, home, index, deadline).messages().forEach(page::problem),
        StoreErrors.problemsOf(page));
  }

  private void fillFromFiles() {
    RolloutWalk walk = new RolloutWalk(home, deadline);
    Map<SortKey, StoredThread> newestFirst = new TreeMap<>();
    for (String id : walk.threads()) {
      deadline.check("listing Codex's files");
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
            deadline.check("reading Codex's files");
            Rollout first = thread.rollouts().get(0);
            if (RolloutHead.readMeta(first).isEmpty()) {
              page.problem(
                  "Cannot read " + first.path() + ": it does not start as a rollout does.");
            } else {
              offer(thread);
            }
          }
        });
    new Mismatches(home, WriterLocks.of(home), shown, deadline).messages().forEach(page::problem);
  }

  private void offer(StoredThread thread) {
    if (page.offer(thread.row(names, desktopPins))) {
      shown.add(thread);
    }
  }
}
