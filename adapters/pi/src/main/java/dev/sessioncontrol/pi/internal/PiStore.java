package dev.sessioncontrol.pi.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.ProjectFolders;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads pi's session files, and remembers each until it changes. Thread-safe. */
final class PiStore {
  private final FileMemo<SessionFile> files = new FileMemo<>();
  private final FileMemo<SessionName> titles = new FileMemo<>();
  private final KeySnapshot<Path> keys = new KeySnapshot<>();

  void list(PiHome home, @Nullable SortKey after, PageCollector page, Deadline deadline) {
    keys.fill(
        page,
        home.store(),
        after,
        () -> keys(home, page, deadline),
        path ->
            StoreErrors.orReport(
                () -> remembered(path, deadline).ifPresent(file -> page.offer(row(file, deadline))),
                StoreErrors.problemsOf(page)));
  }

  /** Returns the files that have an id, the one that is listed first. */
  List<SessionFile> filesOf(PiHome home, String id, Deadline deadline) {
    List<SessionControlException> doubts = new ArrayList<>();
    List<Path> paths = paths(home, projects(home, deadline), doubts::add);
    BiConsumer<Path, SessionControlException> onFailure =
        (path, e) -> {
          if (isNamedFor(id, path)) {
            throw e;
          }
        };
    // pi names a file after the id, but it is the header that counts.
    List<Path> likely = paths.stream().filter(path -> StoreFiles.name(path).contains(id)).toList();
    for (List<Path> candidates : List.of(likely, paths)) {
      List<SessionFile> found =
          read(candidates, onFailure, deadline).stream()
              .filter(file -> file.id().equals(id))
              .toList();
      if (!found.isEmpty()) {
        return found;
      }
    }
    if (!doubts.isEmpty()) {
      throw doubts.get(0);
    }
    return List.of();
  }

  SessionRow row(SessionFile file, Deadline deadline) {
    return file.row(
        titles.get(file.path(), file.attributes(), path -> SessionName.read(path, deadline)));
  }

  private List<KeySnapshot.Entry<Path>> keys(PiHome home, PageCollector page, Deadline deadline) {
    ProjectFolders projects = projects(home, deadline);
    projects.problems().forEach(page::problem);
    Consumer<SessionControlException> report = StoreErrors.problemsOf(page);
    Map<String, SessionFile> listed = new HashMap<>();
    for (SessionFile file :
        read(paths(home, projects, report), (path, e) -> report.accept(e), deadline)) {
      SessionFile newer = listed.putIfAbsent(file.id(), file);
      if (newer != null) {
        page.problem(file.path() + " is not listed: " + newer.path() + " has the same id.");
      }
    }
    return listed.values().stream()
        .map(file -> new KeySnapshot.Entry<>(file.key(), file.path()))
        .toList();
  }

  private Optional<SessionFile> remembered(Path path, Deadline deadline) {
    deadline.check("reading pi's sessions");
    return StoreFiles.stat(path)
        .map(stat -> files.get(path, stat, same -> SessionFile.read(path, stat, deadline)));
  }

  private static boolean isNamedFor(String id, Path path) {
    return StoreFiles.name(path).endsWith("_" + id + ".jsonl");
  }

  private static ProjectFolders projects(PiHome home, Deadline deadline) {
    return home.flat()
        ? new ProjectFolders(List.of(home.store()), List.of())
        : ProjectFolders.under(home.store(), deadline);
  }

  private static List<Path> paths(
      PiHome home, ProjectFolders projects, Consumer<SessionControlException> onFailure) {
    List<Path> paths = new ArrayList<>();
    for (Path folder : projects.folders()) {
      Runnable read = () -> paths.addAll(StoreFiles.entries(folder));
      if (home.flat()) {
        read.run();
      } else {
        StoreErrors.orReport(read, onFailure);
      }
    }
    paths.removeIf(path -> !StoreFiles.name(path).endsWith(".jsonl"));
    return paths;
  }

  /** Returns the sessions newest first, so that only those of one page need their titles read. */
  private List<SessionFile> read(
      List<Path> paths, BiConsumer<Path, SessionControlException> onFailure, Deadline deadline) {
    List<SessionFile> read = new ArrayList<>();
    for (Path path : paths) {
      StoreErrors.orReport(
          () -> remembered(path, deadline).ifPresent(read::add), e -> onFailure.accept(path, e));
    }
    read.sort(Comparator.comparing(SessionFile::key).thenComparing(SessionFile::path));
    return read;
  }
}
