package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A look at a store that has one folder for each project. A folder that cannot be read does not
 * hide the others.
 *
 * @param folders the projects' folders, without stray files
 * @param problems names each entry that could not be looked at
 */
public record ProjectFolders(List<Path> folders, List<String> problems) {
  /**
   * Looks at the entries of a root folder. One that is absent has none.
   *
   * @throws SessionControlException {@code STORE_UNREADABLE} if the root itself cannot be read
   */
  public static ProjectFolders under(Path root, Deadline deadline) {
    List<Path> folders = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    Set<Path> seen = new HashSet<>(Set.of(Folders.real(root)));
    for (Path entry : StoreFiles.entries(root).stream().sorted().toList()) {
      deadline.check("reading " + root);
      try {
        // A link to the root or to another project would show its conversations twice.
        if (StoreFiles.stat(entry).filter(BasicFileAttributes::isDirectory).isPresent()
            && seen.add(Folders.real(entry))) {
          folders.add(entry);
        }
      } catch (SessionControlException e) {
        // A link that leads nowhere holds nothing, whereas a folder that is shut may.
        if (e.reason() != Reason.STORE_UNREADABLE || !Files.isSymbolicLink(entry)) {
          throw e;
        }
        problems.add(e.getMessage());
      }
    }
    return new ProjectFolders(folders, problems);
  }

  /** Visits what all projects hold, and names each that cannot be read. */
  public void forEachEntry(Consumer<Path> visitor, Consumer<String> problem) {
    problems.forEach(problem);
    for (Path folder : folders) {
      StoreErrors.orReport(
          () -> StoreFiles.forEachEntry(folder, visitor),
          unreadable -> problem.accept(unreadable.getMessage()));
    }
  }
}
