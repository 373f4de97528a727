package dev.sessioncontrol.opencode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.core.LocalSessionControl;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteConfig;

class DatabaseTranscriptTest {
  private static final SessionRef SESSION = SessionRef.of(HarnessId.OPENCODE, "ses_1");

  @AutoClose private Connection database;
  @AutoClose private SessionControl control;
  private int parts;

  @BeforeEach
  void createSession(@TempDir Path home) throws SQLException {
    Path file = home.resolve("opencode.db");
    database = new SQLiteConfig().createConnection("jdbc:sqlite:" + file);
    sql(
        "CREATE TABLE session (id, parent_id, directory, title, time_created, time_updated,"
            + " revert)");
    sql("CREATE TABLE message (id, session_id, time_created INTEGER, data)");
    sql("CREATE TABLE part (id, message_id, data)");
    sql("INSERT INTO session VALUES ('ses_1', NULL, '/work', 'title', 1, 2, NULL)");
    control =
        LocalSessionControl.builder().environment(Map.of()).home(HarnessId.OPENCODE, file).build();
  }

  private void sql(String sql, String... arguments) throws SQLException {
    try (PreparedStatement statement = database.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setString(i + 1, arguments[i]);
      }
      statement.execute();
    }
  }

  /** All messages share one time, so that only their ids order them. */
  private void message(String id, String info, String... data) throws SQLException {
    sql(
        "INSERT INTO message VALUES (?, 'ses_1', 5, ?)",
        id,
        "{\"time\":{\"created\":5}," + info + "}");
    for (String part : data) {
      sql("INSERT INTO part VALUES (?, ?, ?)", "prt_%03d".formatted(parts++), id, part);
    }
  }

  private static String text(String text) {
    return "{\"type\":\"text\",\"text\":\"" + text + "\"}";
  }

  @Test
  void onlyWhatWasSaidIsPaged() throws SQLException {
    message(
        "msg_1",
        "\"role\":\"user\",\"summary\":{\"diffs\":[]}",
        text("one"),
        "{\"type\":\"text\",\"text\":\"a file\",\"synthetic\":true}",
        "{damaged");
    message("msg_2", "\"role\":\"assistant\"", "{\"type\":\"reasoning\",\"text\":\"hmm\"}");
    message("msg_3", "\"role\":\"assistant\"", text("日本"), text("語"));
    message("msg_4", "\"role\":\"assistant\",\"summary\":true", text("compacted"));
    message("msg_5", "\"role\":\"user\"", text("undone"));
    sql("UPDATE session SET revert = '{\"messageID\":\"msg_5\"}'");

    TranscriptPage first = control.transcript(SESSION, null, 1);
    TranscriptPage second = control.transcript(SESSION, first.nextCursor().orElseThrow(), 1);

    assertThat(first.messages())
        .containsExactly(
            TranscriptMessage.of(
                TranscriptMessage.Role.ASSISTANT, "日本\n語", Instant.ofEpochMilli(5)));
    assertThat(second.messages()).extracting(TranscriptMessage::text).containsExactly("one");
    assertThat(second.nextCursor()).isEmpty();
  }

  @Test
  void aPageOver20MibIsRefusedAndASmallerOneIsNot() throws SQLException {
    message("msg_1", "\"role\":\"user\"", text("x".repeat(21 << 20)));
    message("msg_2", "\"role\":\"assistant\"", text("ok"));

    assertThatThrownBy(() -> control.transcript(SESSION))
        .hasMessageContainingAll("20 MiB", "limit of 1");
    assertThat(control.transcript(SESSION, null, 1).nextCursor()).isPresent();
  }
}
