package dev.sessioncontrol.kimi.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.folders.FolderStore;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.PrivateServer;

/**
 * Has a server of our own copy a whole session, and then undo the turns after the cut in the copy.
 */
final class KimiFork extends AbstractAttempt<KimiHome> {
  private final FolderStore<StateFile> store;
  private final ForkSource source;
  private final KimiServer server;
  private int turnsToUndo;
  private int messagesPassed;

  KimiFork(KimiServer server, FolderStore<StateFile> store, ForkSource source) {
    super(server.change());
    source.requireWholeTurns();
    this.store = store;
    this.source = source;
    this.server = server;
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    StateFile state =
        store
            .toChange(home.store(), change.id(), deadline)
            .orElseThrow(() -> Refs.gone(source.row().ref()));
    if (source.messagesLeftOut() > 0) {
      turnsToUndo = 0;
      messagesPassed = 0;
      Wire.visitLive(state.folder(), deadline, this::countTowardsCut);
      snapshot.notice(
          Notice.COPY_REMAINS,
          "The turns after the cut stay in the fork's log, marked as undone. The model does not get"
              + " them.");
    }
    snapshot.add(
        store.layout().observe(state, state.row()).activity(Use.of(home, state, deadline)).build());
  }

  @Override
  protected Door door() {
    ObjectNode body = Json.object();
    change.mutation().title().ifPresent(title -> body.put("title", title));
    HttpCall copying = KimiServer.call(body, "v1/sessions/" + change.id() + ":fork");
    return server.door(
        PrivateServer.narrate(copying)
            + (turnsToUndo == 0 ? "" : ", then " + PrivateServer.narrate(undoing("<fork>"))),
        client -> client.post(copying, fork -> cut(client, fork.path("id").asText())));
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    receipt.created().stream()
        .flatMap(fork -> store.findAll(home.store(), fork.id(), deadline).stream())
        .forEach(state -> snapshot.add(store.layout().observe(state, state.row()).build()));
  }

  /** Takes the next older record, and returns whether the cut lies further back. */
  private boolean countTowardsCut(JsonNode record) {
    Checks.require(
        !Records.stopsUndo(record),
        "Kimi Code cannot cut a fork before a compaction or a cleared context. Cut it later, or"
            + " fork all of it.");
    turnsToUndo += Records.startsTurn(record) ? 1 : 0;
    messagesPassed +=
        (int)
            Records.entries(record).toList().stream()
                .filter(entry -> entry.kind().isMessage())
                .count();
    boolean isAtCut = messagesPassed >= source.messagesLeftOut();
    Checks.require(
        !isAtCut || (messagesPassed == source.messagesLeftOut() && Records.startsTurn(record)),
        "Message %d is within a turn, and Kimi Code cuts a fork only between two."
            .formatted(source.messagesKept() + 1));
    return !isAtCut;
  }

  private Receipt cut(KimiServer.Client client, String id) {
    // An undo must never reach the source.
    if (!StateFile.IS_ID.test(id) || id.equals(change.id())) {
      return Receipt.lost(Reason.DOOR_FAILED, server.name() + " did not name the fork.");
    }
    Receipt receipt =
        turnsToUndo == 0
            ? Receipt.ok()
            : Door.ofLaterStep(client.post(undoing(id), data -> Receipt.ok()));
    return receipt.creating(SessionRef.of(HarnessId.KIMI, id));
  }

  private HttpCall undoing(String id) {
    return KimiServer.call(Json.object().put("count", turnsToUndo), "v1/sessions/" + id + ":undo");
  }
}
