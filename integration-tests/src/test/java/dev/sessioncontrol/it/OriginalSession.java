package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.sqlite.SQLiteConfig;

/** A database that has one session with a finished turn, which the real program has made. */
record OriginalSession(Path database, SessionRef session) {
  private static final Map<HarnessId, OriginalSession> OF_GENERATION_1 = new ConcurrentHashMap<>();

  /** Has the program make one, and then closes it. */
  static OriginalSession madeBy(RealOpenCode maker) throws Exception {
    try (maker) {
      return saved(maker, maker.create("original"));
    }
  }

  static OriginalSession ofUpgradedStore(Path folder) throws Exception {
    try (RealOpenCode first = new RealOpenCode(folder)) {
      SessionRef session = first.create("original");
      first.stopServer();
      first.serveVersion2().close();
      return saved(first, session);
    }
  }

  /** Returns the one that all tests of a product in this JVM share. Its maker is always closed. */
  static OriginalSession shared(RealOpenCode maker) throws Exception {
    try (maker) {
      if (!OF_GENERATION_1.containsKey(maker.harness)) {
        OriginalSession made = saved(maker, maker.create("original"));
        Path kept = Files.createTempFile("original", ".db");
        kept.toFile().deleteOnExit();
        Files.copy(made.database(), kept, StandardCopyOption.REPLACE_EXISTING);
        OF_GENERATION_1.put(maker.harness, new OriginalSession(kept, made.session()));
      }
      return OF_GENERATION_1.get(maker.harness);
    }
  }

  private static OriginalSession saved(RealOpenCode maker, SessionRef session) throws SQLException {
    Path file = maker.lab.home.resolve("original.db");
    Lab.sql(maker.database(), "VACUUM INTO ?", file.toString());
    return new OriginalSession(file, session);
  }

  /** Makes a store that is a copy of the whole database. */
  void copyTo(Path store) throws IOException, SQLException {
    Files.createDirectories(store.getParent());
    Files.copy(database, store);
    Lab.sql(store, "PRAGMA journal_mode = WAL");
  }

  List<String> columns(String table) throws SQLException {
    return Lab.sql(database, "SELECT name FROM pragma_table_info(?)", table);
  }

  /**
   * Adds the rows of a table to a store.
   *
   * @param value gives the SQL for a column's value in the copy, which may use the arguments
   */
  void copyRows(String table, UnaryOperator<String> value, Path store, Object... arguments)
      throws SQLException {
    String insert =
        "INSERT INTO main.%s SELECT %s FROM original.%1$s"
            .formatted(table, String.join(", ", columns(table).stream().map(value).toList()));
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(10_000);
    try (Connection connection = config.createConnection("jdbc:sqlite:" + store);
        Statement attach = connection.createStatement()) {
      attach.execute("ATTACH '" + database + "' AS original");
      try (PreparedStatement prepared = connection.prepareStatement(insert)) {
        for (int i = 0; i < arguments.length; i++) {
          prepared.setObject(i + 1, arguments[i]);
        }
        prepared.execute();
      }
    }
  }
}
