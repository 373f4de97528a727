package dev.sessioncontrol.goose.internal;

import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_RESULT;

import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one page of a session's messages. goose marks neither a summary nor what it stores twice,
 * so those are told by the messages beside them.
 */
final class GooseTranscript {
  private static final Pattern POSITION = Pattern.compile("(-?\\d{1,18}):(\\d{1,18})");
  static final SqlRecords RECORDS =
      new SqlRecords("content_json", "messages WHERE id = ?", GooseMessage.KEYS);

  /** For a transcript, SQLite takes a long result out of its message, which spares fetching it. */
  private static final SqlRecords WITHOUT_RESULTS =
      new SqlRecords(
          """
          CASE WHEN octet_length(content_json) > %s
            AND substr(content_json, 1, 23) = '[{"type":"toolResponse"' AND json_valid(content_json)
          THEN json_remove(content_json, '$[0]') ELSE content_json END\
          """
              .formatted(StoredRecord.SHORT),
          RECORDS.source(),
          GooseMessage.KEYS);

  private final SqlRecords records;
  private final Sqlite database;
  private final String session;
  private final TranscriptCollector page;

  /** Without this index of later releases, each page would take a sort, so ids give the order. */
  private final boolean byTime;

  /** The message that is offered once the one before it has been read. */
  private @Nullable GooseMessage held;

  private GooseTranscript(Sqlite database, String session, TranscriptCollector page) {
    this.database = database;
    this.session = session;
    this.page = page;
    this.records = page.wants(TOOL_RESULT) ? RECORDS : WITHOUT_RESULTS;
    this.byTime =
        database.exists("SELECT 1 FROM sqlite_master WHERE name = 'idx_messages_session_created'");
  }

  static ConversationReader open(Path file, String session) {
    return (page, deadline) -> {
      try (Sqlite database = Sqlite.open(file, deadline)) {
        if (database.isAbsent()) {
          throw StoreErrors.unreadable(file, "no such file", null);
        }
        new GooseTranscript(database, session, page).fill();
      }
    };
  }

  private void fill() {
    long created = Long.MAX_VALUE;
    long beyond = Long.MAX_VALUE;
    if (page.position().isPresent()) {
      // Compacting writes every message anew, and so ends the cursors that were given out.
      Matcher place = POSITION.matcher(page.position().get());
      String sql = "SELECT 1 FROM messages WHERE id = ? AND session_id = ?";
      if (!place.matches() || !database.exists(sql, Long.parseLong(place.group(2)), session)) {
        throw TranscriptCollector.stalePosition();
      }
      created = Long.parseLong(place.group(1));
      beyond = Long.parseLong(place.group(2)) + 1;
    }
    if (walk(created, beyond, false, this::advance)) {
      advance(null);
    }
  }

  /** Offers the message that is held, and returns whether more are wanted. */
  private boolean advance(@Nullable GooseMessage older) {
    GooseMessage message = held;
    held = older;
    if (message == null) {
      return true;
    }
    if (!message.content().preview().isArray()) {
      page.passOver(
          "the message " + message.id() + " of " + database.file() + ", which is damaged");
      return true;
    }
    try {
      return message
          .content()
          .offer(meaning(message, older), message.created() + ":" + message.id());
    } catch (IOException e) {
      throw StoreErrors.unreadable(database.file(), e);
    }
  }

  private StoredRecord.Meaning meaning(GooseMessage message, @Nullable GooseMessage older) {
    if (message.isFromUser() && older != null && isCopy(message, older)) {
      return parts -> List.of();
    }
    if (message.isFromUser() && message.isHidden() && !message.isTurnContext()) {
      List<GooseMessage> next = beside(message, true, 3);
      if (!next.isEmpty() && next.get(0).followsSummary()) {
        return message::asSummary;
      }
      if (next.size() == 3 && next.get(1).followsSummary() && wasMoved(message, next.get(2))) {
        return parts -> List.of();
      }
    }
    boolean injected = older != null && older.isCommand() && message.mayBeReplyToCommand();
    boolean thoughtBefore = repeatsThinking(message);
    return parts ->
        message.entries(parts, injected).stream()
            .filter(entry -> !thoughtBefore || entry.kind() != REASONING)
            .toList();
  }

