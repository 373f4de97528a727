package dev.sessioncontrol.support.internal.backup;

import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Names the files of a conversation for a backup, each by its path below the store's root. */
public final class FileParts {
  private FileParts() {}

  /**
   * Adds a file, or all in a folder. What is absent adds nothing, and no link to a folder is
   * followed.
   */
  public static void add(PartCollector parts, Path root, Path path) {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      StoreFiles.entries(path).stream().sorted().forEach(entry -> add(parts, root, entry));
    } else if (!StateFiles.isDraft(path) && StoreFiles.stat(path).isPresent()) {
      parts.file(name(root, path), path);
    }
  }

  /** Returns a file's name in a backup. */
  public static String name(Path root, Path file) {
    return root.relativize(file).toString().replace(root.getFileSystem().getSeparator(), "/");
  }
}
