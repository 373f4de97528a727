package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.ProjectFolders;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the summaries under {@code sessions/<project>/<id>}. Thread-safe. */
final class GrokStore {
  private final FileMemo<Optional<SummaryFile>> summaries = new FileMemo<>();
  private final KeySnapshot<Path> keys = new KeySnapshot<>();

  void list(GrokHome home, PageRequest request) {
    Deadline deadline = request.deadline();
    PinnedIds pins = PinnedIds.orUnknown(() -> DashboardPins.read(home, deadline), request::report);
    keys.fill(
        request,
        home.store(),
        () ->
            KeySnapshot.scan(
                request,
                ProjectFolders.entries(home.store(), request),
                folder -> remembered(folder, deadline).map(SummaryFile::key)),
        folder ->
            remembered(folder, deadline)
                .filter(SummaryFile::isListed)
                .ifPresent(
                    summary ->
                        request
                            .page()
                            .offer(pins.mark(summary.row()), new SessionContent(home, summary))));
  }

  /** Returns the session that a listing shows for an id, even if another project is unreadable. */
  static Optional<SummaryFile> find(GrokHome home, String id, Deadline deadline) {
    List<Path> places = placesOf(home, id, deadline).toList();
    return StoreErrors.search(doubt -> StoreErrors.readEach(places, SummaryFile::read, doubt))
        .stream()
        .min(SummaryFile.NEWEST_FIRST);
  }

  /** Returns every session that has an id, or throws if there might be another. */
  static List<SummaryFile> summariesOf(GrokHome home, String id, Deadline deadline) {
    return placesOf(home, id, deadline)
        .flatMap(place -> SummaryFile.read(place).stream())
        .sorted(SummaryFile.NEWEST_FIRST)
        .toList();
  }

  /** Returns the session that a door of Grok's would act on, and refuses if that is not sure. */
  static Optional<SummaryFile> toChange(
      GrokHome home, String id, SessionVerb verb, Deadline deadline) {
    List<SummaryFile> found = summariesOf(home, id, deadline);
    if (found.size() > 1) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "Both %s and %s have this id, and Grok might pick either. Move one of them away."
              .formatted(found.get(0).folder(), found.get(1).folder()));
    }
    if (!found.isEmpty() && found.get(0).hidden()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "Grok cannot "
              + verb.wireName()
              + " a session that it hides, such as a subagent's. Its files are in "
              + found.get(0).folder()
              + ".");
    }
    return found.stream().findFirst();
  }

  /** A subagent's session lies beside the others. Only a folder in its parent's links the two. */
  static List<String> subagentsOf(Path session) {
    return StoreFiles.folderNames(session.resolve("subagents"))
        .filter(Refs::isUuid)
        .sorted()
        .toList();
  }

  /** Returns the folders that are named for an id, with a summary or without. */
  static List<Path> foldersOf(GrokHome home, String id, Deadline deadline) {
    return placesOf(home, id, deadline).filter(Files::isDirectory).toList();
  }

  private static Stream<Path> placesOf(GrokHome home, String id, Deadline deadline) {
    return ProjectFolders.under(home.store(), deadline).folders().stream()
        .map(project -> project.resolve(id));
  }

  private Optional<SummaryFile> remembered(Path folder, Deadline deadline) {
    if (!Refs.isUuid(StoreFiles.name(folder))) {
      return Optional.empty();
    }
    deadline.check("reading Grok's sessions");
    return summaries
        .get(folder.resolve(SummaryFile.FILE), same -> SummaryFile.read(folder))
        .flatMap(read -> read);
  }
}
