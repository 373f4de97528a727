package dev.sessioncontrol.pi.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.ProjectFolders;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads pi's session files, and remembers each until it changes. Thread-safe. */
final class PiStore {
  private final FileMemo<SessionFile> files = new FileMemo<>();
  private final FileMemo<SessionName> titles = new FileMemo<>();
  private final KeySnapshot<Path> keys = new KeySnapshot<>();

  /** Only the sessions of the page have their titles read. */
  void list(PiHome home, PageRequest request) {
    Function<Path, Optional<SessionFile>> read = path -> remembered(path, request.deadline());
    keys.fill(
        request,
        home.store(),
        () ->
            KeySnapshot.scan(
                request,
                paths(home, root -> ProjectFolders.entries(root, request)),
                path -> read.apply(path).map(SessionFile::key)),
        path ->
            read.apply(path)
                .ifPresent(
                    file ->
                        request.page().offer(row(file, request.deadline()), new PiContent(file))));
  }

  /** Returns the file that is listed for an id. */
  Optional<SessionFile> fileOf(PiHome home, String id, Deadline deadline) {
    return filesOf(home, id, deadline).stream().findFirst();
  }

  /** Does the same for a file that pi is to open, and refuses one that would come to harm. */
  Optional<SessionFile> fileToOpen(PiHome home, String id, Deadline deadline) {
    List<SessionFile> found = filesOf(home, id, deadline);
    if (found.size() > 1) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "Both %s and %s have the id %s. Move one of them away, or make the change in pi."
              .formatted(found.get(0).path(), found.get(1).path(), id));
    }
    // pi 0.73 would append to the unfinished line, and so lose both it and what is appended.
    if (!found.isEmpty() && !found.get(0).complete()) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "The last line of "
              + found.get(0).path()
              + " is unfinished. Try again if pi is writing it; else end it with a line feed.");
    }
    return found.stream().findFirst();
  }

  /** Returns the files that have an id, the one that is listed first. */
  private List<SessionFile> filesOf(PiHome home, String id, Deadline deadline) {
    return StoreErrors.search(
        doubt -> {
          List<Path> paths =
              paths(home, root -> ProjectFolders.under(root, deadline).entries(doubt));
          // pi names a file after the id, but it is the header that counts.
          List<Path> likely =
              paths.stream().filter(path -> StoreFiles.name(path).contains(id)).toList();
          List<SessionFile> found = withId(id, likely, deadline);
          return found.isEmpty() ? withId(id, paths, deadline) : found;
        });
  }

  SessionRow row(SessionFile file, Deadline deadline) {
    return file.row(
        titles.get(file.path(), file.attributes(), path -> SessionName.read(path, deadline)));
  }

  /** A file that is unreadable is passed over, unless it is named for the id. */
  private List<SessionFile> withId(String id, List<Path> paths, Deadline deadline) {
    List<SessionFile> found = new ArrayList<>();
    for (Path path : paths) {
      StoreErrors.orReport(
          () ->
              remembered(path, deadline).filter(file -> file.id().equals(id)).ifPresent(found::add),
          unreadable -> {
            if (StoreFiles.name(path).endsWith("_" + id + ".jsonl")) {
              throw unreadable;
            }
          });
    }
    found.sort(Comparator.comparing(SessionFile::key).thenComparing(SessionFile::path));
    return found;
  }

  private Optional<SessionFile> remembered(Path path, Deadline deadline) {
    deadline.check("reading pi's sessions");
    return StoreFiles.stat(path)
        .map(stat -> files.get(path, stat, same -> SessionFile.read(path, stat, deadline)));
  }

  private static List<Path> paths(PiHome home, Function<Path, List<Path>> inProjects) {
    List<Path> entries =
        home.flat() ? StoreFiles.entries(home.store()) : inProjects.apply(home.store());
    return entries.stream().filter(path -> StoreFiles.name(path).endsWith(".jsonl")).toList();
  }
}
