package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lists and finds the threads of one home. Read-only. */
final class CodexStore {
  private final CodexHome home;
  private @Nullable Map<String, String> names;
  private @Nullable PinnedIds desktopPins;

  CodexStore(CodexHome home) {
    this.home = home;
  }

  CodexStore(CodexHome home, PinnedIds desktopPins) {
    this.home = home;
    this.desktopPins = desktopPins;
  }

  /** Says what keeps Codex from finding a thread's files, and what mends that. */
  List<String> mismatches(String id, Deadline deadline) {
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      List<StoredThread> thread = index.find(id).map(this::withItsRollout).stream().toList();
      return new Mismatches(
              home, WriterLocks.of(home), withAllTheirParts(thread, index, deadline), deadline)
          .messages();
    }
  }

  Optional<SessionRow> find(String id, Deadline deadline) {
    return thread(id, deadline).map(this::row);
  }

  void transcript(String id, TranscriptCollector page, Deadline deadline) {
    Rollout newest =
        thread(id, deadline)
            .flatMap(StoredThread::current)
            .orElseThrow(
                () ->
                    StoreErrors.unreadable(
                        home.folder(), "it has no rollout of thread " + id, null));
    new CodexTranscript(home, page, deadline).read(newest);
  }

  private Optional<StoredThread> thread(String id, Deadline deadline) {
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      return index
          .find(id)
          .map(this::withItsRollout)
          .or(() -> StoredThread.read(id, index, new RolloutWalk(home, deadline), List.of()));
    }
  }

  void list(SessionQuery query, PageCollector page, Deadline deadline) {
    desktopPins = PinnedIds.orUnknown(home::desktopPins, StoreErrors.problemsOf(page));
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      ThreadIndex.State state = index.state();
      if (state == ThreadIndex.State.COMPLETE) {
        listFromIndex(index, query, page, deadline);
        return;
      }
      if (state == ThreadIndex.State.BUILDING) {
        page.problem(
            "Codex has not finished building its index, so its threads were listed from their"
                + " files.");
      }
    }
    listFromFiles(page, deadline);
  }

  SessionRow row(StoredThread thread) {
    if (desktopPins == null) {
      desktopPins = PinnedIds.orUnknown(home::desktopPins, unreadable -> {});
    }
    return desktopPins.markAlso(thread.row(this::names));
  }

  private void listFromIndex(
      ThreadIndex index, SessionQuery query, PageCollector page, Deadline deadline) {
    List<StoredThread> shown = new ArrayList<>();
    index.scan(
        query.state(),
        page.newestWanted(),
        entry -> {
          // Files are looked at for the rows of the page, and to learn whose a review is.
          if (entry.isReview() ? page.wants(SortKey.of(entry.row())) : page.offer(entry.row())) {
            StoreErrors.orReport(
                () -> {
                  StoredThread thread = withItsRollout(entry);
                  if (page.offer(row(thread))) {
                    shown.add(thread);
                  }
                },
                StoreErrors.problemsOf(page));
          }
          return !page.isFull();
        });
    StoreErrors.orReport(
        () -> reportMismatches(withAllTheirParts(shown, index, deadline), page, deadline),
        StoreErrors.problemsOf(page));
  }

  /** Adds what Codex moves along with a rollout: those from before a revert, and children's. */
  private Collection<StoredThread> withAllTheirParts(
      List<StoredThread> threads, ThreadIndex index, Deadline deadline) {
    Map<String, StoredThread> whole = new LinkedHashMap<>();
    RolloutWalk walk = null;
    for (StoredThread thread : threads) {
      if (thread.entry() != null && thread.entry().wasReverted()) {
        walk = walk != null ? walk : new RolloutWalk(home, deadline);
        thread =
            new StoredThread(
                thread.id(), thread.entry(), walk.rollouts(thread.id(), thread.names()));
      }
      whole.put(thread.id(), thread);
      if (thread.isTorn()) {
        for (String child : Refs.descendants(thread.id(), index::spawnedBy)) {
          index.find(child).ifPresent(entry -> whole.putIfAbsent(child, withItsRollout(entry)));
        }
      }
    }
    return whole.values();
  }

  private void reportMismatches(
      Collection<StoredThread> threads, PageCollector page, Deadline deadline) {
    new Mismatches(home, WriterLocks.of(home), threads, deadline).messages().forEach(page::problem);
  }

  private void listFromFiles(PageCollector page, Deadline deadline) {
    RolloutWalk walk = new RolloutWalk(home, deadline);
    Map<SortKey, StoredThread> newestFirst = new TreeMap<>();
    for (String id : walk.threads()) {
      deadline.check("listing Codex's files");
      StoredThread thread = new StoredThread(id, null, walk.rollouts(id, List.of()));
      thread
          .current()
          .ifPresent(
              current ->
                  newestFirst.put(SortKey.of(current.modified(), ThreadIds.ref(id)), thread));
    }
    List<StoredThread> shown = new ArrayList<>();
    newestFirst.forEach(
        (key, thread) -> {
          if (page.wants(key)) {
            deadline.check("reading Codex's files");
            Rollout first = thread.rollouts().get(0);
            if (RolloutHead.readMeta(first).isEmpty()) {
              page.problem(
                  "Cannot read " + first.path() + ": it does not start as a rollout does.");
            } else if (page.offer(row(thread))) {
              shown.add(thread);
            }
          }
        });
    reportMismatches(shown, page, deadline);
  }

  private StoredThread withItsRollout(ThreadIndex.Entry entry) {
    return new StoredThread(
        entry.row().ref().id(), entry, Rollout.glance(home, entry.rolloutName()));
  }

  private Map<String, String> names() {
    if (names == null) {
      names = ThreadNames.read(home);
    }
    return names;
  }
}
