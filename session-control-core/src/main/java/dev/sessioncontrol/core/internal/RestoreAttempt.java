package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Holds what is in the store against a backup, before and after a restore. */
final class RestoreAttempt extends ComparingAttempt {
  private final BackupShelf shelf;
  private final BackupShelf.Opened backup;
  private final StoreReader reader;
  private final Set<SessionRef> backAlready = new HashSet<>();

  RestoreAttempt(
      Attempt own,
      BackupShelf shelf,
      BackupShelf.Opened backup,
      StoreReader reader,
      Allowance allowance) {
    super(own, allowance);
    this.shelf = shelf;
    this.backup = backup;
    this.reader = reader;
  }

  @Override
  void compareBefore(Snapshot seen, Snapshot.Builder compared) {
    List<SessionRef> taken = new ArrayList<>();
    forEachCopy(
        seen,
        compared,
        (copy, original) -> {
          // What is half restored may not be readable yet.
          Likeness likeness =
              copy.lacks().isEmpty()
                  ? likeness(copy)
                  : Failures.orElse(
                      Likeness.UNFINISHED,
                      "reading a half-restored conversation",
                      () -> likeness(copy));
          if (copy.lacks().isEmpty() ? !likeness.suffices(copy) : likeness == Likeness.OTHER) {
            taken.add(copy.ref());
          } else if (copy.lacks().isEmpty()) {
            backAlready.add(copy.ref());
          }
          compared.add(copy);
        });
    if (!taken.isEmpty()) {
      throw SessionControlException.builder(
              Reason.BLOCKED,
              "The store has "
                  + Words.ids(taken)
                  + " with other entries than the backup's, and a restore never overwrites. Export"
                  + " the backup to read it, or move what is there to the trash and restore "
                  + backup.backup().id()
                  + ".")
          .blockers(taken)
          .build();
    }
    if (backAlready.size() < backup.rows().size()) {
      backup.notRestored().forEach(loss -> compared.notice(Notice.NOT_RESTORED, loss));
    }
  }

  /** A backup that lies where nothing can be written is still restored. */
  @Override
  void beforeDoor() {
    Failures.logging("marking a backup", () -> shelf.setPending(backup.backup().id(), true));
  }

  @Override
  void compareAfter(Snapshot seen, Receipt receipt, Snapshot.Builder compared) {
    forEachCopy(
        seen,
        compared,
        (copy, original) -> {
          Observation.Builder judged = copy.toBuilder(copy.role());
          if (copy.lacks().isEmpty()) {
            Likeness likeness = likeness(copy);
            if (!likeness.suffices(copy)) {
              judged.lacks("the backup's entries");
            } else if (!backAlready.contains(copy.ref())) {
              noteDifferences(copy, original, likeness, compared);
            }
          }
          compared.add(judged.build());
        });
  }

  /** Gives each conversation its role by the backup, whatever the adapter has said. */
  private void forEachCopy(
      Snapshot seen, Snapshot.Builder compared, BiConsumer<Observation, SessionRow> compare) {
    Map<SessionRef, SessionRow> originals = new HashMap<>();
    backup.rows().forEach(row -> originals.put(row.ref(), row));
    for (Observation each : seen.observations()) {
      SessionRow original = originals.get(each.original());
      if (original == null || each.role() == Observation.Role.BYSTANDER) {
        compared.add(each.toBuilder(Observation.Role.BYSTANDER).build());
      } else {
        boolean isTarget = original.ref().equals(backup.backup().row().ref());
        compare.accept(
            each.toBuilder(isTarget ? Observation.Role.TARGET : Observation.Role.TAKEN_ALONG)
                .build(),
            original);
      }
    }
  }

  private Likeness likeness(Observation copy) {
    return reader
        .find(copy.ref())
        .map(row -> Likeness.of(() -> backup.entries(copy.original()), () -> entries(copy, row)))
        .orElse(Likeness.UNFINISHED);
  }

  /** In what is half restored, a note may stand for a part that is not back yet. */
  private Stream<SessionEntry> entries(Observation copy, SessionRow row) {
    return reader
        .entries(row)
        .filter(
            entry ->
                copy.lacks().isEmpty() || Omissions.notice(entry, Notice.UNREADABLE).isEmpty());
  }

  private static void noteDifferences(
      Observation copy, SessionRow was, Likeness likeness, Snapshot.Builder compared) {
    SessionRow now = copy.row();
    List<String> lost = new ArrayList<>();
    if (was.title().isPresent() && !now.title().equals(was.title())) {
      lost.add("its title");
    }
    if (was.cwd().isPresent() && !now.cwd().equals(was.cwd())) {
      lost.add("its folder");
    }
    if (now.archived() != was.archived()) {
      lost.add("its archived state");
    }
    if (was.pinned().orElse(false) && !now.pinned().orElse(false)) {
      lost.add("its pin");
    }
    if (was.parent().isPresent() && now.parent().isEmpty()) {
      lost.add("its parent");
    }
    if (likeness != Likeness.SAME) {
      lost.add("some of its entries");
    }
    if (!lost.isEmpty()) {
      compared.notice(
          Notice.NOT_RESTORED,
          now.ref().id() + " is back without " + String.join(", ", lost) + ".");
    }
    if (!now.ref().equals(was.ref())) {
      compared.notice(Notice.NEW_ID, was.ref().id() + " is back as " + now.ref().id() + ".");
    }
  }
}
