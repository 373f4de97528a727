package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Finds the rollouts that an index has no row for, as after a backup was copied in. A folder is
 * read again only once it has changed, so that a further listing costs one look at each.
 * Thread-safe.
 */
final class UnindexedThreads {
  /** A folder's own folders, and by thread its rollouts that had no row when it was read. */
  private record Content(List<Path> folders, Map<String, List<Path>> rollouts) {}

  /** The same for all the folders on one side of the archive. */
  private record Side(Map<String, List<Path>> rollouts, Deadline goodUntil) {}

  private static final Duration BETWEEN_PAGES = Duration.ofMinutes(1);

  /** A folder that changed this lately may change again and keep its time. */
  private static final Duration COARSEST_CLOCK = Duration.ofSeconds(2);

  /** The archive is one folder, which may have more names than fit in memory. */
  private static final int ASKED_AT_ONCE = 2_000;

  private volatile FileMemo<Content> memo = new FileMemo<>();
  private final Map<Path, Side> sides = new ConcurrentHashMap<>();
  private final AtomicLong newestIndexed = new AtomicLong();

  /** Returns the names of those rollouts, on the sides of the archive that are wanted. */
  RolloutWalk find(CodexHome home, ThreadIndex index, PageRequest request) {
    SessionQuery.State state = request.query().state();
    // An index that was put back from a backup lacks rows, and no folder tells of that.
    long newest = index.newestMillis();
    if (newest < newestIndexed.getAndSet(newest)) {
      memo = new FileMemo<>();
      sides.clear();
    }
    Map<String, List<Path>> found = new HashMap<>();
    if (state != SessionQuery.State.ARCHIVED) {
      addAll(below(home.sessions(), index, request), found);
    }
    if (state != SessionQuery.State.ACTIVE) {
      addAll(below(home.archivedSessions(), index, request), found);
    }
    found.keySet().retainAll(index.missing(found.keySet()));
    return new RolloutWalk(home, found);
  }

  /** A later page goes by what an earlier one found, or paging would cost pages times folders. */
  private Map<String, List<Path>> below(Path top, ThreadIndex index, PageRequest request) {
    Side side = sides.get(top);
    if (side == null || request.after() == null || side.goodUntil().expired()) {
      Map<String, List<Path>> found = new HashMap<>();
      visit(top, 0, index, found, request.deadline());
      side = new Side(found, Deadline.after(BETWEEN_PAGES));
      sides.put(top, side);
    }
    return side.rollouts();
  }

  private static void addAll(Map<String, List<Path>> more, Map<String, List<Path>> found) {
    more.forEach((id, paths) -> found.computeIfAbsent(id, key -> new ArrayList<>()).addAll(paths));
  }

  private void visit(
      Path folder, int depth, ThreadIndex index, Map<String, List<Path>> found, Deadline deadline) {
    deadline.check("looking through " + folder);
    BasicFileAttributes stamp = StoreFiles.stat(folder).orElse(null);
    if (stamp == null) {
      return;
    }
    boolean settled = StoreFiles.modified(stamp).isBefore(Instant.now().minus(COARSEST_CLOCK));
    Content content =
        settled
            ? memo.get(folder, stamp, same -> read(folder, depth, index))
            : read(folder, depth, index);
    addAll(content.rollouts(), found);
    content.folders().forEach(inner -> visit(inner, depth + 1, index, found, deadline));
  }

  private static Content read(Path folder, int depth, ThreadIndex index) {
    List<Path> others = new ArrayList<>();
    Map<String, List<Path>> unasked = new HashMap<>();
    Runnable ask =
        () -> {
          index
              .missing(unasked.keySet())
              .forEach(thread -> others.addAll(unasked.getOrDefault(thread, List.of())));
          unasked.clear();
        };
    StoreFiles.forEachEntry(
        folder,
        entry -> {
          String thread = RolloutName.threadIn(StoreFiles.name(entry));
          unasked.computeIfAbsent(thread, key -> new ArrayList<>(1)).add(entry);
          if (unasked.size() == ASKED_AT_ONCE) {
            ask.run();
          }
        });
    ask.run();
    Map<String, List<Path>> rollouts = new HashMap<>();
    List<Path> folders = new ArrayList<>();
    for (Path other : others) {
      RolloutWalk.sort(folder, other, depth, RolloutWalk.addingTo(rollouts), folders::add);
    }
    return new Content(folders, Map.copyOf(rollouts));
  }
}
