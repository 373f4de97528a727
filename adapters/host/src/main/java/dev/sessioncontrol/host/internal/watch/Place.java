package dev.sessioncontrol.host.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files that rows are read from: a folder, and a pattern for the paths below it. A pattern has one
 * glob for each level, with slashes between them. None of it need exist yet.
 */
public final class Place {
  /** What SQLite adds to a database's name for the log that takes its commits. */
  private static final String LOG = "-wal";

  private final Path base;
  private final List<PathMatcher> levels;
  private final boolean isDatabase;
  private final @Nullable Owner owner;

  /** The level at which a path is one conversation's, and how to tell whose. */
  private record Owner(int depth, Function<Path, Optional<String>> idOf) {}

  private Place(Path base, List<PathMatcher> levels, boolean isDatabase, @Nullable Owner owner) {
    this.base = base.toAbsolutePath();
    this.levels = levels;
    this.isDatabase = isDatabase;
    this.owner = owner;
  }

  /** Files of which a change may concern any row, such as a list of pins. */
  public static Place files(Path base, String pattern) {
    return new Place(base, levels(base, pattern), false, null);
  }

  /** One such file. */
  public static Place file(Path file) {
    return files(folderOf(file), patternOf(file));
  }

  /** SQLite databases, each with its log. */
  public static Place databases(Path base, String pattern) {
    return new Place(base, levels(base, pattern + "{," + LOG + "}"), true, null);
  }

  /** One SQLite database, with its log. That lies beside the file to which a link leads. */
  public static Place database(Path file) {

    Path path = Files.isSymbolicLink(file) ? Folders.real(file) : file;
    return databases(folderOf(path), patternOf(path));
  }

  /**
   * Files that each belong to one conversation, so that a change costs one look-up.
   *
   * @param idOf is given a path that may be gone, and may read it. If it gives nothing, the store
   *     is listed. What is not an id by the harness's grammar is passed over
   */
  public static Place conversations(
      Path base, String pattern, Function<Path, Optional<String>> idOf) {
    List<PathMatcher> levels = levels(base, pattern);
    return new Place(base, levels, false, new Owner(levels.size(), idOf));
  }

  /** Does the same where a name is the id and then a suffix. The pattern leaves that out. */
  public static Place conversations(Path base, String pattern, String suffix) {
    return conversations(
        base,
        pattern + suffix,
        path -> {
          String name = String.valueOf(path.getFileName());
          return Optional.of(name.substring(0, name.length() - suffix.length()));
        });
  }

  /** Folders that are each named for a conversation, and the files in them that make its row. */
  public static Place folders(Path base, String pattern, String files) {
    Owner owner = conversations(base, pattern, "").owner;
    return new Place(base, levels(base, pattern + "/" + files), false, owner);
  }

  private static Path folderOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
  }

  private static String patternOf(Path file) {
    return String.valueOf(file.getFileName()).replaceAll("[\\\\*?\\[{]", "\\\\$0");
  }

  private static List<PathMatcher> levels(Path base, String pattern) {
    return Stream.of(pattern.split("/", -1))
        .map(glob -> base.getFileSystem().getPathMatcher("glob:" + glob))
        .toList();
  }

  Path base() {
    return base;
  }

  boolean isDatabase() {
    return isDatabase;
  }

  boolean namesConversations() {
    return owner != null;
  }

  /** Returns whether the path is one of the files. */
  boolean has(Path path) {
    return depthOf(path) == levels.size() && matches(path);
  }

  /** Returns whether the path, if it is a folder, may have some of the files below it. */
  boolean isBelow(Path path) {
    return depthOf(path) < levels.size() && matches(path);
  }

  /** Returns whether a folder's own folders may lead to the files. */
  boolean isFarBelow(Path folder) {
    return depthOf(folder) < levels.size() - 1 && matches(folder);
  }

  /** Returns the conversation that a file, or a folder on the way to one, is a part of. */
  Optional<Mention> mentionOf(Path path) {
    if (owner == null || depthOf(path) < owner.depth()) {
      return Optional.empty();
    }
    Path own = path;
    while (depthOf(own) > owner.depth()) {
      own = requireNonNull(own.getParent());
    }
    return Optional.of(new Mention(own, owner.idOf()));
  }

  private int depthOf(Path path) {
    return path.getNameCount() - base.getNameCount();
  }

  private boolean matches(Path path) {
    int depth = depthOf(path);
    if (depth <= 0) {
      return base.startsWith(path);
    }
    for (int level = 0; level < depth; level++) {
      if (!levels.get(level).matches(path.getName(base.getNameCount() + level))) {
        return false;
      }
    }
    return path.startsWith(base);
  }
}
