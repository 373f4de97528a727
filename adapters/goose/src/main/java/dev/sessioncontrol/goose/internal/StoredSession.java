package dev.sessioncontrol.goose.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.SqlRow;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;

/**
 * One row of goose's table of sessions.
 *
 * @param name the exact text that a rename replaces
 * @param incarnation the time of creation. goose gives the id of the day's newest session to the
 *     next one, if it is deleted
 * @param listed false for the kinds that goose keeps for itself
 */
record StoredSession(SessionRow row, String name, String incarnation, boolean listed) {
  private static final Set<String> UNLISTED = Set.of("hidden", "terminal", "gateway", "sub_agent");

  static StoredSession of(SqlRow columns) {
    String type = Objects.requireNonNullElse(columns.text("session_type"), "user");
    String parent = type.equals("sub_agent") ? columns.text("parent_session_id") : null;
    String name = columns.textOrEmpty("name");

    Instant created = columns.time("created");
    SessionRow row =
        SessionRow.builder(
                ref(columns.requireText("id")), Instant.ofEpochMilli(columns.number("updated")))
            .title(name.isEmpty() ? columns.text("description") : name)
            .cwd(columns.text("working_dir"))
            .createdAt(created)
            .archived(columns.has("archived_at"))
            .parent(parent == null ? null : ref(parent))
            .model(Json.text(columns.json("model_config_json").path("model_name")))
            .build();
    return new StoredSession(
        row, name, Objects.toString(created, ""), parent != null || !UNLISTED.contains(type));
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.GOOSE, id);
  }
}
