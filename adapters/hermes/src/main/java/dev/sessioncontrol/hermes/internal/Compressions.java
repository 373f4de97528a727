package dev.sessioncontrol.hermes.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.SqlRow;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the rows that compressions stored again. Each stores the first messages (its head), a
 * summary, and the last messages (its tail), and marks none as a copy. The originals are the ones
 * to give, since a copy may have lost its pictures, its tool's output and its time.
 *
 * <p>Only the neighbourhood of a page is searched, and what is found is kept.
 */
final class Compressions {
  /** The most rows that a tail is taken to have, and the size of a block that is searched. */
  private static final int REACH = 1000;

  private static final int LONGEST_HEAD = 50;
  private static final int COMPARED = 100;

  private static final String IS_SUMMARY =
      "CASE WHEN role IN ('user', 'assistant') AND octet_length(content) <= %s THEN %s END"
          .formatted(
              StoredRecord.SHORT,
              Summary.STARTS.stream()
                  .map(
                      start ->
                          "instr(substr(%s, 1, 30), '%s') = 1"
                              .formatted(Schema.MESSAGE_TEXT, start))
                  .collect(joining(" OR ")));

  /**
   * A row, with what a copy has in common with its original.
   *
   * @param likeness empty for a summary that stands alone
   * @param live the model is still given it, so nothing is a copy of it
   * @param injected Hermes wrote it, and may have kept it from the store until a compression
   */
  private record Mark(
      int place, String role, String likeness, boolean undone, boolean live, boolean injected) {
    boolean isCopiedBy(Mark other) {
      return !live && role.equals(other.role) && likeness.equals(other.likeness);
    }
  }

  private final MessageIds ids;
  private final BitSet searchedBlocks = new BitSet();
  private final BitSet summaries = new BitSet();
  private final BitSet settled = new BitSet();
  private final BitSet omitted = new BitSet();
  private final BitSet undone = new BitSet();
  private final BitSet tails = new BitSet();

  Compressions(MessageIds ids) {
    this.ids = ids;
  }

  /** Learns all that concerns the rows from one place up to another. */
  void settle(Schema schema, int from, int to) {
    int start = Math.max(0, from - REACH);
    int end = Math.min(ids.size(), to + REACH);
    search(schema, start, end + LONGEST_HEAD);
    for (int at = summaries.nextSetBit(start);
        at >= 0 && at < end;
        at = summaries.nextSetBit(at + 1)) {
      if (!settled.get(at)) {
        settleSummary(schema, at);
        settled.set(at);
      }
    }
  }

  /** Returns whether a row gives nothing: it is in a head, or its copy was undone. */
  boolean isOmitted(int place) {
    return omitted.get(place) || undone.get(place);
  }

  /** Returns whether the row's copy was undone. */
  boolean isUndone(int place) {
    return undone.get(place);
  }

  boolean isSummary(int place) {
    return summaries.get(place);
  }

  /** Returns where what the model was given began, when the rows before a place were all. */
  int startOfContext(Schema schema, int end) {
    int summary = summaryBefore(schema, end);
    return summary < 0 ? 0 : headOf(schema, summary);
  }

  boolean isInTail(int place) {
    return tails.get(place);
  }

  private void settleSummary(Schema schema, int summary) {
    search(schema, Math.max(0, summary - REACH), summary + REACH);
    int next = summaries.nextSetBit(summary + 1);
    if (next >= 0 && next - summary <= LONGEST_HEAD && headOf(schema, next) <= summary) {
      // An earlier summary, as a part of the next one's head.
      return;
    }
    int head = headOf(schema, summary);
    omitted.set(head, summary);
    int oldest = Math.max(summary - REACH, summaries.previousSetBit(head - 1));
    List<Mark> before = kept(marks(schema, oldest, head));
    List<Mark> after =
        marks(schema, summary, Math.min(summary + REACH, next < 0 ? ids.size() : next)).stream()
            .filter(mark -> mark.place() != summary || !mark.likeness().isEmpty())
            .toList();
    int first = 0;
    while (first < before.size() && !markTail(before.subList(first, before.size()), after)) {
      first++;
    }
  }

  /**
   * Returns where the head before a summary begins. It repeats the beginning of the conversation,
   * or else of what an earlier compression without a head left, which is that one's summary.
   */
  private int headOf(Schema schema, int summary) {
    List<Mark> before = kept(marks(schema, summary - LONGEST_HEAD, summary));
    List<Mark> opening = kept(marks(schema, 0, LONGEST_HEAD));
    for (int first = 0; first < before.size(); first++) {
      List<Mark> head = before.subList(first, before.size());
      int place = head.get(0).place();
      if (repeats(head, opening) || (summaries.get(place) && repeatsEarlierSummary(schema, head))) {
        return place;
      }
    }
    return summary;
  }

