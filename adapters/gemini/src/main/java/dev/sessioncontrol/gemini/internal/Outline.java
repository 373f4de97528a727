package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;

/**
 * The newest messages that stand in a file, as it was at some size. It does not change once it is
 * made, and holds no text.
 */
final class Outline {
  private static final long FIRST_TAIL = 512 * 1024;
  private static final int GROWTH = 8;

  private final long size;
  private final long from;
  private final int[] order;
  private final Places places;
  private final BitSet summaries;
  private final BitSet damaged;

  /** Takes what a replay from an offset found, with the messages' numbers from the oldest on. */
  Outline(Line replayed, int[] order, Places places, BitSet summaries, BitSet damaged) {
    this.size = replayed.end();
    this.from = replayed.start();
    this.order = order;
    this.places = places;
    this.summaries = summaries;
    this.damaged = damaged;
  }

  /** Reads only the end of a long file. */
  static Outline ofTail(Records records, long size, Deadline deadline) throws IOException {
    return Replay.of(records, FIRST_TAIL, size, deadline);
  }

  /** Returns an outline that has the message with so many after it, if the conversation has. */
  Outline reaching(int age, Records records, Deadline deadline) throws IOException {
    Outline outline = this;
    while (age >= outline.count() && !outline.isWhole()) {
      outline = Replay.of(records, (size - outline.from) * GROWTH, size, deadline);
    }
    return outline;
  }

  long size() {
    return size;
  }

  int count() {
    return order.length;
  }

  boolean isWhole() {
    return from == 0;
  }

  /** Returns a message's last version, then its patches. The newest has the age 0. */
  List<Line> places(int age) {
    return places.versionAndPatches(number(age));
  }

  boolean isSummary(int age) {
    return summaries.get(number(age));
  }

  boolean isDamaged(int age) {
    return damaged.get(number(age));
  }

  private int number(int age) {
    return order[order.length - 1 - age];
  }
}
