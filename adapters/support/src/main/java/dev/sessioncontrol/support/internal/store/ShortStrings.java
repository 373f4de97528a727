package dev.sessioncontrol.support.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.regex.Pattern;

/**
 * Passes JSON through with its long strings cut short, so that parsing needs little memory. A
 * string that was cut ends in a mark that says how many characters it lost.
 */
public final class ShortStrings extends Reader {
  public static final int PREVIEW = Omissions.KEPT;

  private static final int LARGEST_AT_ONCE = 256 * 1024;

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

  /**
   * Returns the value that some bytes of UTF-8 spell, or a missing node if they are not JSON.
   *
   * @param size how many there are
   */
  public static JsonNode parse(InputStream content, long size, Json.KeyFilter keys, int longest)
      throws IOException {
    if (size <= Math.min(longest, LARGEST_AT_ONCE)) {
      return Json.parse(content.readNBytes((int) size), keys);
    }
    PushbackReader text = new PushbackReader(new InputStreamReader(content, UTF_8));
    int first = text.read();
    if (first != '\uFEFF') {
      text.unread(first);
    }
    return Json.parse(size > longest ? new ShortStrings(text, longest) : text, keys);
  }

  /** Returns the start of a string that a database cut, as if it had been cut here. */
  public static String marked(String start, long lost) {
    return lost > 0 ? start + MARK + lost + MARK : start;
  }

  /** Returns a text with words in place of each mark. */
  public static String withGaps(String text) {
    return LOSS.matcher(text).replaceAll(loss -> Omissions.gap(Long.parseLong(loss.group(1))));
  }

  /** Returns how many characters were cut from the strings that this text was made of. */
  public static long lostFrom(String text) {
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
