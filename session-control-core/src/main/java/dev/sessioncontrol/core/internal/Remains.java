package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Omissions;
import java.util.List;
import java.util.Optional;

/**
 * Recognises what a delete or a restore left when it was cut short. A new backup would hold only
 * those remains, and would be the one that a restore takes.
 */
record Remains(BackupShelf.Opened earlier, StoreReader reader) {
  /**
   * Returns the backup of the unfinished change, if all that is in the store now is in it. The
   * target comes first.
   */
  static Optional<SessionBackup> backupOf(
      List<SessionRow> left, BackupShelf shelf, StoreReader reader) {
    return shelf
        .pending(left.get(0).ref())
        .flatMap(
            id -> {
              try (BackupShelf.Opened earlier = shelf.open(id)) {
                earlier.verify();
                return Optional.of(earlier.backup())
                    .filter(
                        backup -> left.stream().allMatch(new Remains(earlier, reader)::areKept));
              } catch (SessionControlException e) {
                // A damaged backup keeps nothing.
                if (e.reason() != Reason.BAD_ARGUMENT) {
                  throw e;
                }
                return Optional.empty();
              }
            });
  }

  private boolean areKept(SessionRow left) {
    SessionRow was =
        earlier.rows().stream().filter(row -> row.ref().equals(left.ref())).findAny().orElse(null);
    if (was == null) {
      return false;
    }
    boolean isUnused = !left.updatedAt().isAfter(earlier.backup().createdAt());
    SessionRow row = reader.find(left.ref()).orElse(null);
    if (row == null) {
      return isUnused;
    }
    List<BackupShelf.Source> parts = reader.parts(row).sources();
    List<BackupShelf.Source> files =
        parts.stream().filter(part -> part.modifiedAt() != null).toList();
    boolean isAllFiles = !parts.isEmpty() && files.size() == parts.size();
    return files.stream().allMatch(file -> earlier.holds(was.ref(), file))
        && (isAllFiles || (isUnused && hasNothingNew(was, row)));
  }

  /** Half of a database's rows are not the bytes that were copied, so they go by their entries. */
  private boolean hasNothingNew(SessionRow was, SessionRow row) {
    Likeness likeness =
        Likeness.of(
            () -> earlier.entries(was.ref()),
            () ->
                reader
                    .entries(row)
                    .filter(entry -> Omissions.notice(entry, Notice.UNREADABLE).isEmpty()));
    // With all its entries, it may have been renamed, archived or pinned since.
    return likeness == Likeness.SAME
        ? row.title().equals(was.title())
            && row.archived() == was.archived()
            && row.pinned().equals(was.pinned())
        : likeness != Likeness.OTHER;
  }
}
