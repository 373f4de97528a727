package dev.sessioncontrol.cline.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.backup.FileRestore;
import dev.sessioncontrol.support.internal.backup.PutBack;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Backs a session's files up, and puts them back. Cline lists, resumes and deletes a folder by its
 * manifest, and makes the row itself when it next stores a message.
 */
final class ClineRestore extends FileRestore<ClineHome> {

  ClineRestore(Change<ClineHome> change, BackupContents backup) {
    super(change, backup, new PutBack(change.home().store(), backup, ClineRestore::isOwn));
  }

  /** The manifest is last, so that half a restore is no session. */
  static void collect(Session session, PartCollector parts) {
    Path store = session.home().store();
    Path manifest = session.home().file(session.id(), Session.MANIFEST);
    Stream.concat(session.strayFiles().stream(), StoreFiles.entries(session.folder()).stream())
        .sorted(
            Comparator.<Path, Boolean>comparing(manifest::equals)
                .thenComparing(Comparator.naturalOrder()))
        .forEach(entry -> FileParts.add(parts, store, entry));
    if (!leadsHome(session) || !session.isInFolder(session.messages())) {
      parts.notRestorable(
          "Its manifest is lost, or names messages outside its folder, so Cline would not take"
              + " them up again. The backup can be read and exported.");
    }
    if (session.get("metadata").has("checkpoint")) {
      parts.notRestored("Its checkpoints in the project's Git repository do not come back.");
    }
  }

  private static boolean isOwn(SessionRow row, String name) {
    String id = row.ref().id();
    return ClineStore.isId(id)
        && (name.startsWith(id + "/") || name.startsWith(Session.startOfStrayNames(id)));
  }

  /** With no row, Cline looks for the messages only where the manifest says. */
  private static boolean leadsHome(Session session) {
    return Session.storedPath(session.manifest().path("messages_path"))
        .filter(session::isInFolder)
        .isPresent();
  }

  @Override
  protected Optional<Observation.Builder> look(SessionRow kept, Deadline deadline) {
    String id = kept.ref().id();
    Optional<Session> found = ClineStore.find(home, id, deadline);
    if (found.isEmpty()
        && !leadsHome(new Session(home, id, MissingNode.getInstance(), manifestOf(kept)))) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "The backup has no manifest that names messages in %s, so Cline would not find them. Restore it to the home that it was taken from, or export it and give a new session the file."
              .formatted(home.store().resolve(id)));
    }
    return found.map(session -> session.observe(false));
  }

  private JsonNode manifestOf(SessionRow kept) {
    String name = FileParts.name(home.store(), home.file(kept.ref().id(), Session.MANIFEST));
    BackupContents.Part part = backup.part(kept.ref(), name).orElse(null);
    if (part == null) {
      return MissingNode.getInstance();
    }
    try (InputStream in = part.open()) {
      return Json.parse(new InputStreamReader(in, UTF_8), "messages_path"::equals);
    } catch (IOException e) {
      throw Checks.failure(
          Reason.STORE_UNREADABLE,
          "Cannot read the backup's manifest: " + FileErrors.why(e) + ".",
          e);
    }
  }
}
