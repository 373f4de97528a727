package dev.sessioncontrol.codex.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.Halfway;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Observes a thread and its descendants in the home that a door will change. */
final class CodexAttempt implements Attempt {
  private final CodexHome home;
  private final CodexRelease release;
  private final WriterLocks locks;
  private final SessionVerb verb;
  private final String id;
  private final Batch batch;
  private final CodexDoor door;
  private final Map<String, List<RolloutName>> rolloutsSeen = new HashMap<>();
  private final Set<String> walked = new HashSet<>();
  private List<StoredThread> takenAlong = List.of();

  CodexAttempt(
      CodexHome home,
      CodexRelease release,
      SessionVerb verb,
      String id,
      Batch batch,
      CodexDoor door) {
    this.home = home;
    this.release = release;
    this.locks = WriterLocks.of(home, release);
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
  public List<Path> storePaths() {
    return Stream.concat(
            Stream.of(home.folder(), home.sessions(), home.archivedSessions()),
            ThreadIndex.newestFile(home).stream())
        .toList();
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return Optional.ofNullable(release.versionText());
  }

  @Override
  public String ran() {
    return door.ran();
  }

  @Override
  public Snapshot before(Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    CodexStore store = new CodexStore(home, PinnedIds.before(verb, home::desktopPins));
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      StoredThread target = read(id, index, deadline).orElse(null);
      if (target == null) {
        return snapshot.build();
      }
      Relatives relatives = new Relatives(home, index, batch, deadline);
      List<StoredThread> family = new ArrayList<>(List.of(target));
      List<StoredThread> staying = new ArrayList<>();
      if (verb != SessionVerb.RENAME) {
        Set<String> along =
            release.takesChildrenAlong(verb) ? relatives.descendants(id, Tie.SPAWNED) : Set.of();
        // For a delete, an attached fork is a blocker and so does not stay.
        Set<String> all =
            verb == SessionVerb.DELETE
                ? relatives.descendants(id, Tie.SPAWNED, Tie.REVIEW)
                : relatives.descendants(id, Tie.values());
        for (String child : all) {
          read(child, index, deadline).ifPresent((along.contains(child) ? family : staying)::add);
        }
      }
      takenAlong = family.subList(1, family.size());

      for (StoredThread thread : family) {
        Role role = thread.equals(target) ? Role.TARGET : Role.TAKEN_ALONG;
        snapshot.add(observe(role, thread, store).activity(locks.activity(thread.id())).build());
        thread.copyElsewhere().ifPresent(path -> noteCopyElsewhere(path, snapshot));
      }
      staying.forEach(thread -> snapshot.add(observe(Role.BYSTANDER, thread, store).build()));
      noteStaying(staying, snapshot);
      if (verb == SessionVerb.DELETE) {
        noteBlockersAndLeftovers(family, relatives, snapshot);
      } else if (batch.dryRun() || isInWantedState(target)) {
        // Otherwise a door opens, after which this advice could be wrong.
        new Mismatches(home, locks, family, deadline).messages().forEach(snapshot::warning);
      }
    }
    return snapshot.build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    // Codex would move the parent without that child, and a repeat would then have nothing to do.
    if (verb != SessionVerb.DELETE
        && new Mismatches(home, locks, takenAlong, deadline).haveAWayBack()) {
      return Receipt.notSent(
          SessionControlException.of(
              Reason.DOOR_FAILED, "Codex would leave behind a thread that this one spawned."));
    }
    return door.open(before, Halfway.of(verb, this, before), deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    CodexStore store = new CodexStore(home);
    List<StoredThread> threads = new ArrayList<>();
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      for (Observation was : before.observations()) {
        read(was.ref().id(), index, deadline)
            .ifPresent(
                now -> {
                  snapshot.add(observe(was.role(), now, store).build());
                  threads.add(now);
                });
      }
      if (index.state() == ThreadIndex.State.BUILDING) {
        snapshot.warning(Backfill.UNDER_WAY);
      }
    }
    new Mismatches(home, locks, threads, deadline).messages().forEach(snapshot::warning);
    return snapshot.build();
  }

  /** A delete must leave no file anywhere, so it always looks through the whole home. */
  private Optional<StoredThread> read(String thread, ThreadIndex index, Deadline deadline) {
    Optional<StoredThread> found =
        verb == SessionVerb.DELETE || walked.contains(thread)
            ? Optional.empty()
            : StoredThread.readByKey(thread, index, home);
    if (found.isEmpty()) {
      walked.add(thread);
      found =
          StoredThread.read(
              thread,
              index,
              RolloutWalk.once(home, batch, deadline),
              rolloutsSeen.getOrDefault(thread, List.of()));
    }
    found.ifPresent(stored -> rolloutsSeen.putIfAbsent(thread, stored.names()));
    return found;
  }

  private static Observation.Builder observe(Role role, StoredThread thread, CodexStore store) {
    ThreadIndex.Entry entry = thread.entry();
    return Observation.builder(role, store.row(thread))
        .traces(thread.traces())
        .storedTitle(entry == null ? "" : entry.name());
  }

  private boolean isInWantedState(StoredThread thread) {
    return (verb == SessionVerb.ARCHIVE || verb == SessionVerb.UNARCHIVE)
        && thread.liesWholly(verb == SessionVerb.ARCHIVE);
  }

  private void noteStaying(List<StoredThread> staying, Snapshot.Builder snapshot) {
    String ids =
        staying.stream()
            .filter(thread -> !isInWantedState(thread))
            .map(StoredThread::id)
            .collect(joining(", "));
    if (!ids.isEmpty()) {
      snapshot.notice(
          copyCode(),
          "Codex does not take these children along, so they stay unless you %s them by their ids: %s."
              .formatted(verb.wireName(), ids));
    }
  }

  private void noteCopyElsewhere(Path path, Snapshot.Builder snapshot) {
    snapshot.notice(
        copyCode(),
        "Codex's index points outside this home, to " + path + ". That file is not checked.");
  }

  private String copyCode() {
    return verb == SessionVerb.DELETE ? Notice.COPY_REMAINS : Notice.OTHER;
  }

  private void noteBlockersAndLeftovers(
      List<StoredThread> family, Relatives relatives, Snapshot.Builder snapshot) {
    Leftovers leftovers = new Leftovers("Codex", snapshot, batch);
    for (StoredThread thread : family) {
      relatives
          .dependants(thread)
          .filter(fork -> family.stream().noneMatch(member -> member.id().equals(fork)))
          .map(ThreadIds::ref)
          .forEach(snapshot::blocker);
      leftovers.ifMentions(
          home.folder().resolve("history.jsonl"), thread.id(), "the prompts that were typed");
      leftovers.ifFilled(home.folder().resolve("generated_images").resolve(thread.id()), "images");
    }
  }
}
