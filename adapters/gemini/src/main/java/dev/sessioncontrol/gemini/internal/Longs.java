package dev.sessioncontrol.gemini.internal;

import java.util.ArrayList;
import java.util.List;

/** An array that grows in small pieces, and so is never copied. What was not set is zero. */
final class Longs {
  private static final int PIECE = 1024;

  private final List<long[]> pieces = new ArrayList<>();

  long get(int index) {
    return index / PIECE < pieces.size() ? pieces.get(index / PIECE)[index % PIECE] : 0;
  }

  void set(int index, long value) {
    while (pieces.size() <= index / PIECE) {
      pieces.add(new long[PIECE]);
    }
    pieces.get(index / PIECE)[index % PIECE] = value;
  }
}
