package dev.sessioncontrol.opencode.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What only the database tells of a session. Adding up its size takes a look at every message, so
 * this is read only for the rows that are handed out.
 *
 * @param bytes of its messages and their parts
 * @param branch that of its workspace, the one place where OpenCode stores a branch
 */
record SessionDetails(long bytes, @Nullable String branch, boolean shared) {
  /** Returns those of the sessions that the database has, by id. */
  static Map<String, SessionDetails> read(Sqlite database, Tables tables, List<String> ids) {
    if (ids.isEmpty()) {
      return Map.of();
    }
    String branch =
        database.columns(tables.sessions()).contains("workspace_id")
                && database.columns("workspace").contains("branch")
            ? "(SELECT branch FROM workspace WHERE id = s.workspace_id)"
            : "NULL";
    ArrayNode wanted = Json.object().arrayNode();
    ids.forEach(wanted::add);
    Map<String, SessionDetails> found = new HashMap<>();
    database
        .query(
            "SELECT id, %s AS bytes, %s AS branch, %s AS share FROM %s s WHERE id IN (SELECT value FROM json_each(?))"
                .formatted(
                    bytes(database, tables),
                    branch,
                    database.columnOrNull(tables.sessions(), "share_url"),
                    tables.sessions()),
            Json.write(wanted))
        .forEach(
            row ->
                found.put(
                    row.requireText("id"),
                    new SessionDetails(
                        row.number("bytes"), row.text("branch"), row.text("share") != null)));
    return found;
  }

  /**
   * Returns the SQL for the size of a session {@code s}. Unlike length, octet_length leaves a long
   * value on the disk.
   */
  static String bytes(Sqlite database, Tables tables) {
    return contentsIn(database, tables)
        .map(" + (SELECT total(octet_length(data)) FROM %s WHERE session_id = s.id)"::formatted)
        .collect(joining("", tables.otherBytes(database), ""));
  }

  /** Returns the tables of what was said. An older OpenCode lacks some. */
  static Stream<String> contentsIn(Sqlite database, Tables tables) {
    return tables.contents().stream()
        .filter(table -> database.columns(table).containsAll(List.of("session_id", "data")));
  }

  SessionRow addTo(SessionRow row) {
    return row.toBuilder().sizeBytes(bytes).gitBranch(branch).build();
  }
}
