package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.List;
import java.util.Optional;

/** OpenCode 2's tables. A store that it has upgraded also has version 1's {@code session}. */
record Tables2() implements Tables {
  private static final String UPGRADE =
      "SELECT value, time_updated FROM kv WHERE key = 'migration.v1-v2'";

  @Override
  public String sessions() {
    return "session_v2";
  }

  /** So is a session that version 1 unarchived, since its time of 0 was copied. */
  @Override
  public String isArchived(Sqlite database) {
    return "time_archived IS NOT NULL";
  }

  @Override
  public List<Engine> engines() {
    return List.of(Engine.VERSION_2);
  }

  @Override
  public List<String> contents() {
    return List.of("session_message", "session_part");
  }

  /** Attachments are stored once, however many sessions have them. */
  @Override
  public String otherBytes(Sqlite database) {
    return database.hasTable("blob_ref")
        ? "(SELECT total(octet_length(data)) FROM blob WHERE hash IN (SELECT hash FROM blob_ref"
            + " WHERE session_id = s.id))"
        : "0";
  }

  @Override
  public ObjectNode info(SqlRow session) {
    return SessionInfo.of(session, SessionInfo.OF_VERSION_2);
  }

  @Override
  public LastTurn lastTurn(Sqlite database, String id) {
    Optional<SqlRow> row =
        database.first(
            "SELECT %s AS busy, %s AS idle FROM session_v2 WHERE id = ?"
                .formatted(
                    database.columnOrNull(sessions(), "time_busy"),
                    database.columnOrNull(sessions(), "time_idle")),
            id);
    return LastTurn.ofTimes(
        row.map(times -> times.number("busy")).orElse(0L),
        row.map(times -> times.number("idle")).orElse(0L));
  }

  @Override
  public boolean isUpgraded(Sqlite database) {
    return !database.hasTable("session") || endOfUpgrade(database).isPresent();
  }

  @Override
  public Optional<String> unseenUse(Sqlite database) {
    String used = "SELECT count(*) AS used FROM session WHERE time_updated > ?";
    return endOfUpgrade(database)
        .flatMap(end -> database.first(used, end))
        .filter(row -> row.flag("used"))
        .map(
            row ->
                "OpenCode 1 has made or changed %s of its own sessions in %s since OpenCode 2 upgraded that store. Only version 2's are listed: use version 1 itself for those."
                    .formatted(row.number("used"), database.file()));
  }

  @Override
  public Optional<String> olderCopy(Sqlite database, String id) {
    return database.hasTable("session") && database.exists("SELECT 1 FROM session WHERE id = ?", id)
        ? Optional.of(
            "OpenCode 1 keeps its own copy of session %s in %s. Version 1's `opencode session delete %s` removes that."
                .formatted(id, database.file(), id))
        : Optional.empty();
  }

  private static Optional<Long> endOfUpgrade(Sqlite database) {
    return database.hasTable("session") && database.hasTable("kv")
        ? database
            .first(UPGRADE)
            .filter(row -> row.json("value").path("phase").asText().equals("completed"))
            .map(row -> row.number("time_updated"))
        : Optional.empty();
  }
}
