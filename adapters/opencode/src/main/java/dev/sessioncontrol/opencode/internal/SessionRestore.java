package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Imports those sessions of a backup that the store lacks, each after its parent. */
final class SessionRestore extends StoreAttempt {
  private final BackupContents backup;
  private final List<KeptSession> sessions;
  private final Importer importer;

  SessionRestore(
      Change<SessionStore> change,
      BackupContents backup,
      Generation generation,
      Importer importer,
      Supplier<PinnedIds> pins) {
    super(change, generation, null, pins);
    this.backup = backup;
    this.sessions = KeptSession.allOf(backup, generation);
    this.importer = importer;
  }

  @Override
  void observeSessions(Snapshot.Builder snapshot, Deadline deadline) {
    for (KeptSession kept : sessions) {
      Optional<Observation> seen = look(kept, deadline);
      seen.ifPresent(snapshot::add);
      if (isWanting(seen)) {
        importer.check(kept, snapshot, deadline);
        checkEndsImportably(kept);
      }
    }
    KeptSession first = sessions.get(0);
    first
        .row()
        .parent()
        .filter(parent -> home.find(parent.id(), deadline).isEmpty())
        .ifPresent(
            parent ->
                snapshot.notice(
                    Notice.NOT_RESTORED,
                    "The parent of %s is gone, and is not in this backup.".formatted(first.id())));
  }

  @Override
  protected Door door() {
    return Door.of(importer.ran(), (halfway, deadline) -> importAll(deadline));
  }

  /** Each is looked for again, since version 1 would move one that has appeared meanwhile. */
  private Receipt importAll(Deadline deadline) {
    boolean hasBegun = false;
    for (KeptSession kept : sessions) {
      Receipt step;
      try {
        if (!isWanting(look(kept, deadline))) {
          continue;
        }
        step = importer.restore(kept, deadline);
      } catch (SessionControlException e) {
        step = Receipt.notSent(e);
      }
      if (step.status() != Receipt.Status.OK) {
        return hasBegun ? Door.ofLaterStep(step) : step;
      }
      hasBegun = true;
    }
    return Receipt.ok();
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    sessions.forEach(kept -> look(kept, deadline).ifPresent(snapshot::add));
  }

  private Optional<Observation> look(KeptSession kept, Deadline deadline) {
    Role role = kept.id().equals(change.id()) ? Role.TARGET : Role.TAKEN_ALONG;
    return home.find(kept.id(), deadline)
        .map(
            stored -> {
              SessionRow row = PinnedIds.orUnknown(pins).mark(stored.row());
              Observation.Builder seen = observe(role, stored, row);
              if (importer.isUnfinished(kept, stored, deadline)) {
                seen.lacks("its later messages");
              }
              return seen.abridged(kept.hasApiTurns()).build();
            });
  }

  private static boolean isWanting(Optional<Observation> seen) {
    return seen.map(there -> !there.lacks().isEmpty()).orElse(true);
  }

  /** A copy that stops short of the last message could not be told from one that was cut off. */
  private void checkEndsImportably(KeptSession kept) {
    if (!kept.hasApiTurns()) {
      return;
    }
    AtomicLong newestClassic = new AtomicLong();
    kept.skim(
        Set.of("info", "time", "created"),
        message -> newestClassic.set(message.at("/info/time/created").asLong()));
    try (Stream<SessionEntry> entries = backup.entries(kept.row().ref())) {
      if (entries
          .filter(entry -> entry.kind().isMessage())
          .flatMap(entry -> entry.time().stream())
          .anyMatch(time -> time.toEpochMilli() > newestClassic.get())) {
        throw SessionControlException.of(
            Reason.NO_DOOR,
            "The last turn of %s was made behind /api, and %s imports no such turn. Export the backup to read it."
                .formatted(kept.id(), generation));
      }
    }
  }
}
