package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteConfig;

class SqliteDriverTest {
  @Test
  void theServerOfAUncPathMovesIntoThePath() {
    assertThat(SqliteDriver.url(URI.create("file://wsl.localhost/Debian/a%20b%3F.db")))
        .isEqualTo("jdbc:sqlite:file:////wsl.localhost/Debian/a%20b%3F.db");
    assertThat(SqliteDriver.url(URI.create("file://wsl$/Debian/a.db")))
        .isEqualTo("jdbc:sqlite:file:////wsl$/Debian/a.db");
    assertThat(SqliteDriver.url(URI.create("file:///C:/a.db")))
        .isEqualTo("jdbc:sqlite:file:///C:/a.db");
  }

  /** Here the first folder stands for the server, since two leading slashes count as one. */
  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "there it would name a server; WindowsCodexCheck reads from a share")
  void sqliteOpensThatForm(@TempDir Path folder) throws SQLException {
    Path file = folder.resolve("a b?.db");
    String url = SqliteDriver.url(URI.create("file:/" + file.toUri().getRawPath()));

    try (Connection connection = new SQLiteConfig().createConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE made (id)");
    }

    assertThat(Files.exists(file)).isTrue();
  }
}
