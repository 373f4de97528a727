package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.internal.LongSet;
import java.util.BitSet;

/** Finds the number of a message by its id. It keeps 64 bits of each id, not the text. */
final class MessageIds {
  static final int NONE = -1;

  private final Longs hashes = new Longs();
  private final BitSet known = new BitSet();

  /** A hash table of numbers plus one. The cell of a forgotten message stays until it grows. */
  private int[] cells = new int[64];

  private int used;

  int find(String id) {
    long hash = LongSet.hash(id);
    for (int at = home(hash); cells[at] != 0; at = (at + 1) % cells.length) {
      int message = cells[at] - 1;
      if (known.get(message) && hashes.get(message) == hash) {
        return message;
      }
    }
    return NONE;
  }

  void name(int message, String id) {
    name(message, LongSet.hash(id));
  }

  /** Has the id of one message lead to another from now on. */
  void handOver(int from, int to) {
    forget(from);
    name(to, hashes.get(from));
  }

  void forget(int message) {
    known.clear(message);
  }

  boolean knows(int message) {
    return known.get(message);
  }

  private void name(int message, long hash) {
    if (used >= cells.length / 4 * 3) {
      cells = new int[Math.max(64, known.cardinality() * 2)];
      used = 0;
      known.stream().forEach(this::insert);
    }
    hashes.set(message, hash);
    known.set(message);
    insert(message);
  }

  private void insert(int message) {
    int at = home(hashes.get(message));
    while (cells[at] != 0) {
      at = (at + 1) % cells.length;
    }
    cells[at] = message + 1;
    used++;
  }

  private int home(long hash) {
    return Math.floorMod(hash, cells.length);
  }
}
