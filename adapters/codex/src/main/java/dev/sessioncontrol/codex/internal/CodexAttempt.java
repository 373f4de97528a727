package dev.sessioncontrol.codex.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Observes a thread and its descendants in the home that a door will change. */
final class CodexAttempt extends AbstractAttempt<CodexHome> {
  private static final Duration TIME_FOR_EACH_THREAD = Duration.ofMillis(2);

  private final CodexRelease release;
  private final WarmPool<Command, AppServer> servers;
  private final Supplier<ThreadNames> currentNames;
  private final ChildProcesses processes = change.program().processes();
  private final WriterLocks locks;

  private final Map<String, List<RolloutName>> rolloutsSeen = new HashMap<>();
  private final Set<String> walked = new HashSet<>();
  private List<StoredThread> takenAlong = List.of();
  private Refusals refusals;
  private @Nullable PinnedIds desktopPins;

  CodexAttempt(
      Change<CodexHome> change,
      CodexRelease release,
      WarmPool<Command, AppServer> servers,
      Supplier<ThreadNames> currentNames) {
    super(change);
    this.release = release;
    this.servers = servers;
    this.currentNames = currentNames;
    this.locks = new WriterLocks(home, release.locksItsThreads());

    this.refusals = new Refusals(verb);
  }

  @Override
  protected Door door() {
    return change.door().kind() == SessionDoor.Kind.CLI ? commandDoor() : appServerDoor();
  }

  private Door commandDoor() {
    Command command = home.command(release.program(), release.arguments(verb, change.id()));
    BooleanSupplier mustBeSpared = () -> Backfill.isUnderWay(home);
    return Door.of(
        home.environment().narrate(command),
        (halfway, deadline) ->
            processes.change(command, refusals::ofExit, halfway, mustBeSpared, deadline));
  }

  /** Returns the door that calls one method of the private app-server. */
  private Door appServerDoor() {
    Command command = release.appServer(home);
    String method = "thread/" + (verb == SessionVerb.RENAME ? "name/set" : verb.wireName());
    ObjectNode params = Json.object().put("threadId", change.id());
    if (verb == SessionVerb.RENAME) {
      params.put("name", change.title());
    }
    return Door.of(
        home.environment().narrate(command) + ": " + method + " " + Json.write(params),
        (halfway, deadline) ->
            servers.change(
                command,
                () -> AppServer.start(processes, command, home),
                server -> server.awaitReady(deadline),
                server -> refusals.ofReply(server.call(method, params, halfway, deadline))));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    String id = change.id();
    // No door writes the desktop app's pins, so they serve the reading back too.
    desktopPins = PinnedIds.before(verb, home::desktopPins);
    ThreadNames names = currentNames.get();
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      StoredThread target = read(id, index, deadline).orElse(null);
      if (target == null) {
        return;
      }
      Relatives relatives = new Relatives(home, index, change.batch(), deadline);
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

      List<String> holders = new ArrayList<>();
      for (StoredThread thread : family) {
        Role role = thread.equals(target) ? Role.TARGET : Role.TAKEN_ALONG;
        Activity activity = locks.activity(thread.id());
        if (activity == Activity.BUSY) {
          locks.holder(thread.id()).ifPresent(holders::add);
        }
        snapshot.add(describe(role, thread, names).activity(activity).build());
        thread.copyElsewhere().ifPresent(path -> noteCopyElsewhere(path, snapshot));
      }
      refusals = new Refusals(verb, target, holders.stream().distinct().toList());
      if (verb != SessionVerb.RENAME && !isInWantedState(target)) {
        holders.forEach(holder -> snapshot.notice(Notice.HELD, holder));
      }
      staying.forEach(thread -> snapshot.add(describe(Role.BYSTANDER, thread, names).build()));
      noteStaying(staying, snapshot);
      if (verb == SessionVerb.DELETE) {
        noteBlockersAndLeftovers(family, relatives, snapshot);
      } else if (change.batch().dryRun() || isInWantedState(target)) {
        // Otherwise a door opens, after which this advice could be wrong.
        new Mismatches(home, locks, family, deadline).messages().forEach(snapshot::warning);
      }
    }
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    // Codex would move the parent without that child, and a repeat would then have nothing to do.
    if (verb != SessionVerb.DELETE
        && new Mismatches(home, locks, takenAlong, deadline).haveAWayBack()) {
      return Receipt.notSent(
          Reason.DOOR_FAILED, "Codex would leave behind a thread that this one spawned.");
    }
    return super.act(before, deadline);
  }

  /**
   * To delete one thread, first we and then Codex read the start of every rollout, which in a large
   * home takes longer than the usual timeout.
   */
  @Override
  public Duration extraTime(Deadline deadline) {
    return verb == SessionVerb.DELETE
        ? TIME_FOR_EACH_THREAD.multipliedBy(
            RolloutWalk.once(home, change.batch(), deadline).threads().size())
        : Duration.ZERO;
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    ThreadNames names = currentNames.get();
    List<StoredThread> threads = new ArrayList<>();
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      for (Observation was : before.observations()) {
        StoredThread now = read(was.ref().id(), index, deadline).orElse(null);
        if (now != null) {
          snapshot.add(describe(was.role(), now, names).build());
          threads.add(now);
        }
      }
      if (index.state() == ThreadIndex.State.BUILDING) {
        snapshot.warning(Backfill.UNDER_WAY);
      }
    }
    new Mismatches(home, locks, threads, deadline).messages().forEach(snapshot::warning);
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
              RolloutWalk.once(home, change.batch(), deadline),
              rolloutsSeen.getOrDefault(thread, List.of()));
    }
    found.ifPresent(stored -> rolloutsSeen.putIfAbsent(thread, stored.names()));
    return found;
  }

  private Observation.Builder describe(Role role, StoredThread thread, ThreadNames names) {
    ThreadIndex.Entry entry = thread.entry();
    return observation(role, thread.row(names, requireNonNull(desktopPins)))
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
    Leftovers leftovers = new Leftovers("Codex", snapshot, change.batch());
    for (StoredThread thread : family) {
      relatives
          .dependants(thread)
          .filter(fork -> family.stream().noneMatch(member -> member.id().equals(fork)))
          .map(StoredThread::ref)
          .forEach(snapshot::blocker);
      leftovers.ifMentions(
          home.folder().resolve("history.jsonl"), thread.id(), "the prompts that were typed");
      leftovers.ifFilled(home.folder().resolve("generated_images").resolve(thread.id()), "images");
    }
  }
}
