package dev.sessioncontrol.goose.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.store.JsonTranscript;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pages through a session's messages. SQLite picks out their text, so no tool output is loaded. */
record GooseTranscript(Sqlite database, TranscriptCollector page) {
  private static final Pattern POSITION = Pattern.compile("(-?\\d{1,18}):(\\d{1,18})");

  /** As seconds this is centuries away, so a larger time is in milliseconds. */
  private static final long LARGEST_SECONDS = 10_000_000_000L;

  private static final String SHOWN =
      " AND CASE WHEN json_valid(metadata_json) THEN metadata_json ->> 'userVisible' END IS NOT 0";
  private static final String TEXT =
      """
      SELECT group_concat(part.value ->> 'text', char(10)) AS text
      FROM messages, json_each(CASE WHEN json_valid(content_json) THEN content_json END) AS part
      WHERE messages.id = ? AND CASE WHEN part.type = 'object' THEN part.value ->> 'type' = 'text'
        AND coalesce(part.value -> '$.annotations.audience', 'user') LIKE '%user%' END
      """;

  static void read(Path file, String session, TranscriptCollector page, Deadline deadline) {
    try (Sqlite database = Sqlite.open(file, deadline)) {
      if (database.isAbsent()) {
        throw StoreErrors.unreadable(file, "no such file", null);
      }
      new GooseTranscript(database, page).fill(session);
    }
  }

  private void fill(String session) {
    List<Object> arguments = new ArrayList<>(List.of(session));
    arguments.addAll(
        page.position()
            .map(position -> start(session, position))
            .orElse(List.of(Long.MAX_VALUE, Long.MAX_VALUE)));
    database.scan(
        "SELECT id, role, created_timestamp FROM messages"
            + " WHERE session_id = ? AND (created_timestamp, id) <= (?, ?)"
            + (database.columns("messages").contains("metadata_json") ? SHOWN : "")
            + " ORDER BY created_timestamp DESC, id DESC",
        arguments,
        this::offer);
  }

  /** Compacting writes every message anew, and so ends the cursors that were given out. */
  private List<Long> start(String session, String position) {
    Matcher parts = POSITION.matcher(position);
    if (parts.matches()) {
      long id = Long.parseLong(parts.group(2));
      if (database.exists("SELECT 1 FROM messages WHERE id = ? AND session_id = ?", id, session)) {
        return List.of(Long.parseLong(parts.group(1)), id);
      }
    }
    throw TranscriptCollector.stalePosition();
  }

  private boolean offer(SqlRow message) {
    long id = message.number("id");
    long time = message.number("created_timestamp");
    return JsonTranscript.message(
            message.requireText("role"),
            database.messageText(page, TEXT, id),
            time > LARGEST_SECONDS ? Instant.ofEpochMilli(time) : Instant.ofEpochSecond(time))
        .map(read -> page.offer(read, time + ":" + id))
        .orElse(true);
  }
}
