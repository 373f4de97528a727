package dev.sessioncontrol.cline.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Observes a session's row and folder around a delete or a rename. */
final class ClineAttempt extends AbstractAttempt<ClineHome> {

  /** The hub's index for searching, its logs of events and of runs, and the teams' mail. */
  private static final Pattern SHARED_DATABASE =
      Pattern.compile("(session-search|teams|hub-(events|runs).*)\\.db(-wal)?");

  private @Nullable Session target;

  ClineAttempt(Change<ClineHome> change, Door door) {
    super(change, door);
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    Session found = ClineStore.find(home, change.id(), deadline).orElse(null);
    if (found == null) {
      checkNothingIsLeft();
      return;
    }
    target = found;
    List<JsonNode> subagents = ClineStore.subagentsOf(home, found.id(), deadline);
    if (verb == SessionVerb.DELETE) {
      checkRemovesOnlyItsOwn(found, subagents);
      describeDelete(found, subagents, snapshot);
    } else if (!found.hasRow() && !found.givenTitle().equals(change.title())) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "Cline renames only a session that is in its database, as a restored one is not yet."
              + " Resume it and send a prompt, then rename it.");
    }
    snapshot.add(found.observe(!subagents.isEmpty()).activity(Use.of(found)).build());
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    boolean hasSubagents = !ClineStore.subagentsOf(home, change.id(), deadline).isEmpty();
    Session now = ClineStore.find(home, change.id(), deadline).orElse(null);
    // Cline reports success though it could not remove a file.
    if (now == null && target != null && (hasSubagents || StoreFiles.exists(target.folder()))) {
      now = new Session(home, target.id(), MissingNode.getInstance(), target.manifest());
    }
    if (now != null) {
      snapshot.add(now.observe(hasSubagents).build());
    }
  }

  private void checkNothingIsLeft() {
    Path folder = home.store().resolve(change.id());
    if (verb == SessionVerb.DELETE && !StoreFiles.entries(folder).isEmpty()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "This folder has no row and no manifest, as when a delete is cut short, so Cline cannot"
              + " find it. Remove what is left of it yourself: "
              + folder
              + ".");
    }
  }

  /**
   * Cline removes whatever the stored paths lead to, and the whole folder around the messages. In a
   * copy of a home they lead into the original.
   */
  private void checkRemovesOnlyItsOwn(Session session, List<JsonNode> subagents) {
    List<Path> stray = session.strayFiles().stream().map(Folders::real).toList();
    Stream<Path> files =
        removedByName(session, subagents)
            .filter(file -> !session.isInFolder(file) && !stray.contains(Folders.real(file)));
    Stream<Path> folder =
        Session.storedPath(session.indexed().path("messages_path")).stream()
            .filter(file -> !session.isInFolder(file))
            .map(file -> file.resolveSibling(""));
    Optional<Path> foreign = Stream.concat(folder, files).filter(StoreFiles::exists).findFirst();
    if (foreign.isPresent()) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "Cline would also remove %s, which is outside this session's folder, as when a home was copied. Delete it in the home that has that path, or move that away first."
              .formatted(foreign.get()));
    }
  }

  /** Returns the files that Cline removes one by one, before the folder. Each needs a row. */
  private Stream<Path> removedByName(Session session, List<JsonNode> subagents) {
    List<JsonNode> paths = new ArrayList<>();
    subagents.forEach(row -> paths.add(row.path("messages_path")));
    if (session.hasRow()) {
      paths.add(session.get("messages_path"));
      paths.add(session.manifest().path("compaction_path"));
    }
    return Stream.concat(
        paths.stream().flatMap(path -> Session.storedPath(path).stream()),
        session.hasRow() ? Stream.of(home.file(session.id(), Session.MANIFEST)) : Stream.empty());
  }

  private void describeDelete(
      Session session, List<JsonNode> subagents, Snapshot.Builder snapshot) {
    if (!subagents.isEmpty()) {
      snapshot.warning("The sessions of its subagents go with it: " + subagents.size() + ".");
    }
    if (session.hasRow() && session.get("metadata").has("checkpoint")) {
      snapshot.warning("Cline also removes its checkpoints from the project's Git repository.");
    }
    Leftovers leftovers = new Leftovers(ClineHarness.NAME, snapshot, change.batch());
    for (Path file : StoreFiles.entries(home.databases())) {
      if (SHARED_DATABASE.matcher(StoreFiles.name(file)).matches()) {
        leftovers.ifMentions(file, session.id(), "parts of what was said");
      }
    }
    leftovers.ifFilled(home.typedPrompts(), "the latest prompts that were typed in any session");
    leftovers.ifMentions(home.hookLog(), session.id(), "the events of its hooks");
    // Outside the folder, and behind a link, Cline removes only what a row names.
    List<Path> removed = removedByName(session, subagents).map(Folders::real).toList();
    List<Path> linked =
        Files.isSymbolicLink(session.folder()) ? StoreFiles.entries(session.folder()) : List.of();
    Stream.concat(session.strayFiles().stream(), linked.stream())
        .map(Folders::real)
        .filter(file -> !removed.contains(file))
        .forEach(file -> leftovers.ifFilled(file, "a part of this session"));
  }
}
