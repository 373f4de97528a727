package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.folders.FolderAttempt;
import dev.sessioncontrol.support.internal.folders.FolderStore;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;

/** Observes a session's folder in the home that a door will change. */
final class GrokAttempt extends FolderAttempt<GrokHome, SummaryFile> {
  GrokAttempt(Change<GrokHome> change, FolderStore<SummaryFile> store, Door door) {
    super(change, store, door);
  }

  @Override
  protected void describe(
      SummaryFile found, Observation.Builder seen, Snapshot.Builder snapshot, Deadline deadline) {
    GrokStore.checkIsShown(found, verb);
    if (verb == SessionVerb.DELETE) {
      snapshot.warning(
          "If Grok is signed in, it deletes the copy in xAI's cloud too. That is not read back.");
      KeptCopies.name(home, found, snapshot, deadline);
    }
    seen.activity(activity(home, change.id()));
  }

  @Override
  protected SessionRow rowOf(SummaryFile summary, boolean isBefore, Deadline deadline) {
    return (isBefore
            ? PinnedIds.before(verb, () -> DashboardPins.read(home, deadline))
            : DashboardPins.orUnknown(home, deadline))
        .mark(summary.row());
  }

  /**
   * Looks in Grok's register of the sessions that are open in a terminal, where a crash leaves its
   * entry behind. Never answers idle, since not every client of Grok's registers, and an entry does
   * not name its machine.
   */
  static Activity activity(GrokHome home, String id) {
    Path register = home.folder().resolve("active_sessions.json");
    for (JsonNode entry : Json.parse(StoreFiles.readSettings(register))) {
      if (entry.path("session_id").asText().equals(id)
          && RunningProcess.stillRuns(
              entry.path("pid").asLong(), Json.time(entry.path("opened_at")))) {
        return Activity.BUSY;
      }
    }
    return Activity.UNKNOWN;
  }
}
