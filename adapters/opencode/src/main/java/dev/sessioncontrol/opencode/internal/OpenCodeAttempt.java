package dev.sessioncontrol.opencode.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.Halfway;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Observes a session, and for a delete its descendants, in the store that the door will change. */
final class OpenCodeAttempt implements Attempt {
  private final SessionVerb verb;
  private final SessionMutation mutation;
  private final SessionStore store;
  private final Door door;
  private final Supplier<PinnedIds> pins;
  private final Supplier<Optional<Version>> version;
  private final Map<String, StoredSession> family = new LinkedHashMap<>();

  OpenCodeAttempt(
      SessionVerb verb,
      SessionMutation mutation,
      SessionStore store,
      Door door,
      Supplier<PinnedIds> pins,
      Supplier<Optional<Version>> version) {
    this.verb = verb;
    this.mutation = mutation;
    this.store = store;
    this.door = door;
    this.pins = pins;
    this.version = version;
  }

  @Override
  public String lockKey() {
    return store.lockKey();
  }

  @Override
  public List<Path> storePaths() {
    return store.file().stream().toList();
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return version.get().map(Version::toString);
  }

  @Override
  public String ran() {
    return door.ran();
  }

  @Override
  public Snapshot before(Deadline deadline) {
    store.checkGeneration(deadline);
    family.clear();
    mutation
        .session()
        .flatMap(id -> store.find(id, deadline))
        .ifPresent(target -> collect(target, deadline));

    Snapshot.Builder snapshot = Snapshot.builder(store.source());
    PinnedIds pinned = PinnedIds.before(verb, pins);
    for (StoredSession session : family.values()) {
      Role role =
          mutation.session().equals(Optional.of(session.id())) ? Role.TARGET : Role.TAKEN_ALONG;
      LastTurn turn = store.lastTurn(session.id(), deadline);
      Activity activity =
          verb == SessionVerb.RENAME ? Activity.IDLE : store.activity(session, turn, deadline);
      snapshot.add(
          observe(role, session, pinned.mark(session.rowAfter(turn)))
              .activity(activity)
              .useMark(turn.mark())
              .build());
      if (activity == Activity.BUSY && store.source() == Proof.Source.STORE) {
        snapshot.notice(
            Notice.IN_USE,
            "Session "
                + session.id()
                + " has an unfinished turn, and another OpenCode is running. Give that one's"
                + " baseUrl to stop the turn.");
      }
      if (verb == SessionVerb.UNARCHIVE && session.row().archived()) {
        snapshot.warning(
            "OpenCode stores an unarchive as time 0, and its /experimental/session listing keeps"
                + " hiding such a session.");
      }
      if (verb == SessionVerb.DELETE) {
        noteCopies(session, snapshot);
      }
    }
    return snapshot.build();
  }

  /** A parent's abort does not reach its children, so each busy one is stopped by itself. */
  @Override
  public boolean stop(Snapshot before, Deadline deadline) {
    return before.observations().stream()
        .filter(seen -> seen.activity() == Activity.BUSY)
        .allMatch(seen -> store.stop(requireNonNull(family.get(seen.ref().id())), deadline));
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return door.open(Halfway.of(verb, this, before), deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(store.source());
    PinnedIds pinned = PinnedIds.orUnknown(pins, unreadable -> {});
    Map<SessionRef, Role> watched = new LinkedHashMap<>();
    before.observations().forEach(was -> watched.put(was.ref(), was.role()));
    receipt.created().ifPresent(created -> watched.put(created, Role.TARGET));
    watched.forEach(
        (ref, role) ->
            store
                .find(ref.id(), deadline)
                .ifPresent(
                    now -> snapshot.add(observe(role, now, pinned.mark(now.row())).build())));
    return snapshot.build();
  }

  /** Only a delete reaches the children. */
  private void collect(StoredSession target, Deadline deadline) {
    family.put(target.id(), target);
    if (verb == SessionVerb.DELETE) {
      Map<String, StoredSession> seen = new HashMap<>();
      Function<String, List<String>> children =
          id -> {
            List<StoredSession> direct = store.childrenOf(id, deadline);
            direct.forEach(child -> seen.put(child.id(), child));
            return direct.stream().map(StoredSession::id).toList();
          };
      Refs.descendants(target.id(), children)
          .forEach(id -> family.put(id, requireNonNull(seen.get(id))));
    }
  }

  private void noteCopies(StoredSession session, Snapshot.Builder snapshot) {
    if (session.shared()) {
      snapshot.notice(
          Notice.COPY_REMAINS,
          "Session "
              + session.id()
              + " was shared. Whether the shared copy goes too is not checked.");
    }
    Leftovers leftovers = new Leftovers("OpenCode", snapshot);
    for (Path database : storePaths()) {
      Path storage = database.resolveSibling("storage");
      leftovers.ifFilled(
          storage.resolve("session_diff").resolve(session.id() + ".json"), "the diff of an undo");
      leftovers.ifFilled(
          storage.resolve("message").resolve(session.id()),
          "its messages from before the database");
    }
  }

  private static Observation.Builder observe(Role role, StoredSession session, SessionRow row) {
    return Observation.builder(role, row)
        .traces(List.of(Trace.flag("session", session.row().archived())))
        // A client may choose a session's id, and so reuse one.
        .incarnation(session.row().createdAt().map(Instant::toString).orElse(""))
        .storedTitle(session.title());
  }
}
