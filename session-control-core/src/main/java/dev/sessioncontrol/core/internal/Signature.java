package dev.sessioncontrol.core.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * A set of bits that tells when some texts cannot hold a phrase. Each gram of theirs sets one bit,
 * by its hash. A gram is four characters in a row, or two of a script such as Chinese, whose words
 * are that short.
 */
final class Signature {
  private static final int FEWEST_WORDS = 64;
  static final int MOST_WORDS = 1 << 17;

  /** A phrase with five grams then passes for one in 400 texts that lack it. */
  private static final double FULLEST = 0.3;

  private static final char FIRST_OF_SHORT_WORDS = 0x2E80;

  /** The length is a power of two. */
  private final long[] words;

  private Signature(long[] words) {
    this.words = words;
  }

  /** Returns an empty signature with room for about this many characters. */
  static Signature withRoomFor(long characters) {
    return new Signature(
        new long
            [(int)
                Math.min(MOST_WORDS, Math.max(FEWEST_WORDS, Long.highestOneBit(characters / 8)))]);
  }

  /** Returns the signature of a text that may hold anything. */
  static Signature full() {
    return new Signature(new long[] {-1});
  }

  /**
   * Reads what {@link #writeTo} wrote.
   *
   * @throws IOException if the bytes are something else
   */
  static Signature readFrom(ByteBuffer bytes) throws IOException {
    int length = bytes.getInt();
    if (Integer.bitCount(length) != 1 || length < 0 || length > bytes.remaining() / Long.BYTES) {
      throw new IOException("it has no signature");
    }
    long[] words = new long[length];
    bytes.asLongBuffer().get(words);
    bytes.position(bytes.position() + length * Long.BYTES);
    return new Signature(words);
  }

  static int[] gramsOf(String folded) {
    IntStream.Builder grams = IntStream.builder();
    forEachGram(folded, grams);
    return grams.build().toArray();
  }

  void add(String folded) {
    forEachGram(folded, gram -> words[(gram >>> 6) & (words.length - 1)] |= 1L << gram);
  }

  boolean hasAll(int[] grams) {
    for (int gram : grams) {
      if ((words[(gram >>> 6) & (words.length - 1)] & (1L << gram)) == 0) {
        return false;
      }
    }
    return true;
  }

  /** Returns the smallest signature that serves as well, by laying one half over the other. */
  Signature shrunk() {
    long[] half = new long[words.length / 2];
    long set = 0;
    for (int i = 0; i < half.length; i++) {
      half[i] = words[i] | words[i + half.length];
      set += Long.bitCount(half[i]);
    }
    return half.length == 0 || set > FULLEST * half.length * Long.SIZE
        ? this
        : new Signature(half).shrunk();
  }

  /** Returns how many bytes {@link #writeTo} writes. */
  int size() {
    return Integer.BYTES + words.length * Long.BYTES;
  }

  void writeTo(ByteBuffer bytes) {
    bytes.putInt(words.length).asLongBuffer().put(words);
    bytes.position(bytes.position() + words.length * Long.BYTES);
  }

  private static void forEachGram(String text, IntConsumer taker) {
    long lastFour = 0;
    char previous = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      lastFour = (lastFour << Character.SIZE) | next;
      if (next >= FIRST_OF_SHORT_WORDS && previous >= FIRST_OF_SHORT_WORDS) {
        taker.accept(hash(lastFour & 0xFFFFFFFFL));
      } else if (i >= 3) {
        taker.accept(hash(lastFour));
      }
      previous = next;
    }
  }

  /** It is a part of the cache's format. */
  private static int hash(long gram) {
    return (int) (((gram ^ (gram >>> 29)) * 0x9E3779B97F4A7C15L) >>> 40);
  }
}
