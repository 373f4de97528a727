package dev.sessioncontrol.orchestrator.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads a profile's {@code state.db}, whose layout depends on the supercode that saved it. The file
 * also holds message texts, so only the table of bindings is touched.
 */
final class BindingStore {
  private static final String ROUTING_TABLE = "gateway_routing";
  private static final String OLDER_TABLE = "bindings";

  private static final Generations GENERATIONS = new Generations("supercode");

  private BindingStore() {}

  /** A supercode that writes the routing table ignores an older table that is left beside it. */
  static Bindings read(OrchestratorHome home, Deadline deadline) {
    try (Sqlite database = Sqlite.open(home.database(), deadline)) {
      GENERATIONS.checkNoSuccessor(database, ROUTING_TABLE);
      BindingIds ids = new BindingIds(home.profile());
      if (database.hasTable(ROUTING_TABLE)) {
        return readRoutingTable(home, database, ids);
      }
      return new Bindings(
          database.hasTable(OLDER_TABLE) ? readOlderTable(database, ids) : List.of(), List.of());
    }
  }

  /** Holds one entry for each surface: its live binding, or else its last. */
  private static Bindings readRoutingTable(OrchestratorHome home, Sqlite database, BindingIds ids) {
    String scope = Folders.real(home.folder().resolve("sessions")).toString();
    List<Binding> bindings = new ArrayList<>();
    List<String> damage = new ArrayList<>();
    for (SqlRow row :
        database.query(
            "SELECT session_key, entry_json FROM "
                + ROUTING_TABLE
                + " WHERE scope IN (?, ?) ORDER BY session_key",
            scope,
            // How supercode spells a real path on Windows.
            "\\\\?\\" + scope)) {
      JsonNode entry = row.json("entry_json");
      JsonNode own = entry.at("/metadata/supercode");
      if (own.at("/binding/key").isObject()) {
        bindings.add(decode(own.path("binding"), ids));
      } else if (!entry.isObject() || !own.isMissingNode()) {
        String why = "the entry " + Text.quoted(row.textOrEmpty("session_key")) + " is damaged";
        damage.add(StoreErrors.unreadable(home.database(), why, null).getMessage());
      }
      // Any other entry is one of Hermes, which shares this table.
    }
    return new Bindings(bindings, damage);
  }

  private static Binding decode(JsonNode binding, BindingIds ids) {
    Surface surface =
        Surface.of(
            Stream.of("platform", "kind", "chat_id", "thread_id", "participant_id")
                .map(part -> binding.path("key").path(part).textValue()));
    String startedAt = binding.path("started_at").asText("");
    return new Binding(
        ids.next(surface, startedAt),
        surface,
        Binding.worker(
            Json.text(binding.at("/worker/harness")), Json.text(binding.at("/worker/session_id"))),
        startedAt,
        Json.text(binding.path("last_activity_at")),
        Binding.End.of(Json.text(binding.path("ended_at")), Json.text(binding.path("end_reason"))));
  }

  /** Holds every binding that a surface has had. */
  private static List<Binding> readOlderTable(Sqlite database, BindingIds ids) {
    String sql =
        "SELECT platform, chat_type, chat_id, thread_id, participant_id, worker_harness,"
            + " worker_session_id, started_at, last_activity_at, ended_at, end_reason FROM "
            + OLDER_TABLE
            + " ORDER BY coalesce(ended_at, '') = '', ended_at, rowid";
    return database.list(row -> decode(row, ids), sql);
  }

  private static Binding decode(SqlRow row, BindingIds ids) {
    Surface surface =
        Surface.of(
            Stream.of("platform", "chat_type", "chat_id", "thread_id", "participant_id")
                .map(row::text));
    String startedAt = row.textOrEmpty("started_at");
    return new Binding(
        ids.next(surface, startedAt),
        surface,
        Binding.worker(row.text("worker_harness"), row.text("worker_session_id")),
        startedAt,
        row.text("last_activity_at"),
        Binding.End.of(row.text("ended_at"), row.text("end_reason")));
  }
}
