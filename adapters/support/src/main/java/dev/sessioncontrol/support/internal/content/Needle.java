package dev.sessioncontrol.support.internal.content;

import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds any of a few words in stored bytes, in all their {@link Spellings}. It may find what only
 * resembles one. Immutable.
 *
 * <p>It looks at one gram of a few bytes in every stride. Some gram near the start of a word is
 * then sure to be looked at, and a table says for each how far from a start it may lie.
 */
final class Needle {
  /** No spelling of a word is longer than this. */
  static final int LONGEST = 1024;

  private static final int MOST_CHARACTERS = 32;
  private static final int TABLE_BITS = 16;

  /**
   * Set in every byte, it makes the two cases of an ASCII letter or a hexadecimal digit the same.
   */
  private static final int CASE_BIT = 0x20;

  /** For each word, for each of its characters, the spellings. */
  private final byte[][][][] words;

  private final byte[] offsetsByGram = new byte[1 << TABLE_BITS];
  private final int gramLength;
  private final int gramMask;
  private final int stride;

  /** Takes words that are {@linkplain Text#fold folded}. */
  Needle(List<String> wanted) {
    words = wanted.stream().map(Needle::spell).toArray(byte[][][][]::new);
    int shortest = Stream.of(words).mapToInt(Needle::fewestBytes).min().orElseThrow();
    gramLength = Math.min(shortest, shortest < 7 ? 3 : 4);
    gramMask = -1 >>> (Byte.SIZE * (Integer.BYTES - gramLength));
    stride = Math.min(Byte.SIZE, shortest - gramLength + 1);
    for (byte[][][] word : words) {
      addGrams(word, 0, 0, 0);
    }
  }

  /**
   * Returns where a word starts, or -1. The buffer must be little-endian, and go on for three more
   * bytes.
   */
  int find(ByteBuffer bytes, int from, int to) {
    int last = to - gramLength;
    for (int at = skip(bytes, from + stride - 1, last);
        at <= last;
        at = skip(bytes, at + stride, last)) {
      int offsets = offsetsAt(bytes, at) & 0xFF;
      while (offsets != 0) {
        int offset = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(offsets);
        if (mayStartAt(bytes, at - offset, last) && wordAt(bytes, at - offset, to) >= 0) {
          return at - offset;
        }
        offsets ^= 1 << offset;
      }
    }
    return -1;
  }

  /** Returns the index of the last word that starts at a place, or -1. */
  int wordAt(ByteBuffer bytes, int start, int to) {
    int word = words.length - 1;
    while (word >= 0 && !matches(words[word], 0, bytes, start, to)) {
      word--;
    }
    return word;
  }

  /**
   * Returns the next place whose gram is in the table, or one beyond the last. Nearly all the time
   * of a search is spent here.
   */
  private int skip(ByteBuffer bytes, int from, int last) {
    int step = stride;
    int at = from;
    while (at <= last - 3 * step
        && (offsetsAt(bytes, at)
                | offsetsAt(bytes, at + step)
                | offsetsAt(bytes, at + 2 * step)
                | offsetsAt(bytes, at + 3 * step))
            == 0) {
      at += 4 * step;
    }
    while (at <= last && offsetsAt(bytes, at) == 0) {
      at += step;
    }
    return at;
  }

  /**
   * One gram is often in the table by chance, but hardly ever the first and the last of a stride
   * too.
   */
  private boolean mayStartAt(ByteBuffer bytes, int start, int last) {
    int far = stride - 1;
    return start + far <= last
        && (offsetsAt(bytes, start) & (offsetsAt(bytes, start + far) >> far) & 1) != 0;
  }

  private int offsetsAt(ByteBuffer bytes, int at) {
    return offsetsByGram[slot(bytes.getInt(at) | CASE_BIT * 0x01010101)];
  }

  private int slot(int gram) {
    return ((gram & gramMask) * 0x9E3779B1) >>> (Integer.SIZE - TABLE_BITS);
  }

  private static boolean matches(byte[][][] word, int character, ByteBuffer bytes, int at, int to) {
    if (character == word.length) {
      return true;
    }
    for (byte[] spelling : word[character]) {
      int same = 0;
      while (same < spelling.length
          && at + same < to
          && (bytes.get(at + same) | CASE_BIT) == spelling[same]) {
        same++;
      }
      if (same == spelling.length && matches(word, character + 1, bytes, at + same, to)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Adds the grams of every way to spell the rest of a word, as far as they start within its first
   * stride.
   *
   * @param length how many bytes have been spelled
   * @param gram the last of those
   */
  private void addGrams(byte[][][] word, int character, int length, int gram) {
    int needed = stride + gramLength - 1;
    for (byte[] spelling : word[character]) {
      int spelled = length;
      int last = gram;
      for (int i = 0; i < spelling.length && spelled < needed; i++) {
        last = (last >>> Byte.SIZE) | ((spelling[i] & 0xFF) << (Byte.SIZE * (gramLength - 1)));
        spelled++;
        if (spelled >= gramLength) {
          offsetsByGram[slot(last)] |= (byte) (1 << (spelled - gramLength));
        }
      }
      if (spelled < needed) {
        addGrams(word, character + 1, spelled, last);
      }
    }
  }

  private static byte[][][] spell(String word) {
    return word.codePoints()
        .limit(MOST_CHARACTERS)
        .mapToObj(Needle::spell)
        .toArray(byte[][][]::new);
  }

  private static byte[][] spell(int character) {
    Set<ByteBuffer> distinct = new LinkedHashSet<>();
    for (byte[] spelling : Spellings.of(character)) {
      for (int i = 0; i < spelling.length; i++) {
        spelling[i] |= (byte) CASE_BIT;
      }
      distinct.add(ByteBuffer.wrap(spelling));
    }
    return distinct.stream().map(ByteBuffer::array).toArray(byte[][]::new);
  }

  private static int fewestBytes(byte[][][] word) {
    return Stream.of(word)
        .mapToInt(
            spellings ->
                Stream.of(spellings).mapToInt(spelling -> spelling.length).min().orElseThrow())
        .sum();
  }
}
