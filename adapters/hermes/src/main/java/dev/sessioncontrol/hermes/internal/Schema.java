package dev.sessioncontrol.hermes.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The SQL for one database. Hermes adds columns without a new version, so they are looked up. */
record Schema(Sqlite database) {
  private static final List<String> AS_STORED =
      List.of(
          "id",
          "source",
          "title",
          "model",
          "model_config",
          "cwd",
          "git_branch",
          "parent_session_id",
          "end_reason",
          "archived",
          "pinned",
          "hidden");

  /** Follows a column of ids, and takes {@link Conversation#idsAsJson}. */
  static final String IN_IDS = " IN (SELECT value FROM json_each(?))";

  /** Hermes stores a message with pictures as a marker and a JSON array of parts. */
  static final String HAS_PARTS =
      "substr(CAST(content AS BLOB), 1, 6) = CAST(char(0) || 'json:' AS BLOB)";

  static final String PARTS = "CAST(substr(CAST(content AS BLOB), 7) AS TEXT)";

  /** A message's text, without its pictures. */
  static final String MESSAGE_TEXT =
      """
      CASE WHEN %s THEN (
        SELECT group_concat(part.value ->> 'text', char(10))
        FROM json_each(CASE WHEN json_valid(%s) THEN %<s ELSE '[]' END) AS part
        WHERE part.type = 'object')
      ELSE content END\
      """
          .formatted(HAS_PARTS, PARTS);

  /** Returns a SELECT for {@link #segment}, up to its condition. */
  String selectSegments() {
    String newestMessage = "(SELECT max(timestamp) FROM messages WHERE session_id = sessions.id)";
    String lastActive =
        "coalesce(nullif(max(coalesce("
            + newestMessage
            + ", 0), coalesce("
            + session("last_activity_at")
            + ", 0)), 0), started_at)";
    return "SELECT "
        + String.join(
            ", ",
            database.select("sessions", AS_STORED),
            millis("started_at") + " AS started",
            millis(session("ended_at")) + " AS ended",
            millis(lastActive) + " AS last_active")
        + " FROM sessions WHERE ";
  }

  /** Returns the condition for the messages that the model is given. */
  String isLive() {
    return "coalesce(" + message("active") + ", 1) <> 0";
  }

  /** Returns the condition for those, and for the messages that a compression has put away. */
  String isNotUndone() {
    return "(" + isLive() + " OR " + message("compacted") + ")";
  }

  /**
   * Returns the condition for the messages that are marked as not the user's or the model's: what a
   * bot overheard in a group, and the notices of later releases.
   */
  String isInjected() {
    return """
    coalesce(%s OR %s IN ('hidden', 'process_complete', 'async_delegation_complete', 'failed_turn',
      'auto_continue', 'model_switch', 'personality_switch', 'internal_notification'), 0)\
    """
        .formatted(message("observed"), message("display_kind"));
  }

  /** Returns an aggregate for the size of the long columns of messages. */
  String bytesOfMessages() {
    return Stream.of(
            "content",
            "api_content",
            "tool_calls",
            "reasoning",
            "reasoning_content",
            "reasoning_details",
            "codex_reasoning_items",
            "codex_message_items")
        .map(column -> "total(octet_length(" + message(column) + "))")
        .collect(joining(" + "));
  }

  /** Returns the name of a column of sessions, or NULL if there is none. */
  String session(String column) {
    return database.columnOrNull("sessions", column);
  }

  String message(String column) {
    return database.columnOrNull("messages", column);
  }

  static Segment segment(SqlRow row) {
    Instant started = requireNonNullElse(row.time("started"), Instant.EPOCH);
    return new Segment(
        row.requireText("id"),
        row.textOrEmpty("source"),
        row.textOrEmpty("title"),
        row.text("model"),
        row.text("cwd"),
        row.text("git_branch"),
        row.text("parent_session_id"),
        Segment.Origin.of(row.json("model_config")),
        started,
        requireNonNullElse(row.time("last_active"), started),
        row.time("ended"),
        row.textOrEmpty("end_reason"),
        row.flag("archived"),
        row.flag("hidden"),
        row.has("pinned") ? row.flag("pinned") : null);
  }

  private static String millis(String seconds) {
    return "CAST(" + seconds + " * 1000 AS INTEGER)";
  }
}