  /**
   * A compaction that nobody asked for stores the last prompt again, after its note. In the middle
   * of a turn, it then stores the turn's context again too.
   */
  private boolean isCopy(GooseMessage message, GooseMessage older) {
    if (message.isTurnContext()) {
      return older.isHidden()
          && beside(older, false, 1).stream().anyMatch(GooseMessage::resumesTurn);
    }
    // Older releases show the copy. In the middle of a turn, they show the prompt itself too.
    return (older.resumesTurn() && (message.isHidden() || repeatsPrompt(message)))
        || (message.isHidden()
            && older.followsSummary()
            && !older.text().contains("at the user's request"));
  }

  /** Returns whether a message has the text of the prompt that the user last saw before it. */
  private boolean repeatsPrompt(GooseMessage message) {
    List<String> texts = new ArrayList<>();
    walk(
        message.created(),
        message.id(),
        false,
        earlier -> {
          if (earlier.isFromUser() && !earlier.isHidden() && !earlier.text().isEmpty()) {
            texts.add(earlier.text());
          }
          return texts.isEmpty();
        });
    return texts.contains(message.text());
  }

  /** Between turns, older releases hide the prompt, and show only its copy after the summary. */
  private static boolean wasMoved(GooseMessage prompt, GooseMessage copy) {
    return copy.isFromUser() && !copy.isHidden() && copy.text().equals(prompt.text());
  }

  /** goose stores each call of one answer as a message with its result, each with the thinking. */
  private boolean repeatsThinking(GooseMessage message) {
    if (!page.wants(REASONING)
        || message.metadata().has("usage")
        || message.parts("thinking").isEmpty()
        || message.parts("toolRequest").isEmpty()) {
      return false;
    }
    return beside(message, false, 2).stream()
        .anyMatch(earlier -> earlier.parts("thinking").equals(message.parts("thinking")));
  }

  /** Returns the nearest messages on one side, the nearest first. */
  private List<GooseMessage> beside(GooseMessage message, boolean later, int count) {
    List<GooseMessage> found = new ArrayList<>();
    walk(message.created(), message.id(), later, next -> found.add(next) && found.size() < count);
    return found;
  }

  /**
   * Visits the messages on one side of a place, and returns whether the visitor wanted them all.
   * The place's own second has a query to itself, since SQLite would else go through all of it.
   */
  private boolean walk(long created, long id, boolean later, Predicate<GooseMessage> visitor) {
    String side = later ? ">" : "<";
    String order = later ? "ASC" : "DESC";
    String byId = "id %s ? ORDER BY id %s".formatted(side, order);
    if (!byTime) {
      return scan(byId, List.of(session, id), visitor);
    }
    return scan("created_timestamp = ? AND " + byId, List.of(session, created, id), visitor)
        && scan(
            "created_timestamp %s ? ORDER BY created_timestamp %s, id %<s".formatted(side, order),
            List.of(session, created),
            visitor);
  }

  private boolean scan(String condition, List<?> arguments, Predicate<GooseMessage> visitor) {
    return database.scan(
        "SELECT id, role, created_timestamp, %s AS metadata, %s FROM messages WHERE session_id = ? AND %s"
            .formatted(
                database.columnOrNull("messages", "metadata_json"), records.columns(), condition),
        arguments,
        row -> visitor.test(message(row)));
  }

  private GooseMessage message(SqlRow row) {
    long id = row.number("id");
    try {
      return new GooseMessage(
          id,
          row.number("created_timestamp"),
          row.textOrEmpty("role"),
          row.json("metadata"),
          records.read(database, row, List.of(id), page));
    } catch (IOException e) {
      throw StoreErrors.unreadable(database.file(), e);
    }
  }
}
