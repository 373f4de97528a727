package dev.sessioncontrol.core.internal;

import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.spi.Observation;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The backup that one delete keeps. It is on the disk, and has been read back, before the door
 * opens.
 */
record Trash(Backups backups, StoreReader reader, boolean canRestore) implements AutoCloseable {
  /** Whether a restore could undo the delete, and what it would not bring back. */
  record Outlook(boolean isReversible, List<String> losses) {
    List<Notice> notices() {
      return losses.stream().map(loss -> Notice.of(Notice.NOT_RESTORED, loss)).toList();
    }
  }

  Outlook outlook(Guard guard) {
    BackupShelf shelf = backups.shelf();
    if (!canRestore) {
      return new Outlook(
          false,
          List.of(
              "The backup can be read and exported, but "
                  + guard.goal().mutation().harness()
                  + " has no door to restore it through."));
    }
    try {
      Family family = Family.of(reader, refs(guard));
      return new Outlook(
          family.obstacles().isEmpty(),
          Stream.concat(family.obstacles().stream(), family.notRestored().stream()).toList());
    } catch (SessionControlException e) {
      // What an unfinished delete has left may be unreadable, and has its backup already.
      if (shelf.pending(refs(guard).get(0)).isEmpty()) {
        throw e;
      }
      return new Outlook(true, List.of());
    }
  }

  /** Returns a backup of all that the door is going to remove. */
  SessionBackup keep(Guard guard) {
    SessionBackup backup =
        Remains.backupOf(guard.subjects().map(Observation::row).toList(), backups.shelf(), reader)
            .orElseGet(() -> backups.write(reader, refs(guard)));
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
