package dev.sessioncontrol.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.sqlite.SQLiteConfig;

/** One made-up conversation in each of three stores, for the {@link Rehearsal} to read. */
final class SampleStores {
  static final String ID = "019b0000-0000-7000-8000-000000000001";

  /** The conversations' folder. On Windows it needs a drive to be absolute. */
  static final String FOLDER = new File("/").getAbsolutePath().replace('\\', '/');

  private SampleStores() {}

  static void writeInto(Path home) throws IOException, SQLException {
    Path rollout =
        home.resolve(".codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-" + ID + ".jsonl");
    write(
        rollout,
        """
        {"type":"session_meta","payload":{"id":"%s","cwd":"%s","timestamp":"2026-01-02T03:04:05Z"}}
        {"type":"event_msg","timestamp":"2026-01-02T03:04:05Z","payload":{"type":"user_message","message":"hello"}}
        """
            .formatted(ID, FOLDER));
    write(home.resolve(".codex/config.toml"), "model = \"sample\"\n");
    runSql(
        home.resolve(".codex/state_5.sqlite"),
        """
        CREATE TABLE threads AS SELECT '%s' AS id, '%s' AS rollout_path, 'hello' AS title,
          '%s' AS cwd, 0 AS archived, 0 AS is_pinned, 1767323045 AS created_at, 1767323045 AS updated_at
        """
            .formatted(ID, rollout.toString().replace("'", "''"), FOLDER));
    write(
        home.resolve(".claude/projects/" + FOLDER.replaceAll("\\W", "-") + "/" + ID + ".jsonl"),
        """
        {"type":"user","uuid":"1","cwd":"%s","timestamp":"2026-01-02T03:04:05Z","message":{"role":"user","content":"hello"}}
        {"type":"assistant","uuid":"2","parentUuid":"1","timestamp":"2026-01-02T03:04:06Z",\
        "message":{"id":"1","model":"sample","content":[{"type":"text","text":"hello"}],"usage":{"input_tokens":1,"output_tokens":1}}}
        """
            .formatted(FOLDER));
    runSql(
        home.resolve(".local/share/opencode/opencode.db"),
        """
        CREATE TABLE session AS SELECT 'ses_1' AS id, NULL AS parent_id, 'hello' AS title,
          '%s' AS directory, 1767323045000 AS time_created, 1767323045000 AS time_updated;
        CREATE TABLE message (id, session_id, time_created, time_updated, data);
        CREATE TABLE part (id, message_id, session_id, time_created, time_updated, data)
        """
            .formatted(FOLDER));
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static void runSql(Path database, String sql) throws IOException, SQLException {
    Files.createDirectories(database.getParent());
    try (Connection connection =
            new SQLiteConfig().createConnection("jdbc:sqlite:" + database.toUri());
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
  }
}
