package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.internal.verbs.Goal;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import java.util.Optional;

/** A restore, with its backup open and verified. */
final class RestoreJob extends Job {
  private final BackupShelf shelf;
  private final BackupShelf.Opened backup;
  private final StoreReader reader;
  private final Allowance allowance;

  private RestoreJob(
      SessionMutation mutation,
      Harnesses.Opened opened,
      BackupShelf shelf,
      BackupShelf.Opened backup,
      Allowance allowance) {
    super(Goal.ofRestore(mutation, backup.rows()), opened);
    this.shelf = shelf;
    this.backup = backup;
    this.reader = StoreReader.of(opened, mutation, allowance.timeout());
    this.allowance = allowance;
  }

  static RestoreJob open(
      SessionMutation mutation, Harnesses.Opened opened, BackupShelf shelf, Allowance allowance) {
    SessionRef ref = mutation.ref().orElseThrow();
    String id =
        mutation
            .backupId()
            .or(() -> shelf.newest(ref))
            .orElseThrow(
                () ->
                    SessionControlException.of(
                        Reason.NOT_FOUND,
                        "There is no backup of "
                            + ref
                            + ". A child is in the backup of its parent."));
    BackupShelf.Opened backup = shelf.open(id);
    try {
      SessionRef held = backup.backup().row().ref();
      Checks.require(
          held.harness().equals(ref.harness())
              && MutationRules.exact(opened.harness(), held).equals(ref),
          "The backup " + id + " is of " + held + ", not of " + ref + ".");
      for (SessionRow row : backup.rows()) {
        Checks.require(
            row.ref().harness().equals(ref.harness())
                && row.ref().profile().equals(held.profile())
                && MutationRules.exact(opened.harness(), row.ref()).id().equals(row.ref().id()),
            "The backup "
                + id
                + " has been altered: it holds "
                + Text.quoted(row.ref().toString())
                + ".");
      }
      allowance.apart(
          () -> {
            backup.verify();
            return backup;
          });
      allowance.extendFor(
          backup.rows().stream()
              .flatMap(row -> backup.parts(row.ref()).stream())
              .mapToLong(BackupContents.Part::size)
              .sum());
      return new RestoreJob(mutation, opened, shelf, backup, allowance);
    } catch (RuntimeException e) {
      backup.close();
      throw e;
    }
  }

  @Override
  Optional<Attempt> prepare(SessionDoor door, Batch batch, Deadline deadline) {
    return opened
        .harness()
        .prepareRestore(backup, door, goal.mutation(), batch, deadline)
        .map(own -> new RestoreAttempt(own, shelf, backup, reader, allowance));
  }

  /** A delete or a restore that was cut short is over once its conversation is whole again. */
  @Override
  SessionMutationOutcome finish(SessionMutationOutcome outcome) {
    Failures.logging("settling a backup", () -> shelf.setPending(backup.backup().id(), false));
    return outcome.toBuilder().backup(backup.backup()).build();
  }

  @Override
  public void close() {
    reader.close();
    backup.close();
  }
}
