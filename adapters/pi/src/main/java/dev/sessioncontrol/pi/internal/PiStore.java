package dev.sessioncontrol.pi.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PlaceListing;
import dev.sessioncontrol.support.internal.store.ProjectFolders;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads pi's session files, and remembers each until it changes. Thread-safe. */
final class PiStore {
  private final FileMemo<SessionFile> files = new FileMemo<>();
  private final FileMemo<SessionName> titles = new FileMemo<>();
  private final PlaceListing listing = new PlaceListing();

  /** Only the sessions of the page have their titles read. */
  void list(PiHome home, PageRequest request) {
    Function<Path, Optional<SessionFile>> read = path -> remembered(path, request.deadline());
    listing.fill(
        request,
        home.store(),
        PlaceListing.Places.in(home.store(), !home.flat(), request.deadline()),
        path -> isSessionFile(path) ? read.apply(path).map(SessionFile::key) : Optional.empty(),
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
          // pi names a file after the id, but it is the header that counts.
          List<SessionFile> found =
              withId(home, id, path -> StoreFiles.name(path).contains(id), doubt, deadline);
          return found.isEmpty() ? withId(home, id, path -> true, doubt, deadline) : found;
        });
  }

  SessionRow row(SessionFile file, Deadline deadline) {
    return file.row(
        titles.get(file.path(), file.attributes(), path -> SessionName.read(path, deadline)));
  }

  /** A file that is unreadable is passed over, unless it is named for the id. */
  private List<SessionFile> withId(
      PiHome home,
      String id,
      Predicate<Path> isLikely,
      Consumer<SessionControlException> doubt,
      Deadline deadline) {
    List<SessionFile> found = new ArrayList<>();
    List<SessionControlException> ofItsOwn = new ArrayList<>();
    Consumer<Path> look =
        path -> {
          if (isSessionFile(path) && isLikely.test(path)) {
            StoreErrors.orReport(
                () ->
                    remembered(path, deadline)
                        .filter(file -> file.id().equals(id))
                        .ifPresent(found::add),
                unreadable -> {
                  if (StoreFiles.name(path).endsWith("_" + id + ".jsonl")) {
                    ofItsOwn.add(unreadable);
                  }
                });
          }
        };
    for (Path folder :
        home.flat()
            ? List.of(home.store())
            : ProjectFolders.under(home.store(), deadline).folders()) {
      StoreErrors.orReport(() -> StoreFiles.forEachEntry(folder, look), doubt);
    }
    if (!ofItsOwn.isEmpty()) {
      throw ofItsOwn.get(0);
    }
    found.sort(Comparator.comparing(SessionFile::key).thenComparing(SessionFile::path));
    return found;
  }

  private Optional<SessionFile> remembered(Path path, Deadline deadline) {
    deadline.check("reading pi's sessions");
    return StoreFiles.stat(path)
        .map(stat -> files.get(path, stat, same -> SessionFile.read(path, stat, deadline)));
  }

  private static boolean isSessionFile(Path path) {
    return StoreFiles.name(path).endsWith(".jsonl");
  }
}
