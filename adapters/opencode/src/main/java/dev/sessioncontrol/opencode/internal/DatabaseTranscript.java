package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads messages from the database, newest first. A position is a message's time and its id. */
record DatabaseTranscript(Function<Deadline, Sqlite> opener, String session)
    implements ConversationReader {
  private static final Pattern POSITION = Pattern.compile("(-?\\d{1,18}):(.+)");

  // Tool output can be huge, so SQLite picks the parts and only their text is brought over.
  private static final String SPOKEN_PARTS =
      """
      SELECT data ->> 'text' AS text FROM part
      WHERE message_id = ? AND CASE WHEN json_valid(data) THEN data ->> 'type' = 'text'
        AND coalesce(data ->> 'synthetic', 0) = 0 AND coalesce(data ->> 'ignored', 0) = 0 END
      ORDER BY id
      """;

  @Override
  public void read(TranscriptCollector page, Deadline deadline) {
    try (Sqlite database = opener.apply(deadline)) {
      read(database, page);
    }
  }

  private void read(Sqlite database, TranscriptCollector page) {
    String undo =
        "SELECT "
            + database.columnOrNull("session", "revert")
            + " AS undo FROM session WHERE id = ?";
    JsonNode revert =
        Json.parse(database.first(undo, session).map(row -> row.text("undo")).orElse(""));
    // Text sorts after every number, so this position is past the newest message.
    Object time = "";
    String id = "";
    if (page.position().isPresent()) {
      Matcher position = POSITION.matcher(page.position().get());
      if (!position.matches()) {
        throw TranscriptCollector.stalePosition();
      }
      time = Long.parseLong(position.group(1));
      id = position.group(2);
    }
    database.scan(
        "SELECT id, time_created || ':' || id AS position,"
            + " CASE WHEN json_valid(data) THEN json_remove(data, '$.summary.diffs') END AS info"
            + " FROM message WHERE session_id = ? AND (time_created, id) <= (?, ?)"
            + " ORDER BY time_created DESC, id DESC",
        List.of(session, time, id),
        row -> {
          String message = row.requireText("id");
          JsonNode info = row.json("info");
          return !ShownMessages.isShown(message, info, revert)
              || ShownMessages.offer(
                  info,
                  database.messageText(page, SPOKEN_PARTS, message),
                  row.requireText("position"),
                  page);
        });
  }
}
