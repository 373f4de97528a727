package dev.sessioncontrol.goose.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.Halfway;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.process.RpcDoor;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Sends one request to a {@code goose acp} of our own, and observes the database around it. */
final class GooseAttempt extends AbstractAttempt<GooseHome> {
  private final String id;
  private final RpcDoor door;

  GooseAttempt(Change<GooseHome> change) {
    super(change);
    this.id = change.id();
    ObjectNode params = Json.object().put("sessionId", id);
    if (verb == SessionVerb.RENAME) {
      params.put("title", change.title());
    }
    this.door = door(change, verb, params);
  }

  /** Returns the door that sends a verb's request, in the home of a change. */
  static RpcDoor door(Change<GooseHome> change, SessionVerb verb, ObjectNode params) {
    GooseHome home = change.home();
    Command command =
        home.environment().command(change.program().locate(), List.of("acp"), home.sessions());
    String method =
        verb == SessionVerb.DELETE
            ? "session/delete"
            : "_goose/unstable/session/" + verb.wireName();
    return RpcDoor.of(change, command, AcpAgent.DIALECT, new RpcDoor.Request(method, params));
  }

  @Override
  protected Door door() {
    return door;
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    try (GooseStore store = GooseStore.open(home, deadline)) {
      Optional<StoredSession> target = store.find(id);
      target.ifPresent(found -> snapshot.add(observe(Role.TARGET, found, store)));
      if (target.isPresent() && verb == SessionVerb.DELETE) {
        noteWhatStays(store, snapshot);
      }
    }
  }

  private void noteWhatStays(GooseStore store, Snapshot.Builder snapshot) {
    for (StoredSession subagent : store.subagentsOf(id)) {
      snapshot.add(observe(Role.BYSTANDER, subagent, store));
      snapshot.notice(
          Notice.COPY_REMAINS,
          "goose keeps " + subagent.row().ref().id() + ", the session of a subagent of this one.");
    }
    // The folder is searched because an id is not safe to use as a path.
    for (Path file : StoreFiles.entries(home.sessions())) {
      if (StoreFiles.name(file).equals(id + ".jsonl")) {
        snapshot.notice(
            Notice.COPY_REMAINS, "goose keeps " + file + ", which it imported this session from.");
      }
    }
    if (home.state().isPresent()) {
      Path state = home.state().get();
      Leftovers leftovers = new Leftovers("goose", snapshot);
      leftovers.ifFilled(state.resolve("logs"), "its latest requests to the model");
      leftovers.ifFilled(state.resolve("history.txt"), "the prompts that were typed in a terminal");
    }
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return door.open(
        () -> checkStillThere(before, deadline), Halfway.of(verb, this, before), deadline);
  }

  /** A request names only the id, which another session may have got while goose started. */
  private void checkStillThere(Snapshot before, Deadline deadline) {
    try (GooseStore store = GooseStore.open(home, deadline)) {
      Optional<String> now = store.find(id).map(StoredSession::incarnation);
      if (!now.equals(before.target().map(Observation::incarnation))) {
        throw SessionControlException.of(
            Reason.STALE, "Something else has just deleted " + id + ".");
      }
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    try (GooseStore store = GooseStore.open(home, deadline)) {
      if (store.database().isAbsent()) {
        throw StoreErrors.unreadable(home.store(), "its table of sessions is gone", null);
      }
      for (Observation was : before.observations()) {
        store
            .find(was.ref().id())
            .map(now -> observe(was.role(), now, store))
            .or(() -> remains(was, store))
            .ifPresent(snapshot::add);
      }
    }
  }

  private Observation observe(Role role, StoredSession session, GooseStore store) {
    List<Trace> traces = new ArrayList<>(List.of(Trace.flag("row", session.row().archived())));
    messages(session.row(), store).ifPresent(traces::add);
    return observation(role, session.row())
        .traces(traces)
        .incarnation(session.incarnation())
        .storedTitle(session.name())
        .useMark(store.useMark(session.row().ref().id()))
        .build();
  }

  /** Messages that have outlived their row are half a delete. */
  private Optional<Observation> remains(Observation was, GooseStore store) {
    return messages(was.row(), store)
        .map(
            trace ->
                Observation.builder(was.role(), was.row())
                    .traces(List.of(trace))
                    .incarnation(was.incarnation())
                    .build());
  }

  private Optional<Trace> messages(SessionRow row, GooseStore store) {
    return verb == SessionVerb.DELETE && store.hasMessages(row.ref().id())
        ? Optional.of(Trace.of("messages", Trace.Place.of(row.archived()), "stored"))
        : Optional.empty();
  }
}
