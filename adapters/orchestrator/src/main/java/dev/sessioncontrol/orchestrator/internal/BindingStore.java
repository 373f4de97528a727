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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a profile's {@code state.db}, whose layout depends on the supercode that saved it. The file
 * also holds message texts, so only the table of bindings is touched.
 */
final class BindingStore {
  private static final String ROUTING_TABLE = "gateway_routing";
  private static final String OLDER_TABLE = "bindings";

  private static final Generations GENERATIONS =
      Generations.of("supercode").laterIfSuccessorOf(ROUTING_TABLE);

  private final String profile;
  private final Path folder;
  private final Path file;

  BindingStore(String profile, Path folder) {
    this.profile = profile;
    this.folder = folder;
    this.file = folder.resolve("state.db");
  }

  Path folder() {
    return folder;
  }

  /** A supercode that writes the routing table ignores an older table that is left beside it. */
  Bindings read(Deadline deadline) {
    Optional<Sqlite> opened = Sqlite.open(file, deadline);
    if (opened.isEmpty()) {
      return Bindings.none();
    }
    try (Sqlite database = opened.get()) {
      GENERATIONS.check(file, database);
      if (database.hasTable(ROUTING_TABLE)) {
        return readRoutingTable(database);
      }
      return database.hasTable(OLDER_TABLE) ? readOlderTable(database) : Bindings.none();
    }
  }

  /** Holds one entry for each surface: its live binding, or else its last. */
  private Bindings readRoutingTable(Sqlite database) {
    String scope = Folders.real(folder.resolve("sessions")).toString();
    BindingIds ids = new BindingIds(profile);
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
        String key = Text.quoted(row.textOrEmpty("session_key"));
        damage.add(
            StoreErrors.unreadable(file, "the entry " + key + " is damaged", null).getMessage());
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
  private Bindings readOlderTable(Sqlite database) {
    BindingIds ids = new BindingIds(profile);
    List<Binding> bindings = new ArrayList<>();
    for (SqlRow row :
        database.query(
            "SELECT platform, chat_type, chat_id, thread_id, participant_id, worker_harness,"
                + " worker_session_id, started_at, last_activity_at, ended_at, end_reason FROM "
                + OLDER_TABLE
                + " ORDER BY coalesce(ended_at, '') = '', ended_at, rowid")) {
      bindings.add(decode(row, ids));
    }
    return new Bindings(bindings, List.of());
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
