package dev.sessioncontrol.codex.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Refs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says how the rows and files of some threads disagree, and what mends that. */
final class Mismatches {
  private static final Duration LONGEST_MOVE = Duration.ofMinutes(1);

  private final WriterLocks locks;
  private final WayBack wayBack;
  private final List<String> stranded = new ArrayList<>();
  private final List<String> others = new ArrayList<>();

  /**
   * Reads the torn ones among these threads again, between two looks at their locks: a thread that
   * a Codex is moving looks just like one that it has left stranded. A reader ends its own look at
   * the index first, or a writer that waits for that look would in turn be waited for here.
   */
  Mismatches(
      CodexHome home, WriterLocks locks, Collection<StoredThread> threads, Deadline deadline) {
    this.locks = locks;
    this.wayBack = new WayBack(home);
    List<StoredThread> torn = threads.stream().filter(StoredThread::isTorn).toList();
    if (torn.isEmpty()) {
      return;
    }
    Set<StoredThread> wereAtWork = torn.stream().filter(this::isAtWork).collect(toSet());
    RolloutWalk walk = RolloutWalk.of(idsOf(torn.stream()), home, deadline);
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      for (StoredThread was : torn) {
        StoredThread.read(was.id(), index, walk, was.names())
            .ifPresent(now -> note(now, wereAtWork.contains(was) || isAtWork(now)));
      }
    }
  }

  /** Looks at one thread, for a reader. */
  static Mismatches of(String id, CodexHome home, Deadline deadline) {
    List<StoredThread> whole;
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      Optional<StoredThread> thread = index.find(id).map(entry -> StoredThread.glance(entry, home));
      whole = withWhatMovesAlong(thread.stream().toList(), home, index, deadline);
    }
    return new Mismatches(home, WriterLocks.of(home), whole, deadline);
  }

  /**
   * Adds to indexed threads what Codex moves along with a rollout: those from before a revert, and
   * children's.
   */
  static List<StoredThread> withWhatMovesAlong(
      List<StoredThread> threads, CodexHome home, ThreadIndex index, Deadline deadline) {
    Map<String, StoredThread> whole = new LinkedHashMap<>();
    Set<String> reverted =
        idsOf(threads.stream().filter(each -> each.entry() != null && each.entry().wasReverted()));
    RolloutWalk walk = RolloutWalk.of(reverted, home, deadline);
    for (StoredThread thread : threads) {
      if (reverted.contains(thread.id())) {
        thread =
            new StoredThread(
                thread.id(), thread.entry(), walk.rollouts(thread.id(), thread.names()));
      }
      whole.put(thread.id(), thread);
      if (thread.isTorn()) {
        for (String child : Refs.descendants(thread.id(), index::spawnedBy)) {
          index
              .find(child)
              .ifPresent(entry -> whole.putIfAbsent(child, StoredThread.glance(entry, home)));
        }
      }
    }
    return List.copyOf(whole.values());
  }

  private static Set<String> idsOf(Stream<StoredThread> threads) {
    return threads.map(StoredThread::id).collect(toSet());
  }

  /** Returns whether moving files back would mend one of the threads. */
  boolean haveAWayBack() {
    return !stranded.isEmpty();
  }

  /** The shell line stands between two sentences, so that no text is ever joined to it. */
  List<String> messages() {
    List<String> messages = new ArrayList<>();
    if (haveAWayBack()) {
      messages.add(
          String.join(" ", stranded)
              + " Codex cannot find a rollout that is not where its row says. To mend that, run:\n"
              + wayBack.line()
              + "\nAfter that, archive, unarchive and resume work again.");
    }
    messages.addAll(others);
    return messages;
  }

  private void note(StoredThread thread, boolean isAtWork) {
    String state =
        "Thread %s has %s."
            .formatted(
                thread.id(), thread.traces().stream().map(Trace::toString).collect(joining(", ")));
    if (!isAtWork && wayBack.add(thread)) {
      stranded.add(state);
    } else if (thread.isTorn()) {
      others.add(state + " " + nextStep(thread, isAtWork));
    }
  }

  private static String nextStep(StoredThread thread, boolean isAtWork) {
    if (isAtWork) {
      return "A Codex may still be at work on it. Leave its files alone, and look again in a"
          + " minute.";
    }
    return thread.rollouts().isEmpty()
        ? "It has no rollout in this home. Deleting it removes the row."
        : "So it is neither active nor archived. Codex can still delete it.";
  }

  /** Where no lock tells, a move is taken to be under way for a while after it began. */
  private boolean isAtWork(StoredThread thread) {
    Activity activity = locks.activity(thread.id());
    Instant longAgo = Instant.now().minus(LONGEST_MOVE);
    return activity == Activity.BUSY
        || (activity == Activity.UNKNOWN
            && thread.rollouts().stream().map(Mismatches::lastMoved).anyMatch(longAgo::isBefore));
  }

  private static Instant lastMoved(Rollout rollout) {
    try {
      return changeTime(rollout.path()).toInstant();
    } catch (IOException e) {
      // It has just been moved again.
      return Instant.now();
    }
  }

  /**
   * Java tells no such time on Windows. That of the folder, which a move sets, is never earlier.
   */
  private static FileTime changeTime(Path file) throws IOException {
    try {
      return (FileTime) Files.getAttribute(file, "unix:ctime");
    } catch (UnsupportedOperationException e) {
      return Files.getLastModifiedTime(requireNonNull(file.getParent()));
    }
  }
}
