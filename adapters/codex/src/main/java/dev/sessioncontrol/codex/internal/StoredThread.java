package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that a home holds of one thread: a row, rollouts, or both. Neither alone is the truth. */
record StoredThread(String id, ThreadIndex.@Nullable Entry entry, List<Rollout> rollouts) {
  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.CODEX, id);
  }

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

  /** Reads a thread for a reader: by key if it is indexed, and else from a walk. It is no proof. */
  static Optional<StoredThread> find(String id, CodexHome home, Deadline deadline) {
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      return index
          .find(id)
          .map(entry -> glance(entry, home))
          .or(() -> read(id, index, RolloutWalk.of(Set.of(id), home, deadline), List.of()));
    }
  }

  /** Does the same for a thread that must have a rollout. */
  static StoredThread requireRollout(String id, CodexHome home, Deadline deadline) {
    return find(id, home, deadline)
        .filter(thread -> !thread.rollouts().isEmpty())
        .orElseThrow(
            () -> StoreErrors.unreadable(home.folder(), "it has no rollout of thread " + id, null));
  }

  /** Joins a row with the one rollout that it names, as {@link Rollout#glance} finds that. */
  static StoredThread glance(ThreadIndex.Entry entry, CodexHome home) {
    return new StoredThread(
        entry.row().ref().id(), entry, Rollout.glance(home, entry.rolloutName()));
  }

  /** Returns the index's row, or for a thread that is not indexed, one made from its files. */
  SessionRow row(ThreadNames names, PinnedIds desktopPins) {
    if (entry != null) {
      Long size = current().map(Rollout::size).orElse(null);
      SessionRow.Builder row = names.named(entry).toBuilder().sizeBytes(size);
      if (entry.isReview()) {
        current().flatMap(RolloutHead::readMeta).map(RolloutHead::parentRef).ifPresent(row::parent);
      }
      return desktopPins.markAlso(row.build());
    }
    return rowFromFiles(
        RolloutHead.readWithPrompt(rollouts.get(0)).orElse(RolloutHead.UNKNOWN),
        names,
        desktopPins);
  }

  /** Returns the row of a thread that is not indexed, whose oldest rollout starts like this. */
  SessionRow rowFromFiles(RolloutHead head, ThreadNames names, PinnedIds desktopPins) {
    Rollout newest = current().orElseThrow();
    String name = names.of(id);

    return desktopPins.markAlso(
        SessionRow.builder(ref(id), newest.modified())
            .title(name.isBlank() ? head.firstPrompt() : name)
            .cwd(head.cwd())
            .createdAt(head.createdAt())
            .archived(isArchived())
            .sizeBytes(newest.size())
            .gitBranch(head.gitBranch())
            .parent(head.parentRef())
            .build());
  }

  boolean isArchived() {
    return entry != null ? entry.row().archived() : current().orElseThrow().archived();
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
    return (entry == null || entry.row().archived() == archived)
        && rollouts.stream().allMatch(rollout -> rollout.archived() == archived);
  }

  /** Returns whether the row and the files disagree. */
  boolean isTorn() {
    return rollouts.isEmpty() || !liesWholly(isArchived());
  }

  /** Returns whether the rollout that the row names lies only on the other side from the row. */
  boolean isStranded() {
    List<Rollout> named =
        rollouts.stream()
            .filter(file -> entry != null && entry.rolloutName().contains(file.name()))
            .toList();
    return !named.isEmpty() && named.stream().allMatch(file -> file.archived() != isArchived());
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
