package dev.sessioncontrol.support.internal.folders;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PlaceListing;
import dev.sessioncontrol.support.internal.store.ProjectFolders;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How one harness lays out its folders.
 *
 * @param harness its name for a message
 * @param byProject whether there is a folder for each project between the store and the
 *     conversations
 * @param isId tells a conversation's folder by its name
 * @param summaryFile the file by which the harness takes a folder for a conversation
 * @param logs the files or folders in it that hold what was said, and grow with a turn
 */
public record FolderLayout(
    String harness,
    boolean byProject,
    Predicate<String> isId,
    String summaryFile,
    List<String> logs) {
  /** Returns each path that a conversation's folder could have. */
  List<Path> placesOf(Path store, String id, Deadline deadline) {
    List<Path> parents =
        byProject ? ProjectFolders.under(store, deadline).folders() : List.of(store);
    return parents.stream()
        .map(parent -> parent.resolve(id))
        .filter(FolderLayout::mayBeFolder)
        .toList();
  }

  /** Returns the folders that are named for an id, with a summary or without. */
  public List<Path> foldersOf(Path store, String id, Deadline deadline) {
    return placesOf(store, id, deadline).stream().filter(Files::isDirectory).toList();
  }

  /**
   * Reads the folders that a page wants, newest first.
   *
   * @param keyOf gives nothing for a folder that holds no conversation
   */
  public void list(
      PlaceListing listing,
      Path store,
      PageRequest request,
      Function<Path, Optional<SortKey>> keyOf,
      Consumer<Path> read) {
    listing.fill(
        request,
        store,
        PlaceListing.Places.in(store, byProject, request.deadline()),
        place -> isId.test(StoreFiles.name(place)) ? unlessFile(place, keyOf) : Optional.empty(),
        read);
  }

  /** Asks whether a place is a plain file only once reading it has failed, which saves a look. */
  private static Optional<SortKey> unlessFile(Path place, Function<Path, Optional<SortKey>> keyOf) {
    try {
      return keyOf.apply(place);
    } catch (SessionControlException e) {
      if (mayBeFolder(place)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Leaves out a plain file. What cannot be looked at stays, so that reading it fails. */
  private static boolean mayBeFolder(Path place) {
    return !Files.isRegularFile(place);
  }

  /** Starts an observation, with a trace for the folder and for each vital file that is there. */
  public Observation.Builder observe(Summary summary, SessionRow row) {
    Stream<String> files =
        Stream.concat(Stream.of(summaryFile), logs.stream())
            .filter(name -> StoreFiles.exists(summary.folder().resolve(name)));
    Trace.Place place = Trace.Place.of(row.archived());
    return AbstractAttempt.observation(Observation.Role.TARGET, row)
        .traces(
            Stream.concat(Stream.of("folder"), files)
                .map(part -> Trace.of(part, place, row.archived() ? "archived" : "in place"))
                .toList())
        .storedTitle(summary.givenTitle());
  }

  /**
   * Returns the size of the logs, which grow with every part of a turn. A summary is saved only now
   * and then.
   */
  String useMark(Path folder) {
    return Long.toString(
        logs.stream()
            .flatMap(
                name -> StoreFiles.filesBelow(Folders.real(folder.resolve(name))).values().stream())
            .mapToLong(BasicFileAttributes::size)
            .sum());
  }

  /**
   * Names a folder's files for a backup. The summary is last, so that half a restore is no
   * conversation.
   *
   * @param isKept leaves out an entry of the folder by its name, such as a lock
   */
  public void addParts(Path store, Path folder, Predicate<String> isKept, PartCollector parts) {
    StoreFiles.entries(folder).stream()
        .filter(entry -> isKept.test(StoreFiles.name(entry)))
        .sorted(
            Comparator.comparing((Path entry) -> entry.endsWith(summaryFile))
                .thenComparing(Comparator.naturalOrder()))
        .forEach(entry -> FileParts.add(parts, store, entry));
  }

  /** Returns whether {@link #addParts} could have given this name to a part of the conversation. */
  public boolean isPartOf(SessionRow row, String name) {
    String id = row.ref().id();
    return isId.test(id)
        && name.matches("(?s)" + (byProject ? "[^/]+/" : "") + Pattern.quote(id) + "/.+");
  }

  /**
   * Refuses the delete of a conversation that was not found, if some of its folder is left. A
   * harness removes a folder's files in no order, and cannot find one that has lost its summary.
   */
  public void checkNothingIsLeft(Path store, String id, Deadline deadline) {
    for (Path folder : foldersOf(store, id, deadline)) {
      if (!StoreFiles.entries(folder).isEmpty()) {
        throw SessionControlException.of(
            Reason.NO_DOOR,
            "This session has lost its %s, as when a delete is cut short, so %s cannot find it. Remove what is left of it yourself: %s."
                .formatted(summaryFile, harness, folder));
      }
    }
  }
}
