package dev.sessioncontrol.support.internal.store;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Searches a range of bytes eight at a time. A search that finds nothing gives -1. */
public final class Bytes {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  private Bytes() {}

  public static int indexOf(byte[] bytes, byte wanted, int from, int to) {
    long pattern = EACH_BYTE * (wanted & 0xFF);
    int at = from;
    while (at < to - 31 && !anyOfFourWordsMatches(bytes, at, pattern)) {
      at += 4 * Long.BYTES;
    }
    for (; at < to - 7; at += Long.BYTES) {
      long matches = matches(bytes, at, pattern);
      if (matches != 0) {
        return at + Long.numberOfTrailingZeros(matches) / Byte.SIZE;
      }
    }
    for (; at < to; at++) {
      if (bytes[at] == wanted) {
        return at;
      }
    }
    return -1;
  }

  public static int lastIndexOf(byte[] bytes, byte wanted, int from, int to) {
    long pattern = EACH_BYTE * (wanted & 0xFF);
    int last = to - 1;
    for (; last >= from + 7; last -= Long.BYTES) {
      long matches = matches(bytes, last - 7, pattern);
      if (matches != 0) {
        return last - Long.numberOfLeadingZeros(matches) / Byte.SIZE;
      }
    }
    for (; last >= from; last--) {
      if (bytes[last] == wanted) {
        return last;
      }
    }
    return -1;
  }

  public static int indexOf(byte[] bytes, byte[] wanted, int from, int to) {
    if (wanted.length == 0) {
      return from;
    }
    // JSON is full of the quotes that a marker starts with, so its middle makes the better anchor.
    int anchor = wanted.length / 2;
    int limit = to - wanted.length + anchor + 1;
    for (int at = indexOf(bytes, wanted[anchor], from + anchor, limit);
        at >= 0;
        at = indexOf(bytes, wanted[anchor], at + 1, limit)) {
      if (startsWith(bytes, wanted, at - anchor, to)) {
        return at - anchor;
      }
    }
    return -1;
  }

  public static boolean startsWith(byte[] bytes, byte[] wanted, int from, int to) {
    return to - from >= wanted.length
        && Arrays.equals(bytes, from, from + wanted.length, wanted, 0, wanted.length);
  }

  /** Returns whether any of a word's eight bytes is this one. */
  public static boolean holds(long word, byte wanted) {
    long difference = word ^ (EACH_BYTE * (wanted & 0xFF));
    return ((difference - EACH_BYTE) & ~difference & ~LOW_BITS) != 0;
  }

  /** Long lines are the rule, and this passes over them with one branch for 32 bytes. */
  private static boolean anyOfFourWordsMatches(byte[] bytes, int at, long pattern) {
    long borrows =
        borrows(bytes, at, pattern)
            | borrows(bytes, at + 8, pattern)
            | borrows(bytes, at + 16, pattern)
            | borrows(bytes, at + 24, pattern);
    return (borrows & ~LOW_BITS) != 0;
  }

  /** Returns a word in which some byte has its top bit set if any byte equals the pattern's. */
  private static long borrows(byte[] bytes, int at, long pattern) {
    long difference = (long) WORDS.get(bytes, at) ^ pattern;
    return (difference - EACH_BYTE) & ~difference;
  }

  /** Returns a word with the top bit set in just those bytes that equal the pattern's. */
  private static long matches(byte[] bytes, int at, long pattern) {
    long difference = (long) WORDS.get(bytes, at) ^ pattern;
    return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
  }
}
