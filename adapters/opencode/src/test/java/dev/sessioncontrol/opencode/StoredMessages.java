package dev.sessioncontrol.opencode;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.sqlite.SQLiteConfig;

/** A database with one session, to which a test adds messages. Its JSON may have ' for ". */
final class StoredMessages implements AutoCloseable {
  static final SessionRef SESSION = SessionRef.of(HarnessId.OPENCODE, "ses_1");

  private final Connection database;
  private final Map<String, String> environment;
  private final String sessions;
  private int parts;
  private int messages;

  /** The time of the next message. While it stays the same, only their ids order them. */
  long time = 5;

  /** Makes the tables of the version that has this table of sessions. */
  StoredMessages(Path home, String sessions) throws SQLException {
    this(home.resolve("opencode.db"), sessions, home);
  }

  StoredMessages(Path file, String sessions, Path home) throws SQLException {
    this.sessions = sessions;
    environment = Map.of("HOME", home.toString(), "OPENCODE_DB", file.toString());
    SQLiteConfig config = new SQLiteConfig();
    config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
    database = config.createConnection("jdbc:sqlite:" + file);
    sql(
        "CREATE TABLE %s (id, parent_id, directory, title, time_created, time_updated, revert,"
                .formatted(sessions)
            + " time_archived)");
    sql("INSERT INTO " + sessions + " VALUES ('ses_1', NULL, '/work', 'title', 1, 2, NULL, NULL)");
    sql("CREATE TABLE message (id, session_id, time_created, data)");
    sql("CREATE TABLE part (id, message_id, session_id, data)");
    sql("CREATE TABLE session_message (id, session_id, type, seq, time_created, data)");
    sql("CREATE TABLE session_part (message_id, session_id, ordinal, data)");
  }

  static String text(String text) {
    return "{'type':'text','text':'" + text + "'}";
  }

  /** Adds a message of the first engine, given the fields of its info. */
  void classic(String id, String info, String... data) throws SQLException {
    sql("INSERT INTO message VALUES (?, 'ses_1', ?, ?)", id, time, timed(info));
    for (String part : data) {
      sql(
          "INSERT INTO part VALUES (?, ?, 'ses_1', ?)",
          "prt_%03d".formatted(parts++),
          id,
          json(part));
    }
  }

  /** Adds a row to {@code session_message}, and returns its id. Those ids fall. */
  String api(String type, String fields, String... data) throws SQLException {
    String id = "msg_" + (999 - messages);
    sql(
        "INSERT INTO session_message VALUES (?, 'ses_1', ?, ?, ?, ?)",
        id,
        type,
        messages++,
        time,
        timed(fields));
    for (String part : data) {
      sql("INSERT INTO session_part VALUES (?, 'ses_1', ?, ?)", id, parts++, json(part));
    }
    return id;
  }

  void undo(String revert) throws SQLException {
    sql("UPDATE " + sessions + " SET revert = ?", json(revert));
  }

  void sql(String sql, Object... arguments) throws SQLException {
    try (PreparedStatement statement = database.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setObject(i + 1, arguments[i]);
      }
      statement.execute();
    }
  }

  SessionControl control() {
    return LocalSessionControl.builder().environment(environment).build();
  }

  List<SessionEntry> entries() {
    return Conversations.read(new OpenCodeAdapter(), environment, SESSION);
  }

  List<String> shown() {
    return Conversations.shown(entries());
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }

  private String timed(String fields) {
    return json("{'time':{'created':" + time + "}," + fields + "}");
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
