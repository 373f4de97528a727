package dev.sessioncontrol.opencode.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Observes a session, and for a delete its descendants, in the store that the door will change. */
final class OpenCodeAttempt extends StoreAttempt {
  private final List<Notice> notices = new ArrayList<>();

  private final Map<String, StoredSession> family = new LinkedHashMap<>();

  private boolean isAbridged;

  OpenCodeAttempt(
      Change<SessionStore> change, Generation generation, Door door, Supplier<PinnedIds> pins) {
    super(change, generation, door, pins);
  }

  /** Adds a notice to the first look, and so to the plan. */
  void notice(String code, String message) {
    notices.add(Notice.of(code, message));
  }

  /** Says that the session which the door creates is known to lack some of its source. */
  void expectAbridged() {
    isAbridged = true;
  }

  @Override
  void observeSessions(Snapshot.Builder snapshot, Deadline deadline) {
    notices.forEach(notice -> snapshot.notice(notice.code(), notice.message()));
    family.clear();
    change
        .mutation()
        .session()
        .flatMap(id -> home.find(id, deadline))
        .ifPresent(target -> collect(target, deadline));

    if (family.isEmpty() && verb == SessionVerb.DELETE && home instanceof DatabaseStore) {
      // Version 1 may have a session that version 2 lacks, and "not found" is not all the truth.
      home.noteCopies(change.id(), snapshot, deadline);
    }

    PinnedIds pinned = PinnedIds.before(verb, pins);
    for (StoredSession session : family.values()) {
      Role role = session.id().equals(change.id()) ? Role.TARGET : Role.TAKEN_ALONG;
      LastTurn turn = home.lastTurn(session.id(), deadline);
      Activity activity = activity(session, turn, deadline);
      snapshot.add(
          observe(role, session, pinned.mark(session.rowAfter(turn)))
              .activity(activity)
              .useMark(turn.mark())
              .build());
      if (activity == Activity.BUSY && home.source() == Proof.Source.STORE) {
        snapshot.notice(
            Notice.IN_USE,
            "Session "
                + session.id()
                + " has an unfinished turn, and another "
                + home.product()
                + " is running. Give that one's baseUrl to stop the turn.");
      }
      if (verb == SessionVerb.UNARCHIVE && session.row().archived()) {
        generation.routes().unarchiveWarning().ifPresent(snapshot::warning);
      }
      if (verb == SessionVerb.DELETE) {
        noteCopies(session, snapshot, deadline);
      }
    }
  }

  private Activity activity(StoredSession session, LastTurn turn, Deadline deadline) {
    return verb == SessionVerb.RENAME ? Activity.IDLE : home.activity(session, turn, deadline);
  }

  /** A parent's abort does not reach its children, so each busy one is stopped by itself. */
  @Override
  public boolean stop(Snapshot before, Deadline deadline) {
    return before.observations().stream()
        .filter(seen -> seen.activity() == Activity.BUSY)
        .allMatch(seen -> home.stop(requireNonNull(family.get(seen.ref().id())), deadline));
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    PinnedIds pinned = PinnedIds.orUnknown(pins);
    Map<SessionRef, Role> watched = new LinkedHashMap<>();
    before.observations().forEach(was -> watched.put(was.ref(), was.role()));
    receipt.created().ifPresent(created -> watched.put(created, Role.TARGET));
    watched.forEach(
        (ref, role) ->
            home.find(ref.id(), deadline)
                .ifPresent(
                    now ->
                        snapshot.add(
                            observe(role, now, pinned.mark(now.row()))
                                .abridged(isAbridged)
                                .build())));
  }

  /** Notes the target, and for a delete its descendants: no other change reaches them. */
  private void collect(StoredSession target, Deadline deadline) {
    home.checkStartsNoTurn(target.folder());
    family.put(target.id(), target);
    if (verb == SessionVerb.DELETE) {
      Refs.descendants(
          target.id(),
          id -> {
            List<StoredSession> direct = home.childrenOf(id, deadline);
            direct.forEach(child -> family.putIfAbsent(child.id(), child));
            return direct.stream().map(StoredSession::id).toList();
          });
    }
  }

  private void noteCopies(StoredSession session, Snapshot.Builder snapshot, Deadline deadline) {
    if (session.shared()) {
      snapshot.notice(
          Notice.COPY_REMAINS,
          "Session "
              + session.id()
              + " was shared. Whether the shared copy goes too is not checked.");
    }
    home.noteCopies(session.id(), snapshot, deadline);
  }
}
