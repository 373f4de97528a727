package dev.sessioncontrol.support.internal.backup;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Puts the files of a backup back into a store, which is the one write that the library makes into
 * another program's. It adds only what is missing, each file whole or not at all, and in the order
 * of the backup's parts: name last the file by which the harness finds a conversation.
 */
public final class PutBack {
  /** What a store has where a file of the backup belongs. */
  private enum State {
    ABSENT,
    SAME,
    OTHER
  }

  private record Place(SessionRef owner, BackupContents.Part part, Path file) {}

  /** Every harness names a conversation's own file or folder by so much of its id. */
  private static final int ID_IN_NAME = 8;

  private static final int BUFFER = 64 * 1024;

  private final List<Place> places = new ArrayList<>();
  private final Path root;

  /**
   * Checks where each part would go, with no write.
   *
   * @param isOwn tells whether a name is one that the adapter gives a file of this conversation
   * @throws SessionControlException {@code BAD_ARGUMENT} for a part that lies anywhere else
   */
  public PutBack(Path root, BackupContents backup, BiPredicate<SessionRow, String> isOwn) {
    this(root, backup, isOwn, name -> false);
  }

  /** Does the same for a backup that also has parts that are no files of the store. */
  public PutBack(
      Path root,
      BackupContents backup,
      BiPredicate<SessionRow, String> isOwn,
      Predicate<String> isNoFile) {
    this.root = root;
    for (SessionRow row : backup.rows()) {
      for (BackupContents.Part part : backup.parts(row.ref())) {
        if (!isNoFile.test(part.name())) {
          Path file = root.resolve(StoreFiles.path(part.name()));
          Checks.require(
              file.normalize().startsWith(root.normalize()) && isOwn.test(row, part.name()),
              "The backup has been altered: %s is no file of %s."
                  .formatted(Text.quoted(part.name()), row.ref()));
          checkNoLink(row.ref(), file);
          places.add(new Place(row.ref(), part, file));
        }
      }
    }
    Checks.require(
        !places.isEmpty(), "The backup has none of the conversation's files. It can only be read.");
  }

  /** Returns the files of a conversation, whether they are there or not. */
  public List<Path> files(SessionRef ref) {
    return placesOf(ref).map(Place::file).toList();
  }

  /**
   * Adds a conversation that is in the store to a look, with the files that it lacks. If one that
   * it has is not the backup's, it is no half-restored copy and gets none: whether it is the same
   * conversation is then for its entries to tell.
   */
  public void addWithMissing(SessionRef ref, Observation.Builder seen, Snapshot.Builder snapshot) {
    List<Place> absent = placesOf(ref).filter(place -> !StoreFiles.exists(place.file())).toList();
    // With none of its files in place, it has been moved: putting them back would make it two.
    if (!absent.isEmpty() && absent.size() < placesOf(ref).count()) {
      String missing =
          absent.size() == 1 ? "the file " + absent.get(0).part().name() : absent.size() + " files";
      if (hasOther(ref)) {
        snapshot.notice(
            Notice.NOT_RESTORED,
            "%s lacks %s of the backup. It has changed since, so nothing is added to it."
                .formatted(ref.id(), missing));
      } else {
        seen.lacks(missing);
      }
    }
    snapshot.add(seen.build());
  }

  /**
   * Refuses to restore a conversation that is not in the store if something else has the name of
   * one of its files.
   *
   * @throws SessionControlException {@code BLOCKED}
   */
  public void checkNothingInTheWay(SessionRef ref) {
    placesOf(ref)
        .filter(place -> state(place) == State.OTHER)
        .findFirst()
        .ifPresent(
            place -> {
              throw SessionControlException.of(
                  Reason.BLOCKED,
                  place.file()
                      + " is not the backup's, and a restore never overwrites. Move it away"
                      + " first.");
            });
  }

  /** Returns whether any file of a conversation is there and is not the backup's. */
  private boolean hasOther(SessionRef ref) {
    return placesOf(ref).anyMatch(place -> state(place) == State.OTHER);
  }

