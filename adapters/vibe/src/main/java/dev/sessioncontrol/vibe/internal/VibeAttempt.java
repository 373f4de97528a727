package dev.sessioncontrol.vibe.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Observes a session's folder around an archive, an unarchive, a rename or a delete. */
final class VibeAttempt extends AbstractAttempt<VibeHome> {
  private final List<StoredSession> seen = new ArrayList<>();

  VibeAttempt(Change<VibeHome> change, Door door) {
    super(change, door);
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    seen.clear();
    StoredSession target = VibeHarness.find(home, change.id()).orElse(null);
    if (target == null) {
      if (verb == SessionVerb.DELETE) {
        StoredSession.LAYOUT.checkNothingIsLeft(home.store(), change.id(), deadline);
      }
      return;
    }
    add(target, Observation.Role.TARGET, snapshot);
    if (verb == SessionVerb.DELETE) {
      target.checkIsNoChild("delete");
      target.children().forEach(child -> add(child, Observation.Role.TAKEN_ALONG, snapshot));
      nameKeptCopies(target, snapshot);
    }
    if (verb == SessionVerb.ARCHIVE && target.row().pinned().orElse(false)) {
      snapshot.warning("Vibe unpins what it archives, and an unarchive does not pin it again.");
    }
    String worktrees = Folders.real(home.folder().resolve("worktrees")) + File.separator;
    if ((verb == SessionVerb.ARCHIVE || verb == SessionVerb.DELETE)
        && target.row().cwd().orElse("").startsWith(worktrees)) {
      snapshot.warning(
          "It worked in a worktree of Vibe's. Once all its sessions are archived or deleted, Vibe"
              + " saves a snapshot of that in git and removes it.");
    }
  }

  /** What half a delete leaves cannot be read, so after one only the files are looked for. */
  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    for (StoredSession was : seen) {
      Optional<StoredSession> now =
          verb == SessionVerb.DELETE
              ? Optional.of(was).filter(left -> StoreFiles.exists(left.folder()))
              : StoredSession.read(was.folder());
      now.ifPresent(session -> snapshot.add(session.observe().build()));
    }
  }

  private void add(StoredSession session, Observation.Role role, Snapshot.Builder snapshot) {
    seen.add(session);
    Activity activity = home.activity(session.row().ref().id());
    snapshot.add(session.observe().activity(activity).build().toBuilder(role).build());
    if (activity == Activity.BUSY && verb == SessionVerb.DELETE) {
      snapshot.notice(Notice.HELD, "Another Vibe has it open. Close it there.");
    }
  }

  private void nameKeptCopies(StoredSession target, Snapshot.Builder snapshot) {
    Leftovers kept = new Leftovers(VibeHarness.NAME, snapshot, change.batch());
    kept.ifMentions(
        home.store().resolve(".session-index.json"),
        change.id(),
        "its title and the start of its first prompt, until it next lists sessions,");
    kept.ifFilled(home.folder().resolve("vibehistory"), "what was typed in its terminal");
    target.childFolders().stream()
        .filter(child -> !StoreFiles.exists(child.resolve(Generation.POINTER)))
        .forEach(child -> kept.ifFilled(child, "the rest of a subagent's half-deleted session"));
    Optional.ofNullable(
            Json.text(target.generation().runtime().at("/import_provenance/source/session_id")))
        .flatMap(origin -> OlderSessions.find(home, origin))
        .ifPresent(folder -> kept.ifFilled(folder, "the older session that it was copied from"));
  }
}
