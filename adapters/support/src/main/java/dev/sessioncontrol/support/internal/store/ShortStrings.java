package dev.sessioncontrol.support.internal.store;

import java.io.IOException;
import java.io.Reader;
import java.util.regex.Pattern;

/**
 * Passes JSON through with its long strings cut short, so that parsing needs little memory. A
 * string that was cut ends in a mark that says how many characters it lost.
 */
public final class ShortStrings extends Reader {
  static final int PREVIEW = 16 * 1024;

  // A noncharacter, which is not for use in text.
  private static final char MARK = '\uFDD0';
  private static final Pattern LOSS = Pattern.compile(MARK + "(\\d{1,12})" + MARK);

  private final Reader in;
  private final int longest;
  private final char[] buffer = new char[8192];
  private final StringBuilder ready = new StringBuilder();
  private boolean inString;
  private boolean afterBackslash;
  private int hexDigitsLeft;
  private long length;

  public ShortStrings(Reader in, int longest) {
    this.in = in;
    this.longest = longest;
  }

  /** Returns how many characters were cut from the strings that this text was made of. */
  static long lostFrom(String text) {
    return text.indexOf(MARK) < 0
        ? 0
        : LOSS.matcher(text).results().mapToLong(loss -> Long.parseLong(loss.group(1))).sum();
  }

  @Override
  public int read(char[] target, int offset, int most) throws IOException {
    while (ready.isEmpty()) {
      int count = in.read(buffer);
      if (count < 0) {
        return -1;
      }
      for (int i = skipDropped(0, count); i < count; i = skipDropped(i + 1, count)) {
        take(buffer[i]);
      }
    }
    int count = Math.min(most, ready.length());
    ready.getChars(0, count, target, offset);
    ready.delete(0, count);
    return count;
  }

  /** Passes quickly over the plain characters of a string that is already too long. */
  private int skipDropped(int from, int to) {
    if (length <= longest || afterBackslash || hexDigitsLeft > 0) {
      return from;
    }
    int at = from;
    while (at < to && buffer[at] != '"' && buffer[at] != '\\') {
      at++;
    }
    length += at - from;
    return at;
  }

  /** An escape counts as one character, and is kept or dropped whole. */
  private void take(char next) {
    if (afterBackslash) {
      afterBackslash = false;
      hexDigitsLeft = next == 'u' ? 4 : 0;
    } else if (hexDigitsLeft > 0) {
      hexDigitsLeft--;
    } else if (next == '"') {
      if (length > longest) {
        ready.append(MARK).append(length - longest).append(MARK);
      }
      inString = !inString;
      length = 0;
    } else if (inString) {
      afterBackslash = next == '\\';
      length++;
    }
    if (length <= longest) {
      ready.append(next);
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
