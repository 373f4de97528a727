package dev.sessioncontrol.cline.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.LongSet;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.KeyWindow;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Finds sessions in Cline's database, and in the folders that have a manifest and no row. */
final class ClineStore {

  private static final Pattern ID = Pattern.compile("[A-Za-z0-9][\\w.-]{0,199}");
  private static final int LARGEST_MANIFEST = 16 * 1024 * 1024;
  private static final RecordKeys MANIFEST_KEYS =
      RecordKeys.of(
          """
          version session_id pid status started_at cwd model prompt messages_path compaction_path
          metadata title pinned git branch checkpoint
          """,
          "");
  private static final String KEYS =
      "SELECT session_id, started_at, messages_path, parent_session_id, is_subagent FROM sessions";
  private static final String ROWS =
      """
      SELECT session_id, pid, status, started_at, updated_at, cwd, model, messages_path,
        substr(prompt, 1, 1000) AS prompt, metadata_json, parent_session_id, is_subagent
      FROM sessions
      """;

  private ClineStore() {}

  static boolean isId(String id) {
    return ID.matcher(id).matches();
  }

  /** Sorts by the times of the files of messages, which the database does not have. */
  static void list(ClineHome home, KeySnapshot<String> keys, PageRequest request) {
    try (Sqlite database = home.open(request.deadline())) {
      keys.fill(
          request,
          home.storePaths(),
          found -> scan(home, database, found),
          entry ->
              find(home, database, entry.where())
                  .ifPresent(
                      found -> request.page().offer(found.row(), new SessionContent(found))));
    }
  }

  private static void scan(ClineHome home, Sqlite database, KeyWindow.Sink<String> found) {
    BiConsumer<String, JsonNode> add =
        (id, row) ->
            StoreErrors.orReport(
                () -> keyOf(home, id, row).ifPresent(key -> found.add(key, id)), found::report);
    LongSet haveRows = new LongSet(0);
    database.scan(
        KEYS,
        List.of(),
        stored -> {
          JsonNode row = asManifest(stored);
          String id = row.path("session_id").asText();
          haveRows.add(LongSet.hash(id));
          add.accept(id, row);
          return true;
        });
    StoreFiles.forEachEntry(
        home.store(),
        folder -> {
          String id = StoreFiles.name(folder);
          if (!haveRows.contains(LongSet.hash(id)) && isId(id) && !Files.isRegularFile(folder)) {
            add.accept(id, MissingNode.getInstance());
          }
        });
  }

  /** Opens the manifest only of a session that has no row. */
  private static Optional<SortKey> keyOf(ClineHome home, String id, JsonNode row) {
    if (isSubagent(row)) {
      return Optional.empty();
    }
    if (!isId(id)) {
      throw StoreErrors.unreadable(home.database(), Text.quoted(id) + " is not an id", null);
    }
    Session bare = new Session(home, id, row, MissingNode.getInstance());
    return (bare.hasRow() ? Optional.of(bare) : read(home, id, row))
        .map(session -> SortKey.of(session.updatedAt(), session.ref()));
  }

  static Optional<Session> find(ClineHome home, String id, Deadline deadline) {
    try (Sqlite database = home.open(deadline)) {
      return find(home, database, id);
    }
  }

  private static Optional<Session> find(ClineHome home, Sqlite database, String id) {
    JsonNode row =
        database
            .first(ROWS + "WHERE session_id = ?", id)
            .map(ClineStore::asManifest)
            .orElse(MissingNode.getInstance());
    return isSubagent(row) ? Optional.empty() : read(home, id, row);
  }

  static Session require(ClineHome home, SessionRef ref, Deadline deadline) {
    return find(home, ref.id(), deadline).orElseThrow(() -> Refs.gone(ref));
  }

  /** Returns the rows of a session's subagents and teammates, which Cline does not list. */
  static List<JsonNode> subagentsOf(ClineHome home, String id, Deadline deadline) {
    try (Sqlite database = home.open(deadline)) {
      return database.list(ClineStore::asManifest, ROWS + "WHERE parent_session_id = ?", id);
    }
  }

  private static boolean isSubagent(JsonNode row) {
    return row.path("is_subagent").asBoolean() || Json.text(row.path("parent_session_id")) != null;
  }

  private static Optional<Session> read(ClineHome home, String id, JsonNode row) {
    Path file = home.file(id, Session.MANIFEST);
    Optional<String> text = StoreFiles.readText(file, LARGEST_MANIFEST);
    JsonNode manifest = Json.parse(text.orElse(""), MANIFEST_KEYS);
    ClineHome.GENERATIONS.checkFormat(file, manifest.path("version").asLong(), 1);
    if (manifest.path("session_id").asText().equals(id)) {
      return Optional.of(new Session(home, id, row, manifest));
    }
    if (row.isObject()) {
      return Optional.of(new Session(home, id, row, MissingNode.getInstance()));
    }
    if (text.isPresent()) {
      throw StoreErrors.unreadable(file, "it is not the manifest of this session", null);
    }
    return Optional.empty();
  }

  private static JsonNode asManifest(SqlRow row) {
    ObjectNode fields = Json.object();
    row.values().forEach((column, value) -> fields.put(column, value.toString()));
    fields.remove("metadata_json");
    fields.put("is_subagent", row.flag("is_subagent"));
    return fields.set("metadata", Json.parse(row.textOrEmpty("metadata_json"), MANIFEST_KEYS));
  }
}
