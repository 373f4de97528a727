package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.ProjectFolders;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the summaries under {@code sessions/<project>/<id>}. Thread-safe. */
final class GrokStore {
  private final FileMemo<Optional<SummaryFile>> summaries = new FileMemo<>();
  private final KeySnapshot<Path> keys = new KeySnapshot<>();

  void list(GrokHome home, @Nullable SortKey after, PageCollector page, Deadline deadline) {
    PinnedIds pins =
        PinnedIds.orUnknown(() -> DashboardPins.read(home, deadline), StoreErrors.problemsOf(page));
    keys.fill(
        page,
        home.store(),
        after,
        () -> keys(home, page, deadline),
        folder -> read(folder, page, summary -> page.offer(pins.mark(summary.row())), deadline));
  }

  private List<KeySnapshot.Entry<Path>> keys(GrokHome home, PageCollector page, Deadline deadline) {
    ProjectFolders projects = ProjectFolders.under(home.store(), deadline);
    projects.problems().forEach(page::problem);
    List<SummaryFile> all = new ArrayList<>();
    for (Path project : projects.folders()) {
      StoreErrors.orReport(
          () -> collect(project, page, all::add, deadline), StoreErrors.problemsOf(page));
    }
    all.sort(SummaryFile.NEWEST_FIRST);
    List<KeySnapshot.Entry<Path>> listed = new ArrayList<>();
    Map<SessionRef, SummaryFile> seen = new HashMap<>();
    for (SummaryFile summary : all) {
      SummaryFile newer = seen.putIfAbsent(summary.row().ref(), summary);
      if (newer != null) {
        page.problem(summary.folder() + " is not listed: " + newer.folder() + " has the same id.");
      } else if (!summary.hidden() || summary.row().parent().isPresent()) {
        listed.add(new KeySnapshot.Entry<>(SortKey.of(summary.row()), summary.folder()));
      }
    }
    return listed;
  }

  /** Returns the session that a listing shows for an id, even if another project is unreadable. */
  static Optional<SummaryFile> find(GrokHome home, String id, Deadline deadline) {
    List<SessionControlException> doubts = new ArrayList<>();
    List<SummaryFile> found = search(home, id, doubts::add, deadline);
    if (found.isEmpty() && !doubts.isEmpty()) {
      throw doubts.get(0);
    }
    return found.stream().findFirst();
  }

  /** Returns every session that has an id, or throws if there might be another. */
  static List<SummaryFile> summariesOf(GrokHome home, String id, Deadline deadline) {
    return search(
        home,
        id,
        failure -> {
          throw failure;
        },
        deadline);
  }

  /** Returns the folders that are named for an id, with a summary or without. */
  static List<Path> foldersOf(GrokHome home, String id, Deadline deadline) {
    return ProjectFolders.under(home.store(), deadline).folders().stream()
        .map(project -> project.resolve(id))
        .filter(Files::isDirectory)
        .toList();
  }

  private static List<SummaryFile> search(
      GrokHome home, String id, Consumer<SessionControlException> onFailure, Deadline deadline) {
    List<SummaryFile> found = new ArrayList<>();
    for (Path project : ProjectFolders.under(home.store(), deadline).folders()) {
      StoreErrors.orReport(
          () -> SummaryFile.read(project.resolve(id)).ifPresent(found::add), onFailure);
    }
    found.sort(SummaryFile.NEWEST_FIRST);
    return found;
  }

  private void collect(
      Path project, PageCollector page, Consumer<SummaryFile> found, Deadline deadline) {
    for (Path folder : StoreFiles.entries(project)) {
      if (Refs.isUuid(StoreFiles.name(folder))) {
        read(folder, page, found, deadline);
      }
    }
  }

  private void read(
      Path folder, PageCollector page, Consumer<SummaryFile> found, Deadline deadline) {
    deadline.check("reading Grok's sessions");
    Path file = folder.resolve(SummaryFile.FILE);
    StoreErrors.orReport(
        () ->
            summaries
                .get(file, same -> SummaryFile.read(folder))
                .flatMap(read -> read)
                .ifPresent(found),
        StoreErrors.problemsOf(page));
  }
}
