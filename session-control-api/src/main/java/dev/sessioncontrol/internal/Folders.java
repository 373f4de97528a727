package dev.sessioncontrol.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gives one spelling to a folder that may be reached through symbolic links. */
public final class Folders {
  private Folders() {}

  /**
   * Returns whether the system says that there is no such folder. One that cannot be looked at may
   * well be there, and so may one whose name was stored with a character that could not be decoded.
   * Windows says the same of a folder on a drive or a share that is not connected, so its root must
   * be there.
   */
  public static boolean isGone(Path folder) {
    Path root = folder.getRoot();
    return !folder.toString().contains("\uFFFD")
        && Files.notExists(folder)
        && (root == null || Files.exists(root));
  }

  /** Returns the real path. For a folder that is gone, the part that still exists is resolved. */
  public static Path real(Path folder) {
    Path absolute = folder.toAbsolutePath();
    try {
      return absolute.toRealPath();
    } catch (IOException e) {
      Path parent = absolute.getParent();
      return parent == null ? absolute : real(parent).resolve(absolute.getFileName()).normalize();
    }
  }
}
