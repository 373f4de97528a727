package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteConfig;

/** A look on a kept connection sees what one on a new connection would. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "no connection is kept there")
class KeptDatabasesTest {
  private final Deadline deadline = Deadline.after(Duration.ofMinutes(1));
  @AutoClose private final KeptDatabases databases = new KeptDatabases();
  @TempDir Path folder;

  private static Connection writer(Path file, String value) throws SQLException {
    Connection writer = new SQLiteConfig().createConnection("jdbc:sqlite:" + file);
    run(
        writer,
        "PRAGMA journal_mode=WAL; CREATE TABLE t (a); INSERT INTO t VALUES ('" + value + "')");
    return writer;
  }

  private static void run(Connection writer, String sql) throws SQLException {
    try (Statement statement = writer.createStatement()) {
      statement.executeUpdate(sql);
    }
  }

  private Sqlite look() {
    return databases.open(folder.resolve("store.db"), deadline, database -> true);
  }

  private List<String> values() {
    try (Sqlite database = look()) {
      return database.list(row -> row.requireText("a"), "SELECT a FROM t");
    }
  }

  /** The first look makes the log's files, and only the second is kept. */
  private void keepAConnection() {
    assertThat(values()).isEqualTo(values()).containsExactly("old");
  }

  @Test
  void aConnectionIsUsedAgain() throws Exception {
    writer(folder.resolve("store.db"), "old").close();
    // This setting lasts as long as its connection. A slow machine may need several tries.
    boolean isSame = false;
    while (!isSame) {
      deadline.check("waiting for a connection to be used again");
      try (Sqlite database = look()) {
        isSame = database.query("PRAGMA analysis_limit").get(0).number("analysis_limit") == 77;
        assertThat(database.query("PRAGMA analysis_limit = 77")).hasSize(1);
      }
    }
  }

  @Test
  void eachLookIsATransactionOfItsOwn() throws Exception {
    try (Connection writer = writer(folder.resolve("store.db"), "old")) {
      keepAConnection();
      try (Sqlite database = look()) {
        assertThat(database.columns("t")).containsExactly("a");
        run(writer, "UPDATE t SET a = 'new'; ALTER TABLE t ADD COLUMN b DEFAULT 'added'");
        assertThat(database.query("SELECT * FROM t").get(0).values()).isEqualTo(Map.of("a", "old"));
      }

      try (Sqlite database = look()) {
        assertThat(database.columns("t")).containsExactlyInAnyOrder("a", "b");
        assertThat(database.query("SELECT * FROM t").get(0).values())
            .isEqualTo(Map.of("a", "new", "b", "added"));
      }
    }
  }

  @Test
  void aScanThatStoppedEarlyDoesNotHoldTheLog() throws Exception {
    try (Connection writer = writer(folder.resolve("store.db"), "old")) {
      keepAConnection();
      run(writer, "INSERT INTO t VALUES ('more')");
      try (Sqlite database = look()) {
        assertThat(database.scan("SELECT a FROM t", List.of(), row -> false)).isFalse();
      }

      run(writer, "PRAGMA wal_checkpoint(TRUNCATE)");
      assertThat(folder.resolve("store.db-wal")).isEmptyFile();
    }
  }

  @Test
  void aDatabaseThatWasReplacedIsOpenedAnewAndKeepsItsLog() throws Exception {
    Path file = folder.resolve("store.db");
    writer(file, "old").close();
    keepAConnection();
    for (Path old : StoreFiles.entries(folder)) {
      Files.delete(old);
    }
    assertThat(values()).isEmpty();

    try (Connection writer = writer(file, "new")) {
      assertThat(values()).containsExactly("new");
      run(writer, "INSERT INTO t VALUES ('newer')");
      assertThat(values()).containsExactly("new", "newer");
      assertThat(folder.resolve("store.db-wal")).isNotEmptyFile();
    }
  }

  @Test
  void soIsOneThatWasOverwrittenInPlace() throws Exception {
    Path file = folder.resolve("store.db");
    Path backup = folder.resolve("backup.db");
    writer(backup, "new").close();
    writer(file, "old").close();
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    keepAConnection();

    Files.write(file, Files.readAllBytes(backup));

    assertThat(values()).containsExactly("new");
  }

  @Test
  void aQueryMayBeRunAgainWhileItsRowsAreRead() throws Exception {
    try (Connection writer = writer(folder.resolve("store.db"), "old")) {
      run(writer, "INSERT INTO t VALUES ('more')");
      try (Sqlite database = look()) {
        String sql = "SELECT a FROM t";
        assertThat(database.query(sql)).hasSize(2);
        assertThat(database.list(row -> database.query(sql).size(), sql)).containsExactly(2, 2);
      }
    }
  }

  @Test
  void anIdleConnectionIsClosedSoThatAWriterCanFoldItsLog() throws Exception {
    Path file = folder.resolve("store.db");
    writer(file, "old").close();
    keepAConnection();

    while (Files.exists(folder.resolve("store.db-wal"))) {
      deadline.pause(Duration.ofMillis(50), "waiting for the connection to be closed");
      try (Connection writer = new SQLiteConfig().createConnection("jdbc:sqlite:" + file)) {
        run(writer, "UPDATE t SET a = a");
      }
    }
    assertThat(folder).isDirectoryNotContaining("glob:**-shm");
  }

  @Test
  void aLookAfterClosingStillReads() throws Exception {
    writer(folder.resolve("store.db"), "old").close();
    databases.close();

    assertThat(values()).containsExactly("old");
  }
}
