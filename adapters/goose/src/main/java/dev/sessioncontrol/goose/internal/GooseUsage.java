package dev.sessioncontrol.goose.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.Remainder;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts a session as goose does: its ledger, and what its totals have beyond that, as after an
 * import. A fork starts with neither, so calls need no id. The tokens beside messages are left
 * alone, since a fork copies those and a rewind deletes them.
 */
record GooseUsage(Sqlite database, String session) {
  private static final String LEDGER = "usage_ledger";

  /** Marks the row in which goose enters such totals, at the session's next call. */
  private static final String CARRIED_FORWARD = "carried_forward";

  void offerTo(UsageCollector usage) {
    String totals = "SELECT %s FROM sessions WHERE id = ?";
    database
        .first(totals.formatted(figures("sessions", "accumulated_")), session)
        .ifPresent(row -> offerCalls(new Remainder(call(row).build()), usage));
  }

  private void offerCalls(Remainder unlisted, UsageCollector usage) {
    SqlRow messages = messages();
    usage.bytes(messages.number("bytes"));
    // A sum has no time of its own, and the session's times are those of its import.
    Instant begun = time(messages, "begun");

    if (database.hasTable(LEDGER)) {
      database.scan(
          "SELECT %s, %s FROM %s WHERE session_id = ?"
              .formatted(
                  database.select(LEDGER, List.of("created_timestamp", "model", "cost_source")),
                  figures(LEDGER, ""),
                  LEDGER),
          List.of(session),
          row -> {
            boolean isSum = row.textOrEmpty("cost_source").equals(CARRIED_FORWARD);
            ModelCall call =
                call(row)
                    .time(isSum ? begun : time(row, "created_timestamp"))
                    .model(row.text("model"))
                    .build();
            usage.call(call);
            unlisted.subtract(call);
            return true;
          });
    }
    usage.call(unlisted.toCall(begun));
  }

  /** Unlike length, octet_length leaves a long value on the disk. */
  private SqlRow messages() {
    String sql =
        """
        SELECT total(octet_length(content_json)) + total(octet_length(%s)) AS bytes,
          min(created_timestamp) AS begun FROM messages WHERE session_id = ?
        """
            .formatted(database.columnOrNull("messages", "metadata_json"));
    return database.query(sql, session).get(0);
  }

  /** In a sum, goose writes 0 for the cached tokens that a provider does not report. */
  private String figures(String table, String prefix) {
    return "json_array(%s, %s, nullif(%s, 0), nullif(%s, 0), %s) AS figures"
        .formatted(
            database.columnOrNull(table, prefix + "input_tokens"),
            database.columnOrNull(table, prefix + "output_tokens"),
            database.columnOrNull(table, prefix + "cache_read_tokens"),
            database.columnOrNull(table, prefix + "cache_write_tokens"),
            database.columnOrNull(table, prefix + "cost"));
  }

  private static ModelCall.Builder call(SqlRow row) {
    JsonNode figures = row.json("figures");
    return ModelCall.builder()
        .tokens(
            Tokens.of(figures.path(0), figures.path(1), figures.path(2), figures.path(3))
                .lessCachedInput()
                .counts())
        .cost(Json.amount(figures.path(4)));
  }

  private static @Nullable Instant time(SqlRow row, String column) {
    return row.has(column) ? GooseMessage.time(row.number(column)) : null;
  }
}
