package dev.sessioncontrol.support.internal.folders;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Observes a conversation's folder around a door that archives, renames or deletes it.
 *
 * @param <H> what the adapter needs to know of a home
 * @param <S> what a summary says
 */
public abstract class FolderAttempt<H extends LocalHome, S extends Summary>
    extends AbstractAttempt<H> {
  private final FolderStore<S> store;
  private @Nullable S target;

  protected FolderAttempt(Change<H> change, FolderStore<S> store, Door door) {
    super(change, door);
    this.store = store;
  }

  /**
   * Adds what only the adapter knows of a target that was found: whether it is in use, and the
   * notices. It throws to refuse the change.
   */
  protected abstract void describe(
      S found, Observation.Builder seen, Snapshot.Builder snapshot, Deadline deadline);

  /** Returns the row, for a harness that keeps a part of it outside the summary. */
  protected SessionRow rowOf(S summary, boolean isBefore, Deadline deadline) {
    return summary.row();
  }

  @Override
  protected final void observe(Snapshot.Builder snapshot, Deadline deadline) {
    S found = store.toChange(home.store(), change.id(), deadline).orElse(null);
    if (found != null) {
      target = found;
      FolderLayout layout = store.layout();
      Observation.Builder seen =
          layout
              .observe(found, rowOf(found, true, deadline))
              .useMark(layout.useMark(found.folder()));
      describe(found, seen, snapshot, deadline);
      if (verb == SessionVerb.DELETE) {
        new Leftovers(layout.harness(), snapshot).ifLinked(found.folder());
      }
      snapshot.add(seen.build());
    } else if (verb == SessionVerb.DELETE) {
      store.layout().checkNothingIsLeft(home.store(), change.id(), deadline);
    }
  }

  @Override
  protected final void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    // A folder that has lost only its summary is half a delete. One that has moved is none.
    store.findAll(home.store(), change.id(), deadline).stream()
        .findFirst()
        .or(() -> Optional.ofNullable(target).filter(was -> StoreFiles.exists(was.folder())))
        .ifPresent(
            now -> snapshot.add(store.layout().observe(now, rowOf(now, false, deadline)).build()));
  }
}
