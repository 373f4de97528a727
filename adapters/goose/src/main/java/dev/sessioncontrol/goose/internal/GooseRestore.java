package dev.sessioncontrol.goose.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.goose.internal.GooseParts.Saved;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.List;
import java.util.Optional;

/**
 * Imports each session of a backup that is not there, and archives those that were. A session is
 * known by its identity, never by its id, which goose may have given to another.
 */
final class GooseRestore extends AbstractAttempt<GooseHome> {
  private final GooseImport importing;
  private final List<Saved> sessions;

  GooseRestore(Change<GooseHome> change, BackupContents backup) {
    super(change);
    this.importing = new GooseImport(change);
    this.sessions = backup.rows().stream().map(row -> GooseParts.read(backup, row)).toList();
  }

  @Override
  protected Door door() {
    boolean archives = sessions.stream().anyMatch(saved -> saved.row().archived());
    return Door.of(
        importing.ran() + (archives ? ", then goose acp: _goose/unstable/session/archive" : ""),
        (halfway, deadline) -> restoreAll(deadline));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    try (GooseStore store = GooseStore.open(home, deadline)) {
      for (Saved saved : sessions) {
        Optional<Observation> copy = look(saved, store);
        copy.ifPresent(snapshot::add);
        if (copy.isEmpty()) {
          String id = saved.row().ref().id();
          snapshot.notice(
              Notice.NEW_ID,
              "goose cannot import under a given id, so " + id + " gets the next free one.");
          for (StoredSession empty : store.marked(saved.identity())) {
            snapshot.warning(
                "An earlier copy of %s, %s, has no messages. It stays, and can be deleted."
                    .formatted(id, empty.row().ref().id()));
          }
        }
      }
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    try (GooseStore store = GooseStore.open(home, deadline)) {
      sessions.forEach(saved -> look(saved, store).ifPresent(snapshot::add));
    }
  }

  /** Returns the session itself if it is still there, or else its earliest copy. */
  private static Optional<Observation> look(Saved saved, GooseStore store) {
    return store
        .find(saved.row().ref().id())
        .filter(namesake -> store.identity(namesake).equals(saved.identity()))
        .filter(namesake -> !store.marked(saved.identity()).contains(namesake))
        .map(original -> describe(saved, original).build())
        .or(() -> lookForCopy(saved, store));
  }

  /** An import that was killed before its messages has left a row that nothing can fill. */
  private static Optional<Observation> lookForCopy(Saved saved, GooseStore store) {
    return store.marked(saved.identity()).stream()
        .filter(copy -> !saved.hasMessages() || store.hasMessages(copy.row().ref().id()))
        .findFirst()
        .map(
            copy -> {
              Observation.Builder seen = describe(saved, copy);
              // Once the user has touched the copy, whether it is archived is their choice.
              boolean awaitsArchive =
                  saved.row().archived() && !copy.row().archived() && store.isAsImported(copy);
              return (awaitsArchive ? seen.lacks("its archived state") : seen).build();
            });
  }

  private static Observation.Builder describe(Saved saved, StoredSession session) {
    return observation(Observation.Role.TARGET, session.row())
        .original(saved.row().ref())
        .incarnation(session.incarnation())
        .storedTitle(session.name());
  }

  private Receipt restoreAll(Deadline deadline) {
    boolean sent = false;
    for (Saved saved : sessions) {
      Optional<Receipt> receipt = restore(saved, deadline);
      if (receipt.isPresent() && receipt.get().status() != Receipt.Status.OK) {
        return sent ? Door.ofLaterStep(receipt.get()) : receipt.get();
      }
      sent |= receipt.isPresent();
    }
    return Receipt.ok();
  }

  /** Returns nothing for a session that needs nothing. */
  private Optional<Receipt> restore(Saved saved, Deadline deadline) {
    Optional<Observation> copy;
    try (GooseStore store = GooseStore.open(home, deadline)) {
      copy = look(saved, store);
    } catch (SessionControlException e) {
      return Optional.of(Receipt.notSent(e));
    }
    if (copy.isPresent()) {
      return copy.filter(seen -> !seen.lacks().isEmpty())
          .map(seen -> archive(seen.ref(), deadline));
    }
    Receipt imported =
        importing.send(saved.file(), saved.file().marks(), saved.identity(), deadline);
    return Optional.of(
        imported
            .created()
            .filter(ref -> imported.status() == Receipt.Status.OK && saved.row().archived())
            .map(ref -> Door.ofLaterStep(archive(ref, deadline)))
            .orElse(imported));
  }

  private Receipt archive(SessionRef ref, Deadline deadline) {
    ObjectNode params = Json.object().put("sessionId", ref.id());
    return GooseAttempt.door(change, SessionVerb.ARCHIVE, params).open(() -> false, deadline);
  }
}
