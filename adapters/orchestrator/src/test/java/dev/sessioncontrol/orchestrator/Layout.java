package dev.sessioncontrol.orchestrator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The two ways in which supercode has laid out a profile's {@code state.db}. */
enum Layout {
  ROUTING_TABLE {
    @Override
    void write(Path folder, List<Saved> bindings) throws Exception {
      Path database = folder.resolve("state.db");
      Sql.run(
          database,
          "CREATE TABLE IF NOT EXISTS gateway_routing (scope TEXT, session_key TEXT, entry_json"
              + " TEXT, PRIMARY KEY (scope, session_key))");
      List<Sql.Statement> rewrite =
          new ArrayList<>(List.of(Sql.Statement.of("DELETE FROM gateway_routing")));
      for (Saved saved : bindings) {
        ObjectNode entry = Json.object();
        ObjectNode binding =
            entry.putObject("metadata").putObject("supercode").putObject("binding");
        binding
            .put("started_at", saved.startedAt())
            .put("last_activity_at", saved.lastActivityAt())
            .put("ended_at", saved.endedAt())
            .put("end_reason", saved.endReason());
        binding.putObject("worker").put("harness", "codex").put("session_id", saved.worker());
        ObjectNode key = binding.putObject("key");
        List<String> names = List.of("platform", "kind", "chat_id", "thread_id", "participant_id");
        IntStream.range(0, names.size())
            .filter(i -> !saved.parts().get(i).isEmpty())
            .forEach(i -> key.put(names.get(i), saved.parts().get(i)));
        rewrite.add(
            Sql.Statement.of(
                "INSERT OR REPLACE INTO gateway_routing VALUES (?, ?, ?)",
                scope(folder),
                saved.surface(),
                Json.write(entry)));
      }
      Sql.together(database, rewrite);
    }
  },

  BINDINGS_TABLE {
    @Override
    void write(Path folder, List<Saved> bindings) throws Exception {
      Path database = folder.resolve("state.db");
      Sql.run(
          database,
          "CREATE TABLE IF NOT EXISTS bindings (platform, chat_type, chat_id, thread_id,"
              + " participant_id, worker_harness, worker_session_id, started_at, last_activity_at,"
              + " ended_at, end_reason)");
      List<Sql.Statement> rewrite =
          new ArrayList<>(List.of(Sql.Statement.of("DELETE FROM bindings")));
      for (Saved saved : bindings) {
        List<String> values = new ArrayList<>(saved.parts());
        values.addAll(
            Arrays.asList(
                "codex",
                saved.worker(),
                saved.startedAt(),
                saved.lastActivityAt(),
                saved.endedAt(),
                saved.endReason()));
        rewrite.add(
            Sql.Statement.of(
                "INSERT INTO bindings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values.toArray()));
      }
      Sql.together(database, rewrite);
    }
  };

  /**
   * Replaces the bindings in a profile's folder with these, which are given oldest first. It does
   * so at one stroke, since a request whose caller has given up is carried out beside the next
   * one's reading.
   */
  abstract void write(Path folder, List<Saved> bindings) throws Exception;

  static String scope(Path folder) throws IOException {
    return folder.toRealPath().resolve("sessions").toString();
  }
}
