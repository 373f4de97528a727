package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.backup.FileRestore;
import dev.sessioncontrol.support.internal.backup.PutBack;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.time.Instant;
import java.util.Optional;

/**
 * Puts a session's folder back, where Grok finds it by itself. Its own import takes only the log
 * and a few files: the points to rewind to and the summaries of compactions would be lost.
 */
final class GrokRestore extends FileRestore<GrokHome> {
  GrokRestore(Change<GrokHome> change, BackupContents backup) {
    super(change, backup, new PutBack(change.home().store(), backup, SessionParts::isOwn));
  }

  @Override
  protected Optional<Observation.Builder> look(SessionRow kept, Deadline deadline) {
    Optional<SummaryFile> found =
        GrokStore.summariesOf(home, kept.ref().id(), deadline).stream().findFirst();
    found.ifPresent(summary -> files.checkHasNotMoved(kept.ref(), summary.folder()));
    return found.map(summary -> GrokAttempt.observe(summary, pins(deadline)));
  }

  /** Grok's sweep goes by the files' times, and would take an old session again at once. */
  @Override
  protected Instant timeFor(Instant had) {
    return Instant.now();
  }

  @Override
  protected void addNotices(Snapshot.Builder snapshot, Deadline deadline) {
    SessionRow kept = backup.rows().get(0);
    if (!GrokStore.summariesOf(home, kept.ref().id(), deadline).isEmpty()) {
      return;
    }
    if (kept.pinned().orElse(false)
        && pins(deadline).mark(kept).pinned().equals(Optional.of(false))) {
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

  /** What is left where it was would pass for half a restore, and finishing that makes it two. */
  private PinnedIds pins(Deadline deadline) {
    return PinnedIds.orUnknown(() -> DashboardPins.read(home, deadline));
  }
}
