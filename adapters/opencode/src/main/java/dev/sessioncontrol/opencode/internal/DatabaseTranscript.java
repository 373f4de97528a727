package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads messages from the database, newest first. A position is a message's time and its id. */
final class DatabaseTranscript {
  private static final Pattern POSITION = Pattern.compile("(-?\\d{1,18}):(.+)");

  // Tool output can be huge, so SQLite picks the parts and only their text is brought over.
  private static final String SPOKEN_PARTS =
      " FROM part WHERE message_id = ? AND CASE WHEN json_valid(data) THEN data ->> 'type' = 'text'"
          + " AND coalesce(data ->> 'synthetic', 0) = 0 AND coalesce(data ->> 'ignored', 0) = 0"
          + " END";

  private DatabaseTranscript() {}

  static void read(Sqlite database, String session, JsonNode revert, TranscriptCollector page) {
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
                  info, texts(database, message, page), row.requireText("position"), page);
        });
  }

  private static List<String> texts(Sqlite database, String message, TranscriptCollector page) {
    // Of the message that only marks the next page, a little shows whether it has text at all.
    String text =
        page.isFull()
            ? "substr(trim(data ->> 'text', char(9, 10, 13, 32)), 1, 100)"
            : "data ->> 'text'";
    if (!page.isFull()) {
      page.checkRoomFor(
          database
              .query("SELECT sum(octet_length(" + text + ")) AS bytes" + SPOKEN_PARTS, message)
              .get(0)
              .number("bytes"));
    }
    return database
        .query("SELECT " + text + " AS text" + SPOKEN_PARTS + " ORDER BY id", message)
        .stream()
        .flatMap(part -> Stream.ofNullable(part.text("text")))
        .toList();
  }
}
