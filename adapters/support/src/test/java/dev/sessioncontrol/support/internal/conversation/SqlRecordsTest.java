package dev.sessioncontrol.support.internal.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteConfig;

class SqlRecordsTest {
  private static final SqlRecords RECORDS =
      new SqlRecords("data", "message WHERE id = ?", RecordKeys.of("text", ""));

  @TempDir Path folder;

  @Test
  void shortAndLongRecordsComeWholeAndOneThatIsNotJsonIsNamed() throws SQLException {
    Path file = folder.resolve("store.db");
    String longText = "é日😀".repeat(1_000_000);
    try (Connection connection = new SQLiteConfig().createConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE message (id INTEGER PRIMARY KEY, data TEXT)");
      statement.execute(
          "INSERT INTO message VALUES (1, '{\"text\":\"short\"}'), (2, '{\"te'), (3,"
              + " json_object('text', replace(hex(zeroblob(1000000)), '00', 'é日😀')))");
    }

    TranscriptCollector page = new TranscriptCollector(null, 20);
    try (Sqlite database = Sqlite.open(file, Deadline.after(Duration.ofMinutes(1)))) {
      database.scan(
          "SELECT id, " + RECORDS.columns() + " FROM message ORDER BY id DESC",
          List.of(),
          row ->
              RECORDS.offer(
                  database,
                  row,
                  List.of(row.number("id")),
                  record ->
                      new Entries(null)
                          .add(SessionEntry.Kind.USER, record.path("text").asText())
                          .toList(),
                  "",
                  page));
    }

    assertThat(
            page.toPage().messages().stream()
                .map(TranscriptMessage::text)
                .toList()
                .equals(List.of(longText, "short")))
        .isTrue();
    assertThat(page.toPage().notices()).singleElement().asString().contains("[2]", "not JSON");
  }
}
