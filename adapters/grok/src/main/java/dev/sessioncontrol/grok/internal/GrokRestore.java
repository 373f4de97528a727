package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.folders.FolderRestore;
import dev.sessioncontrol.support.internal.folders.FolderStore;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.time.Instant;
import java.util.Optional;

/**
 * Puts a session's folder back, where Grok finds it by itself. Its own import takes only the log
 * and a few files: the points to rewind to and the summaries of compactions would be lost.
 */
final class GrokRestore extends FolderRestore<GrokHome, SummaryFile> {
  GrokRestore(Change<GrokHome> change, FolderStore<SummaryFile> store, BackupContents backup) {
    super(change, store, backup, SessionParts::isOwn);
  }

  @Override
  protected SessionRow rowOf(SummaryFile summary, Deadline deadline) {
    return DashboardPins.orUnknown(home, deadline).mark(summary.row());
  }

  /** Grok's sweep goes by the files' times, and would take an old session again at once. */
  @Override
  protected Instant timeFor(Instant had) {
    return Instant.now();
  }

  @Override
  protected void addNotices(Snapshot.Builder snapshot, Deadline deadline) {
    SessionRow kept = backup.rows().get(0);
    if (!store.findAll(home.store(), kept.ref().id(), deadline).isEmpty()) {
      return;
    }
    if (kept.pinned().orElse(false)
        && DashboardPins.orUnknown(home, deadline).mark(kept).pinned().equals(Optional.of(false))) {
      snapshot.notice(Notice.NOT_RESTORED, "Its pin in the dashboard does not come back.");
    }
    StoreErrors.orReport(
        () ->
            Retention.onRestoring(home)
                .ifPresent(when -> snapshot.notice(Notice.WILL_EXPIRE, when)),
        unread ->
            snapshot.notice(
                Notice.WILL_EXPIRE,
                "Grok may remove it again, by settings that could not be read. "
                    + unread.getMessage()));
  }
}
