package dev.sessioncontrol.support.internal.backup;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.Home;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The skeleton of a restore that puts files back. A harness that must also be asked to take them up
 * overrides {@link #takeUp}.
 *
 * @param <H> what the adapter needs to know of a home
 */
public abstract class FileRestore<H extends Home> extends AbstractAttempt<H> {
  protected final BackupContents backup;
  protected final PutBack files;
  private @Nullable Snapshot first;

  protected FileRestore(Change<H> change, BackupContents backup, PutBack files) {
    super(change);
    this.backup = backup;
    this.files = files;
  }

  /**
   * Looks for one of the backup's conversations by its id, wherever in the store it is, and with no
   * cache.
   */
  protected abstract Optional<Observation.Builder> look(SessionRow kept, Deadline deadline);

  /**
   * Adds what the plan and the outcome should say, such as when the harness would remove it again.
   */
  protected void addNotices(Snapshot.Builder snapshot, Deadline deadline) {}

  /** Returns the time for a file. By default it gets the one that it had. */
  protected Instant timeFor(Instant had) {
    return had;
  }

  /** Has the harness take up the files, all of which are back. */
  protected Receipt takeUp(Snapshot before, Deadline deadline) {
    return Receipt.ok();
  }

  /** Returns the words for what {@link #takeUp} does, to follow those for the files. */
  protected String thenRuns() {
    return "";
  }

  @Override
  protected final void observe(Snapshot.Builder snapshot, Deadline deadline) {
    lookAtEach(snapshot, files::checkNothingInTheWay, deadline);
    addNotices(snapshot, deadline);
  }

  @Override
  protected final Door door() {
    return Door.of(
        files.ran() + thenRuns(),
        (halfway, deadline) -> {
          Snapshot before = requireNonNull(first);
          Receipt written = files.write(before, this::timeFor, deadline);
          return written.status() == Receipt.Status.OK
              ? Door.ofLaterStep(takeUp(before, deadline))
              : written;
        });
  }

  @Override
  public final Receipt act(Snapshot before, Deadline deadline) {
    first = before;
    return super.act(before, deadline);
  }

  @Override
  protected final void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    lookAtEach(snapshot, absent -> {}, deadline);
  }

  private void lookAtEach(
      Snapshot.Builder snapshot, Consumer<SessionRef> ifAbsent, Deadline deadline) {
    for (SessionRow kept : backup.rows()) {
      look(kept, deadline)
          .ifPresentOrElse(
              seen -> files.addWithMissing(kept.ref(), seen, snapshot),
              () -> ifAbsent.accept(kept.ref()));
    }
  }
}
