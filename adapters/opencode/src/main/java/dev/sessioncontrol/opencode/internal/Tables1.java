package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.List;
import java.util.Optional;

/** OpenCode 1's tables. */
record Tables1() implements Tables {
  private static final String NEWEST_FIRST = " ORDER BY time_created DESC, id DESC";

  @Override
  public String sessions() {
    return "session";
  }

  /** A time of 0 is how an unarchive is stored. */
  @Override
  public String isArchived(Sqlite database) {
    return "coalesce(" + database.columnOrNull("session", "time_archived") + ", 0) <> 0";
  }

  @Override
  public List<Engine> engines() {
    return List.of(Engine.CLASSIC, Engine.API);
  }

  @Override
  public List<String> contents() {
    return List.of("message", "part", "session_message");
  }

  @Override
  public String otherBytes(Sqlite database) {
    return "0";
  }

  @Override
  public ObjectNode info(SqlRow session) {
    return SessionInfo.of(session, SessionInfo.OF_VERSION_1);
  }

  @Override
  public LastTurn lastTurn(Sqlite database, String id) {
    String classic = "SELECT id, data FROM message WHERE session_id = ?" + NEWEST_FIRST;
    return LastTurn.ofEngines(newest(database, "message", classic, id), newestOfApi(database, id));
  }

  @Override
  public boolean isUpgraded(Sqlite database) {
    return true;
  }

  @Override
  public Optional<String> unseenUse(Sqlite database) {
    return Optional.empty();
  }

  @Override
  public Optional<String> olderCopy(Sqlite database, String id) {
    return Optional.empty();
  }

  static JsonNode newestOfApi(Sqlite database, String id) {
    // A prompt waits in a table of its own until the engine takes it up.
    JsonNode waiting =
        newest(
            database,
            "session_input",
            "SELECT id, json_object('time', json_object('created', time_created)) AS data FROM"
                + " session_input WHERE session_id = ? AND promoted_seq IS NULL ORDER BY"
                + " time_created DESC",
            id);
    return waiting.isObject()
        ? waiting
        : newest(
            database,
            "session_message",
            "SELECT id, data FROM session_message WHERE session_id = ? AND type IN ('"
                + String.join("', '", LastTurn.TURN_TYPES)
                + "')"
                + NEWEST_FIRST,
            id);
  }

  /** Returns a query's first message, with its id. An older OpenCode lacks some of the tables. */
  private static JsonNode newest(Sqlite database, String table, String query, String session) {
    Optional<SqlRow> row =
        database.hasTable(table) ? database.first(query, session) : Optional.empty();
    return row.isPresent() && row.get().json("data") instanceof ObjectNode message
        ? message.put("id", row.get().requireText("id"))
        : MissingNode.getInstance();
  }
}
