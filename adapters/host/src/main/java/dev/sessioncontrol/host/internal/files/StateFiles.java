package dev.sessioncontrol.host.internal.files;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.internal.Sha256;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.UUID;

/**
 * Makes and replaces the library's own files. They may hold what an agent said, so they and their
 * folders are for their owner alone.
 */
public final class StateFiles {
  /** Writes what a file is to hold. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private static final String DRAFT = ".session-control-draft-";

  private StateFiles() {}

  /**
   * Creates the folder that a file lies in, and those above it. One that is there stays as it is.
   */
  public static void createFolderOf(Path file) throws IOException {
    Path folder = file.toAbsolutePath().getParent();
    if (folder != null && !Files.isDirectory(folder)) {
      try {
        Files.createDirectories(folder, permissions(folder, "rwx------"));
      } catch (FileAlreadyExistsException e) {
        throw new NotDirectoryException(e.getFile());
      }
    }
  }

  /**
   * Creates an empty file with its folder. One that is there is not opened, and keeps its locks.
   */
  public static void createIfAbsent(Path file) throws IOException {
    createFolderOf(file);
    try {
      Files.createFile(file, permissions(file, "rw-------"));
    } catch (FileAlreadyExistsException e) {
      // That is all that was wanted.
    }
  }

  /** Writes a file in one step, so that a reader finds the old content or the new, and no mix. */
  public static void replace(Path file, byte[] content) throws IOException {
    replace(file, out -> out.write(content));
  }

  /**
   * Does the same for content that is too long to hold. If that fails, the file stays as it was.
   */
  public static void replace(Path file, Content content) throws IOException {
    replace(file, content, /* sync= */ true);
  }

  /**
   * Does the same without waiting for the disk, for a file that may as well be damaged by a power
   * cut.
   */
  public static void replaceUnsynced(Path file, Content content) throws IOException {
    replace(file, content, /* sync= */ false);
  }

  private static void replace(Path file, Content content, boolean sync) throws IOException {
    Path draft = file.resolveSibling("." + UUID.randomUUID());
    try {
      write(draft, content, sync);
      move(draft, file);
    } finally {
      boolean unused = draft.toFile().delete();
    }
  }

  /**
   * Writes a file that is not there, in one step and with a time. Nothing is ever replaced.
   *
   * @throws FileAlreadyExistsException if anything has that name, or gets it meanwhile
   */
  public static void add(Path file, Instant modifiedAt, Content content) throws IOException {
    String prefix = draftPrefix(file);
    Path draft = file.resolveSibling(prefix + UUID.randomUUID());
    removeDrafts(file);
    try {
      write(draft, content, /* sync= */ true);
      Files.setLastModifiedTime(draft, FileTime.from(modifiedAt));
      try {
        Files.createLink(file, draft);
      } catch (FileAlreadyExistsException e) {
        throw e;
      } catch (IOException | UnsupportedOperationException e) {
        // This file system has no hard links. A plain move looks first, and does not replace
        // either.
        Files.move(draft, file);
      }
    } finally {
      boolean unused = draft.toFile().delete();
    }
    syncFolderOf(file);
  }

  /** Removes what an {@link #add} of this file left when its process was killed. */
  public static void removeDrafts(Path file) throws IOException {
    Path folder = file.toAbsolutePath().getParent();
    if (folder != null && Files.isDirectory(folder)) {
      try (DirectoryStream<Path> drafts =
          Files.newDirectoryStream(folder, draftPrefix(file) + "*")) {
        for (Path draft : drafts) {
          Files.deleteIfExists(draft);
        }
      }
    }
  }

  /** Returns whether a file is a draft of {@link #add}, and so no part of a store. */
  public static boolean isDraft(Path file) {
    return String.valueOf(file.getFileName()).startsWith(DRAFT);
  }

  private static String draftPrefix(Path file) {
    return DRAFT + Sha256.of(String.valueOf(file.getFileName())).substring(0, 16) + "-";
  }

  /** Makes a file's name outlast a power cut, where the system lets a folder be opened. */
  private static void syncFolderOf(Path file) throws IOException {
    if (!Platform.isWindows()) {
      try (FileChannel folder =
          FileChannel.open(requireNonNull(file.toAbsolutePath().getParent()))) {
        folder.force(true);
      }
    }
  }

  private static void write(Path draft, Content content, boolean sync) throws IOException {
    createIfAbsent(draft);
    // Not a channel, which an interrupt would close just when a new process must be recorded.
    try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
      content.writeTo(out);
      if (sync) {
        out.getFD().sync();
      }
    }
  }

  /** Opens a new temporary file, which is gone once it is closed or the process has ended. */
  public static FileChannel scratch() throws IOException {
    return FileChannel.open(
        Files.createTempFile("session-control-", null),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Renames a file or a folder in one step, replacing a file that is there. */
  public static void move(Path from, Path to) throws IOException {
    PatientMove.run(
        () -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE),
        Platform.current(),
        () ->
            Interrupts.putAside(
                () -> Interrupts.waitOut(() -> Thread.sleep(PatientMove.PAUSE_MILLIS))));
  }

  private static FileAttribute<?>[] permissions(Path path, String mode) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }
}
