package dev.sessioncontrol.openclaw;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.Zstd;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Writes and reads a generated state folder, without going through the adapter. */
final class StateFolder {
  private static final List<String> SCHEMA =
      List.of(
          "CREATE TABLE session_nodes (session_key TEXT PRIMARY KEY, current_session_id TEXT,"
              + " entry_json TEXT, entry_valid INTEGER, updated_at INTEGER, archived_at INTEGER)",
          "CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT)",
          "CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT)",
          "CREATE VIEW transcript_event_identities AS SELECT session_id, seq, event_json ->> 'id'"
              + " event_id, event_json ->> 'type' event_type FROM transcript_events"
              + " WHERE json_valid(event_json)",
          "PRAGMA user_version = 23");

  final Path path;
  private final AtomicLong clock = new AtomicLong(1_800_000_000_000L);

  StateFolder(Path path) {
    this.path = path;
  }

  static SessionRef ref(String key) {
    return SessionRef.of(HarnessId.OPENCLAW, key, agentOf(key));
  }

  Path database(String agent) {
    return path.resolve("agents/" + agent + "/agent/openclaw-agent.sqlite");
  }

  SessionRef add(String key, String label) {
    return add(key, Json.object().put("label", label));
  }

  /** Adds a conversation with a transcript. It is newer than all before it. */
  SessionRef add(String key, ObjectNode entry) {
    String agent = agentOf(key);
    if (!Files.exists(database(agent))) {
      write("agents/" + agent + "/agent/openclaw-agent.sqlite", "");
      SCHEMA.forEach(statement -> sql(agent, statement));
    }
    String sessionId = entry.path("sessionId").asText(UUID.randomUUID().toString());
    save(key, entry.put("sessionId", sessionId).put("lifecycleRevision", "first"));
    sql(agent, "INSERT OR REPLACE INTO session_windows VALUES (?, ?)", sessionId, key);
    sql(
        agent,
        "INSERT INTO transcript_events (session_id, seq, event_json) VALUES (?, 1, ?)",
        sessionId,
        "{\"type\":\"session\"}");
    return ref(key);
  }

  static ObjectNode message(String role, String text) {
    ObjectNode event = Json.object().put("type", "message");
    ObjectNode message = event.putObject("message").put("role", role).put("timestamp", 7);
    message.putArray("content").addObject().put("type", "text").put("text", text);
    return event;
  }

  void addEvent(String key, ObjectNode event) {
    addEvent(key, Json.write(event));
  }

  void addEvent(String key, String json) {
    sql(
        agentOf(key),
        "INSERT INTO transcript_events (session_id, seq, event_json)"
            + " SELECT session_id, max(seq) + 1, ? FROM transcript_events WHERE session_id = ?",
        json,
        entry(key).orElseThrow().path("sessionId").asText());
  }

  /** Compresses the newest event of the main agent, and notes its role beside it. */
  void packNewestEvent() {
    if (sql(
            "main",
            "SELECT 1 FROM pragma_table_info('transcript_events') WHERE name = 'event_zstd'")
        .isEmpty()) {
      sql("main", "ALTER TABLE transcript_events ADD COLUMN event_zstd BLOB");
      sql("main", "ALTER TABLE transcript_events ADD COLUMN navigation_json TEXT");
    }
    String newest = " WHERE rowid = (SELECT max(rowid) FROM transcript_events)";
    String json = sql("main", "SELECT event_json FROM transcript_events" + newest).get(0);
    sql(
        "main",
        "UPDATE transcript_events SET event_json = NULL, event_zstd = ?, navigation_json ="
            + " json_set('{}', '$.navigation.message.role', event_json ->> '$.message.role')"
            + newest,
        (Object) Zstd.compress(json.getBytes(UTF_8)));
  }

  /**
   * Returns the messages since the latest reset, oldest first, each with its row's number as its
   * id.
   */
  List<ObjectNode> messages(String key) {
    return sql(
            agentOf(key),
            "SELECT json_set(event_json -> 'message', '$.__openclaw.id', 'm' || seq) FROM"
                + " transcript_events JOIN session_nodes ON current_session_id = session_id WHERE"
                + " session_key = ? AND event_json -> 'message' IS NOT NULL AND seq > (SELECT"
                + " coalesce(max(seq), 0) FROM transcript_events WHERE session_id ="
                + " current_session_id AND event_json ->> 'type' = 'reset') ORDER BY seq",
            key)
        .stream()
        .map(json -> (ObjectNode) Json.parse(json))
        .toList();
  }

  void save(String key, ObjectNode entry) {
    entry.put("updatedAt", clock.incrementAndGet());
    sql(
        agentOf(key),
        "INSERT OR REPLACE INTO session_nodes VALUES (?, ?, ?, 1, ?, ?)",
        key,
        entry.path("sessionId").asText(),
        Json.write(entry),
        entry.path("updatedAt").asLong(),
        entry.has("archivedAt") ? entry.path("archivedAt").asLong() : null);
  }

  Optional<ObjectNode> entry(String key) {
    return sql(
            agentOf(key),
            "SELECT entry_json FROM session_nodes WHERE session_key = ? AND entry_valid = 1",
            key)
        .stream()
        .findFirst()
        .map(json -> (ObjectNode) Json.parse(json));
  }

  List<String> keys() {
    return StoreFiles.entries(path.resolve("agents")).stream()
        .flatMap(
            agent ->
                sql(
                    StoreFiles.name(agent),
                    "SELECT session_key FROM session_nodes WHERE entry_valid = 1")
                    .stream())
        .toList();
  }

  boolean hasTranscript(String key) {
    return !sql(
            agentOf(key),
            "SELECT seq FROM transcript_events JOIN session_windows USING (session_id) WHERE"
                + " session_key = ?",
            key)
        .isEmpty();
  }

  /** Does as a delete that keeps the transcript. */
  void leaveTombstone(String key) {
    sql(
        agentOf(key),
        "UPDATE session_nodes SET entry_valid = -1, entry_json = '{}' WHERE session_key = ?",
        key);
  }

  void removeTranscript(String key) {
    sql(
        agentOf(key),
        "DELETE FROM transcript_events WHERE session_id IN (SELECT session_id FROM session_windows"
            + " WHERE session_key = ?)",
        key);
  }

  /** Removes the row, and the transcript unless another key points at it. */
  void remove(String key) {
    sql(agentOf(key), "DELETE FROM session_nodes WHERE session_key = ?", key);
    sql(
        agentOf(key),
        "DELETE FROM transcript_events WHERE session_id NOT IN (SELECT current_session_id FROM"
            + " session_nodes)");
  }

  Path write(String file, String text) {
    try {
      Files.createDirectories(path.resolve(file).getParent());
      return Files.writeString(path.resolve(file), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void corrupt(String agent) {
    write("agents/" + agent + "/agent/openclaw-agent.sqlite", "not a database ".repeat(100));
  }

  synchronized List<String> sql(String agent, String statement, Object... arguments) {
    return Files.exists(database(agent))
        ? Sql.run(database(agent), statement, arguments)
        : List.of();
  }

  private static String agentOf(String key) {
    return key.startsWith("agent:") ? key.split(":", -1)[1] : "main";
  }
}
