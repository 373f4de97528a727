package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.AdapterFaults;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Checks;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the backups of one control, and finds their folder when it is first needed. */
public final class Backups {
  private final Supplier<Iterator<BackupShelf.Provider>> providers;
  private final Supplier<Optional<Path>> folder;
  private @Nullable BackupShelf shelf;

  public Backups(
      Supplier<Iterator<BackupShelf.Provider>> providers, Supplier<Optional<Path>> folder) {
    this.providers = providers;
    this.folder = folder;
  }

  synchronized BackupShelf shelf() {
    if (shelf == null) {
      BackupShelf.Provider provider = firstThatLoads(providers.get());
      shelf =
          provider.at(
              folder
                  .get()
                  .orElseThrow(
                      () ->
                          Checks.badArgument(
                              "There is no folder for backups. Set HOME, or give the control"
                                  + " one.")));
    }
    return shelf;
  }

  /** Under OSGi, one that does not resolve may be another plugin's, with ours behind it. */
  private static BackupShelf.Provider firstThatLoads(Iterator<BackupShelf.Provider> providers) {
    Deque<Throwable> faults = new ArrayDeque<>();
    return Services.visit(providers, first -> false, faults::add)
        .orElseThrow(() -> noHistoryModule(faults.peekLast()));
  }

  private static SessionControlException noHistoryModule(@Nullable Throwable fault) {
    return Checks.failure(
        Reason.NO_ADAPTER,
        fault == null
            ? "Backups need session-control-history on the class path."
            : "Backups need session-control-history, which cannot be loaded. "
                + AdapterFaults.describe(fault),
        fault);
  }

  /** Returns a new backup; or, for what a change left when it was cut short, that change's. */
  SessionBackup backUp(StoreReader reader, SessionRef ref) {
    return Remains.backupOf(Family.of(reader, List.of(ref)).rows(), shelf(), reader)
        .orElseGet(() -> write(reader, List.of(ref)));
  }

  Optional<SessionBackup> backUpIfChanged(StoreReader reader, SessionRef ref) {
    Family family = Family.of(reader, List.of(ref));
    return isUpToDate(ref, family.stamp())
            || Remains.backupOf(family.rows(), shelf(), reader).isPresent()
        ? Optional.empty()
        : Optional.of(write(reader, List.of(ref)));
  }

  /** Copies the first conversation with its children, among which the others must be. */
  SessionBackup write(StoreReader reader, List<SessionRef> refs) {
    Family family = Family.of(reader, refs);
    return Failures.reading(
        () ->
            shelf()
                .write(
                    family.members(),
                    family.stamp(),
                    () -> {
                      if (!Family.of(reader, refs).stamp().equals(family.stamp())) {
                        throw changedMeanwhile();
                      }
                    }));
  }

  /**
   * Returns whether the newest backup is of the conversation as it is now. One that cannot be
   * opened is not.
   */
  private boolean isUpToDate(SessionRef ref, String stamp) {
    return shelf()
        .newest(ref)
        .filter(
            id ->
                Failures.orElse(
                    false,
                    "opening a backup",
                    () -> {
                      try (BackupShelf.Opened newest = shelf().open(id)) {
                        return newest.stamp().equals(stamp);
                      }
                    }))
        .isPresent();
  }

  Stream<SessionEntry> entries(SessionBackup backup) {
    BackupShelf.Opened opened = shelf().open(backup.id());
    try {
      opened.verify();
      return opened.entries(opened.backup().row().ref()).onClose(opened::close);
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  static SessionControlException changedMeanwhile() {
    return SessionControlException.of(
        Reason.STALE,
        "The conversation changed while it was being copied. Try again when it is idle.");
  }
}
