package dev.sessioncontrol.it;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.sqlite.SQLiteConfig;

/**
 * A real OpenCode 2 whose sessions are copies of one that OpenCode has made before. An upgrade
 * happens once, so only in this way can a test go on adding sessions that have been through it. It
 * also spares most tests the start of a server.
 */
final class CopiedOpenCode2 extends RealOpenCode2 {
  /** Those of both versions, each after the ones that it refers to. */
  private static final List<String> TABLES =
      List.of("session", "message", "part", "session_v2", "session_message", "event_sequence");

  private static final Set<String> IDS = Set.of("id", "session_id", "message_id", "aggregate_id");

  /** A database that has one session, with a finished turn. */
  record Original(Path database, SessionRef session) {
    static Original ofNewStore(Path folder) throws Exception {
      try (RealOpenCode2 second = new RealOpenCode2(folder)) {
        return saved(second, second.create("original"));
      }
    }

    static Original ofUpgradedStore(Path folder) throws Exception {
      try (RealOpenCode first = new RealOpenCode(folder)) {
        SessionRef session = first.create("original");
        first.stopServer();
        first.serveVersion2().close();
        return saved(first, session);
      }
    }

    private static Original saved(RealOpenCode maker, SessionRef session) throws SQLException {
      Path file = maker.lab.home.resolve("original.db");
      Lab.sql(maker.database(), "VACUUM INTO ?", file.toString());
      return new Original(file, session);
    }
  }

  private final Original original;
  private int copies;

  CopiedOpenCode2(Path folder, Original original) throws IOException {
    super(folder);
    this.original = original;
  }

  @Override
  public SessionRef create(String title) throws Exception {
    boolean isFirst = copies++ == 0;
    if (isFirst) {
      Files.createDirectories(database().getParent());
      Files.copy(original.database(), database());
      Lab.sql(database(), "PRAGMA journal_mode = WAL");
    }
    String suffix = "copy%03d".formatted(copies);
    String id = original.session().id() + suffix;
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(10_000);
    try (Connection connection = config.createConnection("jdbc:sqlite:" + database());
        Statement sql = connection.createStatement()) {
      sql.execute("ATTACH '" + original.database() + "' AS original");
      for (String table : TABLES) {
        List<String> columns =
            Lab.sql(original.database(), "SELECT name FROM pragma_table_info(?)", table);
        if (columns.isEmpty()) {
          continue;
        }
        if (isFirst) {
          sql.execute("DELETE FROM main." + table);
        }
        sql.execute(
            columns.stream()
                .map(column -> IDS.contains(column) ? column + " || '" + suffix + "'" : column)
                .collect(
                    joining(
                        ", ",
                        "INSERT INTO main." + table + " SELECT ",
                        " FROM original." + table)));
      }
    }
    Lab.sql(
        database(),
        "UPDATE session_v2 SET title = ?, directory = ? WHERE id = ?",
        title,
        lab.project.toString(),
        id);
    return SessionRef.of(HarnessId.OPENCODE, id);
  }
}
