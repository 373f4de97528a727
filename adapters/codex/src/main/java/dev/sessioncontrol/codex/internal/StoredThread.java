package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Trace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that a home holds of one thread: a row, rollouts, or both. Neither alone is the truth. */
record StoredThread(String id, ThreadIndex.@Nullable Entry entry, List<Rollout> rollouts) {
  /** Reads a thread from its row and from the files that a walk finds. */
  static Optional<StoredThread> read(
      String id, ThreadIndex index, RolloutWalk walk, Collection<RolloutName> seenEarlier) {
    Optional<ThreadIndex.Entry> entry = index.find(id);
    List<RolloutName> named = new ArrayList<>(seenEarlier);
    entry.ifPresent(indexed -> named.addAll(indexed.rolloutName()));
    List<Rollout> rollouts = walk.rollouts(id, named);
    return entry.isEmpty() && rollouts.isEmpty()
        ? Optional.empty()
        : Optional.of(new StoredThread(id, entry.orElse(null), rollouts));
  }

  /**
   * Reads a thread by key alone, if that finds all of it. The row names the newest rollout, and
   * only a revert, whose name says so, leaves older ones.
   */
  static Optional<StoredThread> readByKey(String id, ThreadIndex index, CodexHome home) {
    return index
        .find(id)
        .filter(entry -> !entry.wasReverted())
        .map(
            entry ->
                new StoredThread(id, entry, Rollout.locate(home, entry.rolloutName(), List.of())))
        .filter(thread -> !thread.rollouts().isEmpty());
  }

  /** Returns the index's row, or for a thread that is not indexed, one made from its files. */
  SessionRow row(Supplier<Map<String, String>> names) {
    Long size = current().map(Rollout::size).orElse(null);
    if (entry != null) {
      SessionRow.Builder row = entry.row().toBuilder().sizeBytes(size);
      if (entry.isReview()) {
        current().flatMap(RolloutHead::readMeta).map(RolloutHead::parentRef).ifPresent(row::parent);
      }
      return row.build();
    }
    RolloutHead head = RolloutHead.readWithPrompt(rollouts.get(0)).orElse(RolloutHead.UNKNOWN);
    String name = names.get().getOrDefault(id, "");
    Rollout current = current().orElseThrow();
    return SessionRow.builder(ThreadIds.ref(id), current.modified())
        .title(name.isBlank() ? head.firstPrompt() : name)
        .cwd(head.cwd())
        .createdAt(head.createdAt())
        .archived(current.archived())
        .sizeBytes(size)
        .parent(head.parentRef())
        .build();
  }

  Optional<Rollout> current() {
    return rollouts.isEmpty() ? Optional.empty() : Optional.of(rollouts.get(rollouts.size() - 1));
  }

  List<Trace> traces() {
    Stream<Trace> row =
        Stream.ofNullable(entry).map(indexed -> Trace.flag("row", indexed.row().archived()));
    return Stream.concat(row, rollouts.stream().map(Rollout::trace)).distinct().toList();
  }

  List<RolloutName> names() {
    return rollouts.stream().map(Rollout::name).toList();
  }

  boolean liesWholly(boolean archived) {
    return traces().stream().allMatch(trace -> trace.place() == Trace.Place.of(archived));
  }

  /** Returns whether the row and the files disagree. */
  boolean isTorn() {
    return rollouts.isEmpty() || !(liesWholly(true) || liesWholly(false));
  }

  /** In a home that was copied, the rows still point at the files of the original. */
  Optional<Path> copyElsewhere() {
    return Optional.ofNullable(entry)
        .flatMap(ThreadIndex.Entry::path)
        .filter(Files::isRegularFile)
        .filter(
            path ->
                rollouts.stream()
                    .noneMatch(own -> Folders.real(own.path()).equals(Folders.real(path))));
  }
}
