package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.List;

/** Counts a session in the database. SQLite picks the figures out, so that no text is fetched. */
record DatabaseUsage(Sqlite database, Generation generation, String session) {
  /** Those of a session's columns that {@link SessionCalls} reads. */
  private static final List<String> TOTALS =
      List.of(
          "time_created",
          "fork_session_id",
          "cost",
          "tokens_input",
          "tokens_output",
          "tokens_reasoning",
          "tokens_cache_read",
          "tokens_cache_write");

  private static final String FIGURES =
      """
      CASE WHEN json_valid(data) THEN json_object(
        'time', data -> 'time', 'model', data -> 'model', 'modelID', data -> 'modelID',
        'tokens', data -> 'tokens', 'cost', data -> 'cost') END\
      """;

  /** The end of a step is short, so a longer part is left on the disk. */
  private static final String STEPS =
      """
      (SELECT json_group_array(CASE WHEN json_valid(data) THEN json(data) END ORDER BY id) FROM part
       WHERE message_id = m.id
         AND CASE WHEN octet_length(data) < 65536 THEN instr(data, '"step-finish"') END)\
      """;

  void offerTo(UsageCollector usage) {
    Tables tables = generation.tables();
    String query =
        "SELECT %s, %s + %s AS bytes FROM %s s WHERE id = ?"
            .formatted(
                database.select(tables.sessions(), TOTALS),
                SessionDetails.bytes(database, tables),
                bytesOfEvents(),
                tables.sessions());
    database
        .first(query, session)
        .ifPresent(
            row -> {
              usage.bytes(row.number("bytes"));
              SessionCalls calls =
                  new SessionCalls(generation, tables.info(row), this::exists, usage);
              tables.engines().forEach(engine -> addMessages(engine, calls, usage));
              calls.finish();
            });
  }

  /** Version 1 logs each change of a part, which takes more room than the parts do. */
  private String bytesOfEvents() {
    return database.columns("event").containsAll(List.of("aggregate_id", "data"))
        ? "(SELECT total(octet_length(data)) FROM event WHERE aggregate_id = s.id)"
        : "0";
  }

  private boolean exists(String id) {
    return database.exists("SELECT 1 FROM " + generation.tables().sessions() + " WHERE id = ?", id);
  }

  private void addMessages(Engine engine, SessionCalls calls, UsageCollector usage) {
    MessageTables tables = MessageTables.of(engine);
    if (!tables.areIn(database)) {
      return;
    }
    database.scan(
        "SELECT id, %s AS figures, %s AS steps FROM %s m WHERE session_id = ?"
            .formatted(FIGURES, engine == Engine.CLASSIC ? STEPS : "NULL", tables.messages()),
        List.of(session),
        row -> {
          String id = row.requireText("id");
          if (row.has("figures")) {
            calls.add(engine, id, message(engine, row));
          } else {
            usage.problem(Omissions.passedOver(SqlRecords.damaged(database, List.of(id))).text());
          }
          return true;
        });
  }

  private static JsonNode message(Engine engine, SqlRow row) {
    JsonNode figures = row.json("figures");
    return engine == Engine.CLASSIC
        ? Json.object().<ObjectNode>set("info", figures).set("parts", row.json("steps"))
        : figures;
  }
}
