package dev.sessioncontrol.pi.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.backup.FileRestore;
import dev.sessioncontrol.support.internal.backup.PutBack;
import dev.sessioncontrol.support.internal.harness.Change;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Puts a session's one file back. pi has no index, and finds it there. */
final class PiRestore extends FileRestore<PiHome> {
  private static final int LONGEST_HEADER = 64 * 1024;

  PiRestore(Change<PiHome> change, BackupContents backup) {
    super(change, backup, filesOf(change.home(), backup));
  }

  @Override
  protected Optional<Observation.Builder> look(SessionRow kept, Deadline deadline) {
    return new PiStore()
        .fileOf(home, kept.ref().id(), deadline)
        .map(file -> file.observe(deadline));
  }

  private static PutBack filesOf(PiHome home, BackupContents backup) {
    PutBack files =
        new PutBack(home.store(), backup, (row, name) -> isOnlyFileOf(row, name, backup));
    for (BackupContents.Part part : backup.parts(backup.rows().get(0).ref())) {
      if (part.name().contains("/") == home.flat()) {
        throw SessionControlException.of(
            Reason.BLOCKED,
            "The backup was made while pi kept its sessions in "
                + (home.flat() ? "a folder for each project" : "one folder")
                + ", and pi would not find it now. Set its sessionDir as it was then.");
      }
    }
    return files;
  }

  /** A file may have any name, so it is the header that says whose it is. */
  private static boolean isOnlyFileOf(SessionRow row, String name, BackupContents backup) {
    List<BackupContents.Part> parts = backup.parts(row.ref());
    return backup.rows().size() == 1
        && parts.size() == 1
        && name.matches("([^/]+/)?[^/]+\\.jsonl")
        && header(parts.get(0)).path("id").asText().equals(row.ref().id());
  }

  private static JsonNode header(BackupContents.Part part) {
    try (InputStream in = part.open()) {
      String start = new String(in.readNBytes(LONGEST_HEADER), UTF_8).replace("\uFEFF", "");
      return Json.parse(start.split("\n", 2)[0]);
    } catch (IOException e) {
      throw Checks.failure(
          Reason.BAD_ARGUMENT, "The backup cannot be read: " + FileErrors.why(e) + ".", e);
    }
  }
}