  /** The nearest summary may follow a head that began with the very same one, so two are tried. */
  private boolean repeatsEarlierSummary(Schema schema, List<Mark> head) {
    int earlier = head.get(0).place();
    for (int tried = 0; tried < 2 && earlier >= 0; tried++) {
      earlier = summaryBefore(schema, earlier);
      if (earlier >= 0
          && head.size() > 1
          && repeats(head, kept(marks(schema, earlier, earlier + LONGEST_HEAD)))) {
        return true;
      }
    }
    return false;
  }

  private static boolean repeats(List<Mark> head, List<Mark> originals) {
    return head.size() <= originals.size()
        && originals.get(head.size() - 1).place() < head.get(0).place()
        && IntStream.range(0, head.size()).allMatch(i -> originals.get(i).isCopiedBy(head.get(i)));
  }

  /** Marks the copies of some rows, if the rows after a summary begin with those. */
  private boolean markTail(List<Mark> originals, List<Mark> after) {
    Map<Integer, Mark> copiesByOriginal = new HashMap<>();
    int next = 0;
    for (int i = 0; i < originals.size(); i++) {
      Mark original = originals.get(i);
      while (next < after.size() - 1
          && after.get(next).injected()
          && !original.isCopiedBy(after.get(next))) {
        next++;
      }
      if (next < after.size() && original.isCopiedBy(after.get(next))) {
        copiesByOriginal.put(original.place(), after.get(next++));
      } else if (i == 0 || !original.role().equals(originals.get(i - 1).role())) {
        // Only a second message of one role can be missing: Hermes joins it to the first.
        return false;
      }
    }
    copiesByOriginal.forEach(
        (original, copy) -> {
          tails.set(copy.place());
          if (copy.undone()) {
            undone.set(original);
          }
        });
    return true;
  }

  private int summaryBefore(Schema schema, int place) {
    for (int block = place / REACH; block >= 0; block--) {
      search(schema, block * REACH, block * REACH + 1);
      int found = summaries.previousSetBit(place - 1);
      if (found >= block * REACH) {
        return found;
      }
    }
    return -1;
  }

  private void search(Schema schema, int from, int to) {
    for (int block = from / REACH; block * REACH < Math.min(to, ids.size()); block++) {
      if (!searchedBlocks.get(block)) {
        ids.scan(
            schema.database(),
            places(block * REACH, (block + 1) * REACH),
            "id",
            IS_SUMMARY,
            row -> {
              summaries.set((int) row.number("place"));
              return true;
            });
        searchedBlocks.set(block);
      }
    }
  }

  private List<Mark> marks(Schema schema, int from, int to) {
    String columns =
        """
        role, %s AS call_id, %s AS live, %s AS kept,
        iif(role = 'tool', NULL, substr(%s, 1, iif(%s, %s, 1000))) AS said,
        iif(json_valid(%s), %<s ->> '$[0].id', NULL) AS first_call
        """
            .formatted(
                schema.message("tool_call_id"),
                schema.isLive(),
                schema.isNotUndone(),
                Schema.MESSAGE_TEXT,
                IS_SUMMARY,
                StoredRecord.SHORT,
                schema.message("tool_calls"));
    List<Mark> marks = new ArrayList<>();
    ids.scan(
        schema.database(),
        places(from, to),
        columns,
        "role IN ('user', 'assistant', 'tool')",
        row -> marks.add(mark(row)));
    return marks;
  }

  /** A text is known by its first line, since Hermes may add to a copy or take from its end. */
  private Mark mark(SqlRow row) {
    int place = (int) row.number("place");
    String role = row.textOrEmpty("role");
    String stored = row.textOrEmpty("said");
    String said = Summary.in(stored).map(Summary::kept).orElse(stored).strip();
    String start = said.substring(0, Math.min(said.length(), COMPARED));
    return new Mark(
        place,
        role,
        start
            .lines()
            .findFirst()
            .orElse(row.textOrEmpty("call_id") + row.textOrEmpty("first_call")),
        !row.flag("kept"),
        row.flag("live") && ids.isInNewestSegment(place),
        InjectedText.isNotice(said));
  }

  private IntStream places(int from, int to) {
    return IntStream.range(Math.max(0, from), Math.min(to, ids.size()));
  }

  private static List<Mark> kept(List<Mark> marks) {
    return marks.stream().filter(mark -> !mark.undone()).toList();
  }
}
