package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The signs by which a later generation of a harness's store is told from the one that its adapter
 * reads. A harness may leave the old tables or files beside the new ones, and reading those would
 * give stale rows and false proofs.
 *
 * <p>Each adapter has one, as a constant, and checks it wherever it opens its store.
 */
public final class Generations {
  /** Looks at a place, and says what it has that only a later generation does. */
  private interface Sign<T> extends Function<T, Optional<String>> {}

  private final String harness;
  private final List<Sign<Path>> inFolder;
  private final List<Sign<Sqlite>> inDatabase;

  private Generations(String harness, List<Sign<Path>> inFolder, List<Sign<Sqlite>> inDatabase) {
    this.harness = harness;
    this.inFolder = inFolder;
    this.inDatabase = inDatabase;
  }

  /** Starts with no sign, for a harness as people call it. */
  public static Generations of(String harness) {
    return new Generations(harness, List.of(), List.of());
  }

  /**
   * Adds files whose name, in the pattern's first group, has a number above the one that is read.
   */
  public Generations laterIfNumberedAbove(Pattern name, int newestRead) {
    return inFolder(
        folder ->
            StoreFiles.entries(folder).stream()
                .map(entry -> name.matcher(StoreFiles.name(entry)))
                .filter(entry -> entry.matches() && Long.parseLong(entry.group(1)) > newestRead)
                .map(Matcher::group)
                .findAny());
  }

  /** Adds a table's successors, which are named as in {@code sessions_v2}. */
  public Generations laterIfSuccessorOf(String table) {
    return inDatabase(
        database ->
            database
                .query(
                    "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB ?",
                    table + "_v[0-9]*")
                .stream()
                .map(row -> "the table " + row.requireText("name"))
                .findFirst());
  }

  /**
   * Refuses a store whose folder has a sign.
   *
   * @throws SessionControlException {@code STORE_UNREADABLE}
   */
  public void check(Path folder) {
    inFolder.forEach(sign -> sign.apply(folder).ifPresent(found -> refuse(folder, found)));
  }

  /** Does as {@link #check(Path)} for a database. */
  public void check(Path file, Sqlite database) {
    inDatabase.forEach(sign -> sign.apply(database).ifPresent(found -> refuse(file, found)));
  }

  /** Does as {@link #check(Path)} for a file that states the version of its format. */
  public void checkFormat(Path file, long stated, long newestRead) {
    if (stated > newestRead) {
      refuse(file, "format " + stated + ", and the newest known is " + newestRead);
    }
  }

  private void refuse(Path where, String sign) {
    throw StoreErrors.unreadable(
        where,
        "it has %s, so a later %s has upgraded it. Use %s itself, or a later release of this library"
            .formatted(Text.excerpt(sign), harness, harness),
        null);
  }

  private Generations inFolder(Sign<Path> sign) {
    return new Generations(
        harness, Stream.concat(inFolder.stream(), Stream.of(sign)).toList(), inDatabase);
  }

  private Generations inDatabase(Sign<Sqlite> sign) {
    return new Generations(
        harness, inFolder, Stream.concat(inDatabase.stream(), Stream.of(sign)).toList());
  }
}
