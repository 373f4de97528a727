package dev.sessioncontrol.host.internal.files;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Folders;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A private folder that stands in for a harness's home, and is removed when it is closed. */
public final class ScratchHome implements AutoCloseable {
  private final Path folder;

  private ScratchHome(Path folder) {
    this.folder = folder;
  }

  public static ScratchHome create() throws IOException {
    return new ScratchHome(Files.createTempDirectory("session-control-").toRealPath());
  }

  /** Returns the real path of the folder. */
  public Path folder() {
    return folder;
  }

  /** Returns the path of a new entry, after making the folders above it. */
  public Path place(String name) throws IOException {
    Path entry = folder.resolve(name).normalize();
    Path parent = requireNonNull(entry.getParent());
    // Resolved, so that nothing is ever written through a link into a store.
    if (!Folders.real(parent).startsWith(folder)) {
      throw new IllegalArgumentException(name + " is outside the scratch home.");
    }
    Files.createDirectories(parent);
    return entry;
  }

  public Path createFolder(String name) throws IOException {
    return Files.createDirectory(place(name));
  }

  public void write(String name, String text) throws IOException {
    Files.writeString(place(name), text, StandardOpenOption.CREATE_NEW);
  }

  /** Writes a file that is too long to hold, and returns its path. */
  public Path write(String name, StateFiles.Content content) throws IOException {
    Path file = place(name);
    try (OutputStream out =
        new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW))) {
      content.writeTo(out);
    }
    return file;
  }

  /** Makes a symbolic link, or points one elsewhere in a single step. */
  public void link(String name, Path target) throws IOException {
    Path next = Files.createSymbolicLink(place(name + ".next"), target);
    StateFiles.move(next, place(name));
  }

  /** Removes the folder. What its links lead to stays. */
  @Override
  public void close() {
    Log.closing(() -> FileTrees.delete(folder));
  }
}
