package dev.sessioncontrol.core.internal;

import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.spi.Observation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The backup that one delete keeps. It is on the disk, and has been read back, before the door
 * opens.
 */
record Trash(Backups backups, StoreReader reader, boolean canRestore) implements AutoCloseable {
  /** Returns what a restore would not bring back. */
  List<Notice> notices(Guard guard) {
    backups.shelf();
    Stream<String> losses =
        canRestore
            ? Failures.orElse(
                List.<String>of(),
                "naming a backup's parts",
                () -> Family.of(reader, refs(guard)).notRestored())
                .stream()
            : Stream.of(
                "The backup can be read and exported, but "
                    + guard.goal().mutation().harness()
                    + " has no door to restore it through.");
    return losses.map(loss -> Notice.of(Notice.NOT_RESTORED, loss)).toList();
  }

  /** Returns a backup of all that the door is going to remove. */
  SessionBackup keep(Guard guard) {
    List<SessionRef> refs = refs(guard);
    SessionBackup backup =
        backups
            .shelf()
            .pending(refs.get(0))
            .flatMap(id -> ofUnfinishedDelete(id, guard))
            .orElseGet(() -> backups.write(reader, refs));
    backups.shelf().setPending(backup.id(), true);
    return backup;
  }

  /** Notes that the delete is done. */
  void settle(SessionBackup backup) {
    Failures.logging("settling a backup", () -> backups.shelf().setPending(backup.id(), false));
  }

  /** Refuses to go on if the second look differs from the one that the backup was made after. */
  static void checkUnchanged(Guard first, Guard second) {
    if (!marks(first).equals(marks(second))) {
      throw Backups.changedMeanwhile();
    }
  }

  /**
   * Returns the backup of a delete that was cut short, if all that is left is in it. A new one
   * would hold only those remains, and be the one that a restore takes.
   */
  private Optional<SessionBackup> ofUnfinishedDelete(String id, Guard guard) {
    try (BackupShelf.Opened earlier = backups.shelf().open(id)) {
      earlier.verify();
      return guard.subjects().allMatch(seen -> isIn(earlier, seen.row()))
          ? Optional.of(earlier.backup())
          : Optional.empty();
    } catch (SessionControlException e) {
      if (e.reason() != Reason.BAD_ARGUMENT) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private boolean isIn(BackupShelf.Opened earlier, SessionRow left) {
    SessionRow was =
        earlier.rows().stream().filter(row -> row.ref().equals(left.ref())).findAny().orElse(null);
    if (was == null || left.updatedAt().isAfter(earlier.backup().createdAt())) {
      return false;
    }
    try {
      SessionRow row = reader.require(left.ref());
      Likeness likeness =
          Likeness.of(
              () -> earlier.entries(was.ref()),
              () ->
                  reader
                      .entries(row)
                      .filter(entry -> Omissions.notice(entry, Notice.UNREADABLE).isEmpty()));
      // With all its entries it is no remnant, and may have been renamed or archived since.
      return likeness == Likeness.SAME
          ? row.title().equals(was.title()) && row.archived() == was.archived()
          : likeness != Likeness.OTHER;
    } catch (SessionControlException e) {
      if (e.reason() != Reason.NOT_FOUND) {
        throw e;
      }
      return true;
    }
  }

  private static List<SessionRef> refs(Guard guard) {
    return guard.subjects().map(Observation::ref).toList();
  }

  private static Set<List<Object>> marks(Guard guard) {
    return guard
        .subjects()
        .map(
            seen ->
                List.<Object>of(
                    seen.ref(),
                    seen.incarnation(),
                    seen.useMark(),
                    seen.storedTitle(),
                    seen.row().updatedAt(),
                    seen.row().sizeBytes(),
                    seen.row().pinned(),
                    seen.traces()))
        .collect(toSet());
  }

  @Override
  public void close() {
    reader.close();
  }
}