  /** Returns the action in words. */
  public String ran() {
    return "put back "
        + (places.size() == 1 ? places.get(0).file() : places.size() + " files in " + root);
  }

  /**
   * Refuses if a conversation lies in another folder than its backup's, where some of its files
   * still are. Putting back the rest would make it two.
   */
  public void checkHasNotMoved(SessionRef ref, Path foundIn) {
    List<Path> own = files(ref);
    Path folder = Folders.real(foundIn);
    if (own.stream().anyMatch(StoreFiles::exists)
        && own.stream().noneMatch(file -> Folders.real(file).startsWith(folder))) {
      throw Refs.blockedBy(
          ref, Reason.BLOCKED, "The id is in use in another project, by " + foundIn + ".");
    }
  }

  /**
   * Writes the missing files of each conversation that the first look did not find, or found
   * lacking.
   *
   * @param time gives a file its time from the one that it had
   */
  public Receipt write(Snapshot before, UnaryOperator<Instant> time, Deadline deadline) {
    boolean begun = false;
    for (Place place : places) {
      try {
        if (StoreFiles.exists(place.file())) {
          StateFiles.removeDrafts(place.file());
        } else if (before.find(place.owner()).filter(seen -> seen.lacks().isEmpty()).isEmpty()) {
          StateFiles.add(
              place.file(),
              time.apply(place.part().modifiedAt()),
              out -> copy(place.part(), out, deadline));
          begun = true;
        }
      } catch (IOException e) {
        String message = "Cannot write " + place.file() + ": " + FileErrors.why(e) + ".";
        return stopped(
            begun,
            Thread.currentThread().isInterrupted() ? Reason.CANCELLED : Reason.DOOR_FAILED,
            message);
      } catch (SessionControlException e) {
        return stopped(begun, e.reason(), e.getMessage());
      }
    }
    return Receipt.ok();
  }

  private static Receipt stopped(boolean begun, Reason reason, String message) {
    return begun
        ? Receipt.lost(reason, message + " Some files are back, and a repeat adds the rest.")
        : Receipt.refused(reason, message);
  }

  private Stream<Place> placesOf(SessionRef ref) {
    return places.stream().filter(place -> place.owner().equals(ref));
  }

  /**
   * The user may have linked a project's folder, but no link may lead out of the conversation's
   * own.
   */
  private void checkNoLink(SessionRef owner, Path file) {
    String mark = owner.id().substring(0, Math.min(ID_IN_NAME, owner.id().length()));
    for (Path folder = file.getParent();
        folder != null
            && folder.startsWith(root)
            && root.relativize(folder).toString().contains(mark);
        folder = folder.getParent()) {
      if (Files.isSymbolicLink(folder)) {
        throw SessionControlException.of(
            Reason.BLOCKED,
            folder + " is a link, and a restore writes through none. Move it away first.");
      }
    }
  }

  private static State state(Place place) {
    if (!StoreFiles.exists(place.file())) {
      return State.ABSENT;
    }
    if (StoreFiles.stat(place.file())
        .filter(file -> file.isRegularFile() && file.size() == place.part().size())
        .isEmpty()) {
      return State.OTHER;
    }
    try (InputStream stored = StoreFiles.open(place.file());
        InputStream kept = place.part().open()) {
      for (byte[] bytes = kept.readNBytes(BUFFER);
          bytes.length > 0;
          bytes = kept.readNBytes(BUFFER)) {
        if (!Arrays.equals(bytes, stored.readNBytes(BUFFER))) {
          return State.OTHER;
        }
      }
      return State.SAME;
    } catch (IOException e) {
      throw Checks.failure(
          Reason.STORE_UNREADABLE,
          "Cannot read " + place.file() + ": " + FileErrors.why(e) + ".",
          e);
    }
  }

  private static void copy(BackupContents.Part part, OutputStream out, Deadline deadline)
      throws IOException {
    try (InputStream in = part.open()) {
      for (byte[] bytes = in.readNBytes(BUFFER); bytes.length > 0; bytes = in.readNBytes(BUFFER)) {
        deadline.check("putting a file back");
        out.write(bytes);
      }
    }
  }
}
