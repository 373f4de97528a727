package dev.sessioncontrol.copilot.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Observes a session's folder around a delete or a rename, and those that a prefix would match. */
final class CopilotAttempt extends AbstractAttempt<CopilotHome> {
  CopilotAttempt(Change<CopilotHome> change, Door door) {
    super(change, door);
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    Path folder = home.store().resolve(change.id());
    Session target =
        (verb == SessionVerb.DELETE ? Session.readRemains(folder) : Session.read(folder))
            .orElse(null);
    if (target == null || !isCopilots(folder)) {
      return;
    }
    snapshot.add(target.observe().activity(Locks.activity(folder)).build());
    if (verb == SessionVerb.DELETE) {
      nameCopies(target, snapshot);
      StoreFiles.entries(home.store(), other -> isLongerId(StoreFiles.name(other)))
          .forEach(other -> addBystander(other, snapshot));
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    for (Observation was : before.observations()) {
      Path folder = home.folderOf(was.ref());
      if (was.role() == Observation.Role.BYSTANDER) {
        addBystander(folder, snapshot);
      } else {
        Session.readRemains(folder).ifPresent(now -> snapshot.add(now.observe().build()));
      }
    }
  }

  /** Tells a session, or what is left of one, from a folder that a user put into the store. */
  private boolean isCopilots(Path folder) {
    return Refs.isUuid(change.id())
        || Stream.of(Session.LOG, Workspace.FILE).map(folder::resolve).anyMatch(StoreFiles::exists);
  }

  private boolean isLongerId(String name) {
    String id = change.id();
    return name.length() > id.length() && name.regionMatches(true, 0, id, 0, id.length());
  }

  private static void addBystander(Path folder, Snapshot.Builder snapshot) {
    Session.glance(folder)
        .map(other -> other.observe().build().toBuilder(Observation.Role.BYSTANDER).build())
        .ifPresent(snapshot::add);
  }

  private void nameCopies(Session target, Snapshot.Builder snapshot) {
    Leftovers leftovers = new Leftovers(CopilotHarness.NAME, snapshot, change.batch());
    for (String file : List.of("session-store.db", "session-store.db-wal")) {
      leftovers.ifMentions(
          home.folder().resolve(file), change.id(), "the text that it indexed for searching");
    }
    leftovers.ifFilled(
        home.folder().resolve("command-history-state.json"), "the latest prompts of all sessions");
    leftovers.ifLinked(target.folder());
    if (target.isExported()) {
      snapshot.notice(Notice.COPY_REMAINS, "GitHub keeps the copy that was exported to it.");
    }
  }
}
