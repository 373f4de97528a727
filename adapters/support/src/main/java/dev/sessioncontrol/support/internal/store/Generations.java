package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The signs by which a later generation of a harness's store is told from the one that its adapter
 * reads. A harness may leave the old tables or files beside the new ones, and reading those would
 * give stale rows and false proofs.
 *
 * <p>Each adapter has one, as a constant, and checks it wherever it opens its store. A refusal is
 * {@code STORE_UNREADABLE}.
 *
 * @param harness its name, as people call it
 */
public record Generations(String harness) {

  /**
   * Opens a database of sessions, and refuses a later one. One that has no table at all yet is
   * absent. One that has only other tables is of a layout that is not known, and is refused too.
   *
   * @param tables those that are read, with the table of sessions first
   */
  public Sqlite open(Path file, Deadline deadline, String... tables) {
    return Sqlite.open(
        file,
        deadline,
        database -> {
          Stream.of(tables).forEach(table -> checkNoSuccessor(database, table));
          return isSetUp(database, List.of(tables[0]));
        });
  }

  /**
   * Does as {@link #open} for an adapter that reads several generations.
   *
   * @param names those that the table of sessions has in them, oldest first
   */
  public Sqlite openAnyOf(
      KeptDatabases databases, Path file, Deadline deadline, List<String> names) {
    return databases.open(
        file,
        deadline,
        database -> {
          checkNoSuccessor(database, names.get(0), names);
          return isSetUp(database, names);
        });
  }

  private static boolean isSetUp(Sqlite database, List<String> namesOfSessions) {
    boolean hasSessions = namesOfSessions.stream().anyMatch(database::hasTable);
    if (!hasSessions && database.hasAnyTable()) {
      throw StoreErrors.unreadable(database.file(), "it has no table of sessions", null);
    }
    return hasSessions;
  }

  /** Refuses a database that has a successor of a table, named as in {@code sessions_v2}. */
  public void checkNoSuccessor(Sqlite database, String table) {
    checkNoSuccessor(database, table, List.of());
  }

  private void checkNoSuccessor(Sqlite database, String table, List<String> known) {
    String sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB ?";
    database.list(row -> row.requireText("name"), sql, table + "_v[0-9]*").stream()
        .filter(name -> !known.contains(name))
        .findFirst()
        .ifPresent(name -> refuse(database.file(), "the table " + name));
  }

  /** Refuses a folder with a file whose name, in the pattern's first group, has a later number. */
  public void checkNumbers(Path folder, Pattern name, int newestRead) {
    StoreFiles.entries(folder).stream()
        .map(entry -> name.matcher(StoreFiles.name(entry)))
        .filter(entry -> entry.matches() && Long.parseLong(entry.group(1)) > newestRead)
        .findAny()
        .ifPresent(entry -> refuse(folder, entry.group()));
  }

  /** Refuses a file that states a later version of its format. */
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
}
