package dev.sessioncontrol.grok.internal;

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
                .filter(summary -> !summary.hidden() || summary.row().parent().isPresent())
                .ifPresent(summary -> request.page().offer(pins.mark(summary.row()))));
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
