package dev.sessioncontrol.hermes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.sqlite.SQLiteConfig;

/** A {@code state.db} with the columns that the adapter reads, and Hermes's ways of changing it. */
record FakeDatabase(Path home) {
  Path file() {
    return home.resolve("state.db");
  }

  /** Adds a session with a prompt and its answer, and sets the given columns. */
  FakeDatabase add(String id, double seconds, Object... columnsAndValues) {
    if (Files.notExists(file())) {
      create();
    }
    sql(
        "INSERT INTO sessions (id, source, started_at, message_count) VALUES (?, 'cli', ?, 0)",
        id,
        seconds);
    for (int i = 0; i < columnsAndValues.length; i += 2) {
      sql(
          "UPDATE sessions SET " + columnsAndValues[i] + " = ? WHERE id = ?",
          columnsAndValues[i + 1],
          id);
    }
    say(id, "user", "prompt of " + id, seconds + 1);
    say(id, "assistant", "ok", seconds + 2);
    return this;
  }

  /** Adds A, B and C, which are one conversation, and a branch off A. */
  FakeDatabase addChainAndBranch() {
    return add("A", 100, "end_reason", "compression", "ended_at", 150, "cwd", "/work/project")
        .add("B", 200, "end_reason", "compression", "ended_at", 250, "parent_session_id", "A")
        .add("C", 300, "parent_session_id", "B", "title", "the chain")
        .add("branch", 400, "parent_session_id", "A", "model_config", "{\"_branched_from\":\"A\"}");
  }

  FakeDatabase addSubagent(String id, String parent) {
    return add(
        id,
        500,
        "parent_session_id",
        parent,
        "model_config",
        "{\"_delegate_from\":\"" + parent + "\"}");
  }

  void say(String id, String role, String content, double seconds) {
    sql(
        "INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, ?, ?, ?)",
        id,
        role,
        content,
        seconds);
    sql("UPDATE sessions SET message_count = message_count + 1 WHERE id = ?", id);
  }

  void addColumns(String table, String... columns) {
    for (String column : columns) {
      sql("ALTER TABLE " + table + " ADD COLUMN " + column);
    }
  }

  /** Leaves a turn open. With no WAL, nothing can show that no Hermes is running it. */
  void startTurn(String id) {
    sql("PRAGMA journal_mode = DELETE");
    say(id, "user", "go on", (double) Instant.now().getEpochSecond());
  }

  List<String> ids() {
    return sql("SELECT id FROM sessions ORDER BY id").stream()
        .map(row -> row.path("id").asText())
        .toList();
  }

  /** Returns the row with this id or, as Hermes does, the only one that starts with it. */
  Optional<ObjectNode> resolve(String id) {
    List<ObjectNode> rows =
        Files.exists(file())
            ? sql("SELECT * FROM sessions WHERE instr(id, ?) = 1 ORDER BY id", id)
            : List.of();
    return rows.stream()
        .filter(row -> rows.size() == 1 || row.path("id").asText().equals(id))
        .findFirst();
  }

  void delete(String id) throws IOException {
    for (ObjectNode subagent :
        sql(
            "SELECT id FROM sessions WHERE instr(model_config, ?)",
            "_delegate_from\":\"" + id + "\"")) {
      delete(subagent.path("id").asText());
    }
    sql("UPDATE sessions SET parent_session_id = NULL WHERE parent_session_id = ?", id);
    sql("DELETE FROM messages WHERE session_id = ?", id);
    sql("DELETE FROM sessions WHERE id = ?", id);
    Files.deleteIfExists(home.resolve("sessions/" + id + ".jsonl"));
  }

  void archive(String id, boolean archived) {
    sql("UPDATE sessions SET archived = ? WHERE id = ?", archived, id);
    sql(
            "SELECT p.id FROM sessions p, sessions c WHERE c.id = ? AND p.id = c.parent_session_id"
                + " AND p.end_reason = 'compression'",
            id)
        .forEach(parent -> archive(parent.path("id").asText(), archived));
  }

  Path addFile(String name) throws IOException {
    return Files.writeString(Files.createDirectories(home.resolve("sessions")).resolve(name), "{}");
  }

  void corrupt() throws IOException {
    Files.writeString(file(), "no database ".repeat(100));
  }

  List<ObjectNode> sql(String statement, Object... arguments) {
    SQLiteConfig config = new SQLiteConfig();
    config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
    try (Connection connection = config.createConnection("jdbc:sqlite:" + file());
        PreparedStatement prepared = connection.prepareStatement(statement)) {
      for (int i = 0; i < arguments.length; i++) {
        prepared.setObject(i + 1, arguments[i]);
      }
      return prepared.execute() ? rows(prepared.getResultSet()) : List.of();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<ObjectNode> rows(ResultSet results) throws SQLException {
    List<ObjectNode> rows = new ArrayList<>();
    while (results.next()) {
      ObjectNode row = Json.object();
      for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
        String column = results.getMetaData().getColumnLabel(i);
        if (results.getObject(i) instanceof Number number) {
          row.put(column, new BigDecimal(number.toString()));
        } else {
          row.put(column, results.getString(i));
        }
      }
      rows.add(row);
    }
    return rows;
  }

  private void create() {
    try {
      Files.createDirectories(home);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    sql("PRAGMA journal_mode = WAL");
    sql(
        """
        CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT NOT NULL, model TEXT,
          model_config TEXT, parent_session_id TEXT, started_at REAL NOT NULL, ended_at REAL,
          end_reason TEXT, message_count INTEGER, cwd TEXT, title TEXT,
          archived INTEGER NOT NULL DEFAULT 0)
        """);
    sql(
        """
        CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, role TEXT NOT NULL,
          content TEXT, tool_calls TEXT, timestamp REAL NOT NULL, active INTEGER NOT NULL DEFAULT 1)
        """);
  }
}
