package dev.sessioncontrol.kimi.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.folders.FolderAttempt;
import dev.sessioncontrol.support.internal.folders.FolderStore;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.Leftovers;

/** Observes a session's folder around a door that archives, renames or deletes it. */
final class KimiAttempt extends FolderAttempt<KimiHome, StateFile> {
  KimiAttempt(Change<KimiHome> change, FolderStore<StateFile> store, Door door) {
    super(change, store, door);
  }

  @Override
  protected void describe(
      StateFile found, Observation.Builder seen, Snapshot.Builder snapshot, Deadline deadline) {
    if (verb == SessionVerb.RENAME && found.isInOlderPlace()) {
      throw Refs.blockedBy(
          found.row().ref(),
          Reason.BLOCKED,
          "This session's state is still in session-meta, and a rename would make Kimi Code start"
              + " it afresh. An archive or an unarchive moves it, so do that first.");
    }
    Activity activity = Use.of(home, found, deadline);
    seen.activity(activity);
    if (verb == SessionVerb.RENAME
        && activity == Activity.BUSY
        && change.mutation().whenBusy() != WhenBusy.PROCEED) {
      throw Refs.blockedBy(
          found.row().ref(),
          Reason.IN_USE,
          "Kimi Code is running a turn of this session, and would write the old title back at its"
              + " end. Rename it there, or close it first.");
    }
    if (verb == SessionVerb.DELETE) {
      snapshot.warning(
          "A Kimi Code that has this session open is not told. Its next turn makes the folder"
              + " again, without the history.");
      nameCopies(snapshot);
    } else {
      snapshot.warning("A Kimi Code that has this session open undoes this with its next turn.");
    }
  }

  private void nameCopies(Snapshot.Builder snapshot) {
    // The door itself fills this cache, if nothing has yet.
    snapshot.notice(
        Notice.COPY_REMAINS,
        "Kimi Code may keep its title and last prompt in %s and %s."
            .formatted(
                home.folder().resolve("cache/query-store"), home.store().resolve(".index-cache")));
    Leftovers leftovers = new Leftovers(KimiHarness.NAME, snapshot, change.batch());
    leftovers.ifFilled(home.folder().resolve("search-index"), "the text of sessions");
    leftovers.ifFilled(home.folder().resolve("user-history"), "what was typed at its prompt");
    leftovers.ifFilled(
        home.folder().resolve("server/events/" + change.id() + ".jsonl"),
        "the events of its turns");
  }
}
