package dev.sessioncontrol.hermes.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The ids of a conversation's messages, each at its place: by segment, then as they were stored.
 * Hermes has no index in that order, so it is learnt once.
 */
final class MessageIds {
  private final long[] ids;

  /** The place after the last message of each segment. */
  private final int[] ends;

  MessageIds(Sqlite database, List<String> segments) {
    LongStream.Builder all = LongStream.builder();
    ends = new int[segments.size()];
    for (int segment = 0; segment < ends.length; segment++) {
      // One text is several times quicker to fetch than a row for each id.
      String sql = "SELECT group_concat(id) || ',' AS ids FROM messages WHERE session_id = ?";
      String text = database.query(sql, segments.get(segment)).get(0).textOrEmpty("ids");
      ends[segment] = startOf(segment);
      for (int from = 0; from < text.length(); from = text.indexOf(',', from) + 1) {
        all.add(Long.parseLong(text, from, text.indexOf(',', from), 10));
        ends[segment]++;
      }
    }
    ids = all.build().toArray();
    for (int segment = 0; segment < ends.length; segment++) {
      Arrays.sort(ids, startOf(segment), ends[segment]);
    }
  }

  int size() {
    return ids.length;
  }

  /** Returns the place of a message, or -1. */
  int placeOf(long id) {
    return IntStream.range(0, ends.length)
        .map(segment -> Arrays.binarySearch(ids, startOf(segment), ends[segment], id))
        .filter(place -> place >= 0)
        .findFirst()
        .orElse(-1);
  }

  boolean isInNewestSegment(int place) {
    return place >= startOf(ends.length - 1);
  }

  /**
   * Visits the rows at some places, in that order, and returns whether the visitor wanted them all.
   * Each has a column named "place" too.
   */
  boolean scan(
      Sqlite database,
      IntStream places,
      String columns,
      String condition,
      Predicate<SqlRow> visitor) {
    String sql =
        """
        SELECT place, %s FROM (SELECT CAST(key AS INTEGER) AS place, atom AS wanted FROM json_each(?))
        CROSS JOIN messages ON id = wanted WHERE %s
        """;
    String wanted =
        places.mapToObj(place -> "\"" + place + "\":" + ids[place]).collect(joining(",", "{", "}"));
    return database.scan(sql.formatted(columns, condition), List.of(wanted), visitor);
  }

  /** Returns the first place of the segment that a place is in. */
  int startAround(int place) {
    return IntStream.of(ends).filter(end -> end <= place).max().orElse(0);
  }

  /** Returns the first place of a segment, or for the one after the last, the size. */
  int startOf(int segment) {
    return segment == 0 ? 0 : ends[segment - 1];
  }
}
