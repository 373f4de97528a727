package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.ProductFolders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** OpenCode's database, which is read for what no server can be asked. */
record Database(Path file) {
  private static final String TABLE_OF_VERSION_1 = "session";
  private static final String TABLE_OF_VERSION_2 = "session_v2";

  /** Returns the one that OpenCode would use in an environment, unless that is in memory. */
  static Optional<Database> of(HarnessContext context) {
    return new ProductFolders(Product.OPENCODE, context)
        .database(Optional.empty())
        .map(Database::new);
  }

  /** Returns whether it is OpenCode 1's alone, so that version 2 would upgrade it. */
  boolean awaitsUpgrade(Deadline deadline) {
    try (Sqlite database = Sqlite.open(file, deadline)) {
      return tablesIn(database).equals(List.of(TABLE_OF_VERSION_1));
    }
  }

  /** Returns whether it shows a conversation to be gone. One that is not there shows nothing. */
  boolean lacks(String id, Deadline deadline) {
    try (Sqlite database = Sqlite.open(file, deadline)) {
      List<String> tables = tablesIn(database);
      return !tables.isEmpty()
          && tables.stream()
              .noneMatch(table -> database.exists("SELECT 1 FROM " + table + " WHERE id = ?", id));
    }
  }

  private static List<String> tablesIn(Sqlite database) {
    return Stream.of(TABLE_OF_VERSION_1, TABLE_OF_VERSION_2).filter(database::hasTable).toList();
  }
}
