package dev.sessioncontrol.nativestore.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.host.internal.threads.Log;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * Gives what the library creates to the store's owner. Otherwise one change made as root would
 * leave files and folders that the owner cannot use.
 */
final class Handover {

  private Handover() {}

  /** Creates a folder and those above it, each for the owner of the one that it lies in. */
  static void createFolders(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent == null || Files.isDirectory(folder)) {
      return;
    }
    createFolders(parent);
    try {
      Files.createDirectory(folder);
      toOwnerOf(parent, folder);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(folder)) {
        throw new FileSystemException(folder.toString(), null, "it is not a folder");
      }
    }
  }

  /**
   * Creates a file if it is absent. One that was there is not handed over: it may be a link to
   * anything.
   */
  static void createFile(Path file) throws IOException {
    Path folder = requireNonNull(file.getParent());
    createFolders(folder);
    if (!Files.exists(file)) {
      try {
        Files.createFile(file);
        toOwnerOf(folder, file);
      } catch (FileAlreadyExistsException e) {
        // Another writer made it just now.
      }
    }
  }

  /** Gives a new file the owner of a folder, where this user may. A link is not followed. */
  static void toOwnerOf(Path folder, Path created) throws IOException {
    PosixFileAttributeView view = viewOf(created);
    if (view != null) {
      PosixFileAttributes wanted = Files.readAttributes(folder, PosixFileAttributes.class);
      if (!view.getOwner().equals(wanted.owner())) {
        ifPermitted(
            () -> {
              view.setOwner(wanted.owner());
              view.setGroup(wanted.group());
            });
      }
    }
  }

  /** Gives a new file the permissions of the one that it replaces, and its owner and group too. */
  static void inPlaceOf(Path replaced, Path created) throws IOException {
    PosixFileAttributeView view = viewOf(created);
    if (view != null) {
      PosixFileAttributes wanted = Files.readAttributes(replaced, PosixFileAttributes.class);
      view.setPermissions(wanted.permissions());
      ifPermitted(() -> view.setGroup(wanted.group()));
      ifPermitted(() -> view.setOwner(wanted.owner()));
    }
  }

  private static @Nullable PosixFileAttributeView viewOf(Path file) {
    return Files.getFileAttributeView(file, PosixFileAttributeView.class, NOFOLLOW_LINKS);
  }

  private interface FileChange {
    void make() throws IOException;
  }

  /** Only root may give a file away. Anyone else who may write in the store keeps theirs. */
  private static void ifPermitted(FileChange change) throws IOException {
    try {
      change.make();
    } catch (FileSystemException e) {
      Log.debug("Could not hand over " + e.getFile(), e);
    }
  }
}
