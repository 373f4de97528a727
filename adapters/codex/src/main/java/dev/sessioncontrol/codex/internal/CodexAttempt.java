package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Halfway;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.process.LockTable;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Observes a thread and its descendants in the home that a door will change. */
final class CodexAttempt implements Attempt {
  private final CodexHome home;
  private final CodexRelease release;
  private final SessionVerb verb;
  private final String id;
  private final Batch batch;
  private final CodexDoor door;
  private final Map<String, List<RolloutName>> rolloutsSeen = new HashMap<>();
  private final Set<String> walked = new HashSet<>();

  CodexAttempt(
      CodexHome home,
      CodexRelease release,
      SessionVerb verb,
      String id,
      Batch batch,
      CodexDoor door) {
    this.home = home;
    this.release = release;
    this.verb = verb;
    this.id = id;
    this.batch = batch;
    this.door = door;
  }

  @Override
  public String lockKey() {
    return Folders.real(home.folder()).toString();
  }

  @Override
  public String ran() {
    return door.ran();
  }

  @Override
  public Snapshot before(Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);

    List<StoredThread> family = new ArrayList<>();
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      read(id, index, deadline).ifPresent(family::add);
      if (!family.isEmpty() && verb != SessionVerb.RENAME) {
        Function<String, Collection<String>> children =
            index.state() == ThreadIndex.State.COMPLETE
                ? index::childrenOf
                : lineage(deadline)::childrenOf;
        Refs.descendants(id, children)
            .forEach(child -> read(child, index, deadline).ifPresent(family::add));
      }
    }

    for (StoredThread thread : family) {
      rolloutsSeen.put(thread.id(), thread.rollouts().stream().map(Rollout::name).toList());
      Role role =
          thread.id().equals(id)
              ? Role.TARGET
              : release.takesChildrenAlong(verb) ? Role.TAKEN_ALONG : Role.BYSTANDER;
      snapshot.add(observe(role, thread).activity(activity(thread.id())).build());
      if (role == Role.BYSTANDER) {
        snapshot.warning(
            "Codex "
                + release.versionText()
                + " may leave the threads that this one spawned where they are.");
      }
      if (verb == SessionVerb.DELETE) {
        forksOf(thread, deadline)
            .filter(fork -> family.stream().noneMatch(member -> member.id().equals(fork)))
            .map(ThreadIds::ref)
            .forEach(snapshot::blocker);
      } else {
        thread.mismatch().ifPresent(snapshot::warning);
      }
      copyElsewhere(thread).ifPresent(snapshot::warning);
    }
    return snapshot.build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return door.open(before, Halfway.of(verb, this, before), deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      for (Observation was : before.observations()) {
        read(was.ref().id(), index, deadline)
            .ifPresent(
                now -> {
                  snapshot.add(observe(was.role(), now).build());
                  now.mismatch().ifPresent(snapshot::warning);
                });
      }
    }
    return snapshot.build();
  }

  /** A delete must leave no file anywhere, so it always looks through the whole home. */
  private Optional<StoredThread> read(String thread, ThreadIndex index, Deadline deadline) {
    List<RolloutName> seen = rolloutsSeen.getOrDefault(thread, List.of());
    Optional<StoredThread> byKey =
        verb == SessionVerb.DELETE || walked.contains(thread)
            ? Optional.empty()
            : StoredThread.readByKey(thread, index, home);
    if (byKey.isPresent()) {
      return byKey;
    }
    walked.add(thread);
    return StoredThread.read(thread, index, walk(deadline), seen);
  }

  private Observation.Builder observe(Role role, StoredThread thread) {
    ThreadIndex.Entry entry = thread.entry();
    return Observation.builder(role, new CodexStore(home).row(thread))
        .traces(thread.traces())
        .storedTitle(entry == null ? "" : entry.name());
  }

  /** Codex holds a lock on this file while it has the thread loaded. The file itself may linger. */
  private Activity activity(String thread) {
    Path locks = home.folder().resolve("thread-writer-locks");
    if (!release.locksItsThreads() && !StoreFiles.exists(locks)) {
      return Activity.UNKNOWN;
    }
    return LockTable.holders(locks.resolve(thread + ".lock"))
        .map(holders -> holders.isEmpty() ? Activity.IDLE : Activity.BUSY)
        .orElse(Activity.UNKNOWN);
  }

  /** The search is as old as the batch, so each fork is looked for again. */
  private Stream<String> forksOf(StoredThread thread, Deadline deadline) {
    return thread.rollouts().stream()
        .flatMap(rollout -> lineage(deadline).forksOf(rollout).stream())
        .filter(fork -> !walk(deadline).rollouts(fork, List.of()).isEmpty());
  }

  /** In a home that was copied, the rows still point at the files of the original. */
  private Optional<String> copyElsewhere(StoredThread thread) {
    ThreadIndex.Entry entry = thread.entry();
    try {
      return Optional.ofNullable(entry)
          .map(indexed -> Path.of(indexed.rolloutPath()))
          .filter(Files::isRegularFile)
          .filter(
              path ->
                  thread.rollouts().stream()
                      .noneMatch(own -> Folders.real(own.path()).equals(Folders.real(path))))
          .map(
              path ->
                  "Codex's index points outside this home, to "
                      + path
                      + ". That file is not checked.");
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  private RolloutWalk walk(Deadline deadline) {
    return batch.once(RolloutWalk.class, home.folder(), () -> new RolloutWalk(home, deadline));
  }

  private Lineage lineage(Deadline deadline) {
    return batch.once(Lineage.class, home.folder(), () -> new Lineage(walk(deadline), deadline));
  }
}
