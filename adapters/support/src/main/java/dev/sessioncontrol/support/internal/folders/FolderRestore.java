package dev.sessioncontrol.support.internal.folders;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.support.internal.backup.FileRestore;
import dev.sessioncontrol.support.internal.backup.PutBack;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * Puts a conversation's folder back, where its harness finds it by itself.
 *
 * @param <H> what the adapter needs to know of a home
 * @param <S> what a summary says
 */
public class FolderRestore<H extends LocalHome, S extends Summary> extends FileRestore<H> {
  protected final FolderStore<S> store;

  public FolderRestore(Change<H> change, FolderStore<S> store, BackupContents backup) {
    this(change, store, backup, store.layout()::isPartOf);
  }

  /** For a backup that also has files from outside the folder. */
  protected FolderRestore(
      Change<H> change,
      FolderStore<S> store,
      BackupContents backup,
      BiPredicate<SessionRow, String> isOwn) {
    super(change, backup, new PutBack(change.home().store(), backup, isOwn));
    this.store = store;
  }

  /** Returns the row, for a harness that keeps a part of it outside the summary. */
  protected SessionRow rowOf(S summary, Deadline deadline) {
    return summary.row();
  }

  @Override
  protected final Optional<Observation.Builder> look(SessionRow kept, Deadline deadline) {
    Optional<S> found = store.findAll(home.store(), kept.ref().id(), deadline).stream().findFirst();
    found.ifPresent(summary -> files.checkHasNotMoved(kept.ref(), summary.folder()));
    return found.map(summary -> store.layout().observe(summary, rowOf(summary, deadline)));
  }
}
