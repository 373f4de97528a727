package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.store.JsonTranscript;
import dev.sessioncontrol.support.internal.store.SqlRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pages backwards through a conversation, across its compressions. At each of those Hermes stores
 * the first messages again, then a summary, then the last messages again. Each is given once.
 */
record HermesTranscript(Schema schema, List<String> segments) {
  /** Also the most messages that a compression is taken to have stored again. */
  private static final int WINDOW = 200;

  private static final int START = 400;
  private static final int COMPARED = 100;

  /** A message without its text, which may be long. */
  private record Entry(long id, String role, String start, long bytes, @Nullable Instant time) {
    static Entry of(SqlRow row) {
      return new Entry(
          row.number("id"),
          row.requireText("role"),
          row.textOrEmpty("start"),
          row.number("bytes"),
          row.time("time"));
    }

    /**
     * Returns what a copy has in common with its original, or nothing for a message with no text.
     */
    Optional<String> likeness() {
      String said = InjectedText.removeFrom(start).strip();
      return said.isEmpty()
          ? Optional.empty()
          : Optional.of(role + " " + said.substring(0, Math.min(said.length(), COMPARED)));
    }
  }

  void read(TranscriptCollector page) {
    long newest = page.position().map(this::idAt).orElse(Long.MAX_VALUE);
    long repeatedFrom = Long.MAX_VALUE;
    for (List<Entry> window = upTo(newest);
        !window.isEmpty();
        window = upTo(window.get(window.size() - 1).id() - 1)) {
      for (Entry entry : window) {
        if (entry.id() < repeatedFrom && !offer(entry, page)) {
          return;
        }
        if (InjectedText.isSummary(entry.start())) {
          repeatedFrom = Math.min(repeatedFrom, oldestRepeated(entry));
        }
      }
    }
  }

  private boolean offer(Entry entry, TranscriptCollector page) {
    if (entry.bytes() == 0) {
      return true;
    }
    // Of the message that only marks the next page, it is enough to know that it has text.
    boolean startWillDo = page.isFull() && entry.likeness().isPresent();
    if (!page.isFull()) {
      page.checkRoomFor(entry.bytes());
    }
    String text = InjectedText.removeFrom(startWillDo ? entry.start() : textOf(entry));
    return JsonTranscript.message(entry.role(), text, entry.time())
        .map(message -> page.offer(message, Long.toString(entry.id())))
        .orElse(true);
  }

  /**
   * Returns the id from which the messages before a summary are given elsewhere: first those that
   * follow the summary too, then the copies of the conversation's beginning.
   */
  private long oldestRepeated(Entry summary) {
    List<Entry> before = new ArrayList<>(spoken(upTo(summary.id() - 1)));
    Collections.reverse(before);
    int head = overlap(before, spoken(from(0)));
    int tail = overlap(before.subList(0, before.size() - head), spoken(from(summary.id())));
    return head + tail == 0 ? summary.id() : before.get(before.size() - head - tail).id();
  }

  /** Returns how many entries at the end of one list are repeated by others at another's start. */
  private static int overlap(List<Entry> ending, List<Entry> starting) {
    List<Optional<String>> end = ending.stream().map(Entry::likeness).toList();
    List<Optional<String>> start = starting.stream().map(Entry::likeness).toList();
    for (int size = Math.min(end.size(), start.size()); size > 0; size--) {
      int first = end.size() - size;
      if (ending.get(first).id() != starting.get(0).id()
          && end.subList(first, end.size()).equals(start.subList(0, size))) {
        return size;
      }
    }
    return 0;
  }

  private static List<Entry> spoken(List<Entry> entries) {
    return entries.stream().filter(entry -> entry.likeness().isPresent()).toList();
  }

  private long idAt(String position) {
    if (!position.matches("\\d{1,18}") || window("=", Long.parseLong(position), "ASC").isEmpty()) {
      throw TranscriptCollector.stalePosition();
    }
    return Long.parseLong(position);
  }

  private List<Entry> upTo(long id) {
    return window("<=", id, "DESC");
  }

  private List<Entry> from(long id) {
    return window(">=", id, "ASC");
  }

  /** The ids are chosen first, so that no text outside the window is read. */
  private List<Entry> window(String comparison, long id, String direction) {
    String sql =
        """
        SELECT id, role, substr(said, 1, %d) AS start,
          length(CAST(said AS BLOB)) AS bytes,
          CAST(timestamp * 1000 AS INTEGER) AS time
        FROM (SELECT id, role, timestamp, %s AS said FROM messages WHERE id IN (
          SELECT id FROM messages WHERE session_id IN (%s) AND id %s ?
            AND role IN ('user', 'assistant') AND %s ORDER BY id %s LIMIT %d))
        ORDER BY id %s
        """
            .formatted(
                START,
                Schema.MESSAGE_TEXT,
                String.join(", ", Collections.nCopies(segments.size(), "?")),
                comparison,
                schema.isNotUndone(),
                direction,
                WINDOW,
                direction);
    Object[] arguments = Stream.concat(segments.stream(), Stream.of(id)).toArray();
    return schema.database().list(Entry::of, sql, arguments);
  }

  private String textOf(Entry entry) {
    String sql = "SELECT " + Schema.MESSAGE_TEXT + " AS said FROM messages WHERE id = ?";
    return schema.database().query(sql, entry.id()).get(0).textOrEmpty("said");
  }
}
