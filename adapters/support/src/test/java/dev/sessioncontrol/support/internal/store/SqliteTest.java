package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteConfig;

class SqliteTest {
  private final Deadline deadline = Deadline.after(Duration.ofMinutes(1));
  @TempDir Path folder;

  @Test
  void aMissingDatabaseIsNotCreated() {
    try (Sqlite database = Sqlite.open(folder.resolve("absent.db"), deadline)) {
      assertThat(database.isAbsent()).isTrue();
      assertThat(database.query("SELECT a FROM t")).isEmpty();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void readsTheLogOfALiveWriterInAnyFolderAndCannotWrite() throws Exception {
    // Windows allows no question mark in a name.
    String name = OS.WINDOWS.isCurrentOs() ? "a%20b &x #é日" : "a%20b ?mode=rw&x #é";
    Path file = Files.createDirectory(folder.resolve(name)).resolve("live.db");
    try (Connection writer = new SQLiteConfig().createConnection("jdbc:sqlite:" + file.toUri());
        Statement statement = writer.createStatement()) {
      statement.executeUpdate(
          "PRAGMA journal_mode=WAL; CREATE TABLE t (a); INSERT INTO t VALUES ('in the log')");

      try (Sqlite database = Sqlite.open(file, deadline)) {
        assertThat(database.query("SELECT a FROM t").get(0).text("a")).isEqualTo("in the log");
        assertThat(database.columns("absent")).isEmpty();
        assertThatThrownBy(() -> database.query("DELETE FROM t RETURNING a"))
            .hasMessageContaining("readonly");
      }
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no named pipe in a folder")
  void aNamedPipeIsNotWaitedFor() {
    try (ChildProcesses children = new ChildProcesses()) {
      assertThat(children.run(Shell.script(folder, "mkfifo pipe.db"), deadline).code()).isZero();
    }

    assertThatThrownBy(() -> Sqlite.open(folder.resolve("pipe.db"), deadline))
        .hasMessageContaining("not a regular file");
  }
}
