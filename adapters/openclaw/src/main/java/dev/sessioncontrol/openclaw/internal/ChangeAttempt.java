package dev.sessioncontrol.openclaw.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.Halfway;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Observes one conversation in the store that a door will change. No verb takes another along. */
final class ChangeAttempt extends OpenClawAttempt {
  private final SessionVerb verb;
  private final SessionMutation mutation;
  private final OpenClawDoor door;
  private @Nullable StoredSession target;

  ChangeAttempt(
      SessionVerb verb, SessionMutation mutation, Installation installation, OpenClawDoor door) {
    super(installation);
    this.verb = verb;
    this.mutation = mutation;
    this.door = door;
  }

  @Override
  public String ran() {
    return door.ran();
  }

  @Override
  public Snapshot before(Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(store.source());
    StoredSession found = store.find(mutation.ref().orElseThrow(), deadline).orElse(null);
    target = found;
    if (found == null) {
      return snapshot.build();
    }
    if (restarts() && found.row().archived()) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          found.ref().id()
              + " is archived, and OpenClaw restarts no such conversation. Unarchive it first.");
    }
    // What is in the wanted state already needs no gateway.
    Activity activity = needsChange(found) ? door.aim(found, deadline) : Activity.IDLE;
    Observation.Builder seen = observe(found, deadline).activity(activity);
    if (restarts()) {
      seen.resetMark(resetMark(found, deadline).orElse("session " + found.sessionId()));
    }
    addNotices(found, snapshot, deadline);
    return snapshot.add(seen.build()).build();
  }

  @Override
  public boolean stop(Snapshot before, Deadline deadline) {
    return door.stop(requireNonNull(target), deadline);
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return door.open(Halfway.of(verb, this, before), deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(store.source());
    StoredSession was = requireNonNull(target);
    StoredSession now = store.find(was.ref(), deadline).orElse(null);
    boolean survives = now != null && now.sessionId().equals(was.sessionId());
    if (!survives && holdsTranscript(was, deadline)) {
      return snapshot.add(observation(was).traces(List.of(transcript(was))).build()).build();
    }
    if (now == null) {
      return snapshot.build();
    }
    Observation.Builder seen = observe(now, deadline);
    if (restarts()) {
      String earlier = before.target().orElseThrow().resetMark();
      // A mark that can no longer be seen has not moved.
      String mark =
          resetMark(now, deadline).orElse(survives ? earlier : "session " + now.sessionId());
      seen.resetMark(mark);
      if (mark.equals(earlier) && receipt.status() == Receipt.Status.OK) {
        door.whyNotReset().ifPresent(snapshot::warning);
      }
    }
    return snapshot.add(seen.build()).build();
  }

  static Observation.Builder observation(StoredSession session) {
    return Observation.builder(Role.TARGET, session.row())
        .incarnation(session.sessionId())
        .storedTitle(session.label());
  }

  private Observation.Builder observe(StoredSession session, Deadline deadline) {
    Trace row = Trace.flag("row", session.row().archived());
    return observation(session)
        .traces(
            holdsTranscript(session, deadline) ? List.of(row, transcript(session)) : List.of(row));
  }

  /** Only a delete does anything to the transcript. */
  private boolean holdsTranscript(StoredSession session, Deadline deadline) {
    return verb == SessionVerb.DELETE && store.holdsTranscript(session, deadline);
  }

  private static Trace transcript(StoredSession session) {
    return Trace.of("transcript", Trace.Place.of(session.row().archived()), "in the database");
  }

  /** A reset keeps the session id now, where older releases and scheduled resets replace it. */
  private Optional<String> resetMark(StoredSession session, Deadline deadline) {
    return store
        .lastReset(session, deadline)
        .map(reset -> "session " + session.sessionId() + ", " + reset);
  }

  private boolean restarts() {
    return verb == SessionVerb.NEW || verb == SessionVerb.RESET;
  }

  private boolean needsChange(StoredSession session) {
    return switch (verb) {
      case ARCHIVE -> !session.row().archived();
      case UNARCHIVE -> session.row().archived();
      case RENAME -> !mutation.title().equals(Optional.of(session.label()));
      case NEW, RESET, DELETE -> true;
    };
  }

  private void addNotices(StoredSession session, Snapshot.Builder snapshot, Deadline deadline) {
    if (verb == SessionVerb.DELETE) {
      snapshot.notice(
          Notice.COPY_REMAINS,
          "OpenClaw keeps a copy of a deleted transcript, as agents/"
              + SessionKeys.agentOf(session.ref())
              + "/sessions/"
              + Text.excerpt(session.sessionId())
              + ".jsonl.deleted.* in its state folder.");
      List<String> children =
          store.linkedTo(session, deadline).stream()
              .filter(child -> child.row().parent().equals(Optional.of(session.ref())))
              .map(child -> child.ref().id())
              .toList();
      if (!children.isEmpty()) {
        snapshot.warning(
            "The conversations that it spawned stay, and are listed only with children: "
                + Text.excerpt(String.join(", ", children))
                + ".");
      }
    }
    if (session.hasWorktree() && (verb == SessionVerb.DELETE || verb == SessionVerb.ARCHIVE)) {
      snapshot.warning("OpenClaw may also remove the worktree that it made for this conversation.");
    }
  }
}
