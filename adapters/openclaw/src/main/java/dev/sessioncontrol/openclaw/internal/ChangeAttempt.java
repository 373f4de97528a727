package dev.sessioncontrol.openclaw.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.WantedStateAware;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.live.LiveDoor;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Observes one conversation in the store that a door will change. No verb takes another along. */
final class ChangeAttempt extends AbstractAttempt<Installation> implements WantedStateAware {
  private final SessionStore store = home.store();

  /** Null for the live door, which types into the caller's connection. */
  private final @Nullable Gateway gateway;

  private Predicate<Observation> holdsAlready = seen -> false;
  private @Nullable StoredSession target;

  ChangeAttempt(Change<Installation> change) {
    super(change);
    SessionMutation mutation = change.mutation();
    if (restarts() && (mutation.cwd().isPresent() || mutation.title().isPresent())) {
      throw Checks.badArgument(
          "A conversation that is restarted keeps its folder and its title. Leave cwd and title"
              + " unset, or use new without a session.");
    }
    this.gateway = change.door().kind() == SessionDoor.Kind.LIVE ? null : home.gateway();
  }

  @Override
  public void useWantedState(Predicate<Observation> holdsAlready) {
    this.holdsAlready = holdsAlready;
  }

  @Override
  protected Door door() {
    if (gateway == null) {
      return LiveDoor.of(change);
    }
    GatewayCall call =
        GatewayCall.change(verb, change.mutation(), requireNonNull(target).sessionId());
    return gateway.door(call, this::meaning);
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return Optional.of(requireNonNullElseGet(gateway, home::gateway).version(deadline));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    StoredSession found = store.find(change.mutation().ref().orElseThrow(), deadline).orElse(null);
    target = found;
    if (found == null) {
      return;
    }
    if (restarts() && found.row().archived()) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          found.ref().id()
              + " is archived, and OpenClaw restarts no such conversation. Unarchive it first.");
    }
    Observation.Builder seen = observe(found, deadline);
    if (gateway == null) {
      // The connection is the caller's own, and so is any turn that runs in it.
      seen.activity(Activity.IDLE);
    } else if (!holdsAlready.test(seen.build())) {
      // What is in the wanted state already needs no gateway, which may be down.
      gateway.hello(deadline).checkCanDo(verb);
      seen.activity(new GatewayHistory(gateway, found).activity(deadline));
    }
    if (restarts()) {
      seen.resetMark(resetMark(found, deadline).orElse("session " + found.sessionId()));
    }
    addNotices(found, snapshot, deadline);
    snapshot.add(seen.build());
  }

  @Override
  public boolean stop(Snapshot before, Deadline deadline) {
    if (gateway == null) {
      return false;
    }
    new GatewayHistory(gateway, requireNonNull(target)).stopTurn(deadline);
    return true;
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    StoredSession was = requireNonNull(target);
    StoredSession now = store.find(was.ref(), deadline).orElse(null);
    boolean survives = now != null && now.sessionId().equals(was.sessionId());
    if (!survives && holdsTranscript(was, deadline)) {
      snapshot.add(was.observation().traces(List.of(transcript(was))).build());
      return;
    }
    if (now == null) {
      return;
    }
    Observation.Builder seen = observe(now, deadline);
    if (restarts()) {
      String earlier = before.target().orElseThrow().resetMark();
      // A mark that can no longer be seen has not moved.
      String mark =
          resetMark(now, deadline).orElse(survives ? earlier : "session " + now.sessionId());
      seen.resetMark(mark);
      if (gateway == null && mark.equals(earlier) && receipt.status() == Receipt.Status.OK) {
        snapshot.warning(
            "By default `openclaw acp` puts the working directory before each prompt, and then "
                + LiveDoor.of(change).command()
                + " is acknowledged but not carried out. Start it with --no-prefix-cwd, use a"
                + " connection from connect(), or leave connection unset.");
      }
    }
    snapshot.add(seen.build());
  }

  private Receipt meaning(JsonNode payload) {
    return verb == SessionVerb.DELETE && !payload.path("deleted").asBoolean()
        ? Receipt.refused(
            Reason.DOOR_FAILED,
            "The gateway at "
                + gateway
                + " found nothing to delete. Check that it serves this store.")
        : Receipt.ok();
  }

  private Observation.Builder observe(StoredSession session, Deadline deadline) {
    Trace row = Trace.flag("row", session.row().archived());
    return session
        .observation()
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

  private void addNotices(StoredSession session, Snapshot.Builder snapshot, Deadline deadline) {
    if (verb == SessionVerb.DELETE) {
      snapshot.notice(
          Notice.COPY_REMAINS,
          "OpenClaw keeps a copy of a deleted transcript, as agents/"
              + SessionKeys.agentOf(session.ref())
              + "/sessions/"
              + Text.excerpt(session.sessionId())
              + ".jsonl.deleted.* in its state folder.");
      if (change.mutation().keepBackup()) {
        snapshot.notice(Notice.NOT_COPIED, store.notInABackup());
      }
      List<String> children =
          store.childrenOf(session, deadline).stream().map(SessionRef::id).toList();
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
