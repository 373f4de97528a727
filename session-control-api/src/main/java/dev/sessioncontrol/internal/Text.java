package dev.sessioncontrol.internal;

import java.text.Normalizer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes text from outside fit for one line of a title, a message or a terminal. */
public final class Text {
  private static final int EXCERPT_LENGTH = 300;
  private static final Pattern ANSI_SEQUENCE = Pattern.compile("\u001b\\[[0-?]*[ -/]*[@-~]");

  private Text() {}

  /** Returns text as a search compares it: with its accents composed, and in one case. */
  public static String fold(String text) {
    return foldCase(compose(text));
  }

  public static String compose(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /**
   * Returns text in one case. Each character keeps its index, and does not depend on its
   * neighbours.
   */
  public static String foldCase(String text) {
    char[] units = text.toCharArray();
    for (int i = 0; i < units.length; i++) {
      char unit = units[i];
      if (unit >= 0x80) {
        i += Character.toChars(foldCase(Character.codePointAt(units, i)), units, i) - 1;
      } else if (unit >= 'A' && unit <= 'Z') {
        units[i] = (char) (unit | 0x20);
      }
    }
    return new String(units);
  }

  /** Goes by way of the capital, which the two Greek sigmas share, and the Turkish i's. */
  public static int foldCase(int character) {
    return Character.toLowerCase(Character.toUpperCase(character));
  }

  /** Returns the text without the codes that colour it or move a terminal's cursor. */
  public static String withoutColours(String text) {
    return text.indexOf(0x1b) < 0 ? text : ANSI_SEQUENCE.matcher(text).replaceAll("");
  }

  /** Returns the text cut to a length, with no colour codes and a space for other control codes. */
  public static String oneLine(String text, int maxLength) {
    StringBuilder line = new StringBuilder();
    String source = withoutColours(text).strip();
    boolean gap = false;
    for (int i = 0; i < source.length() && line.length() <= maxLength; i++) {
      char next = source.charAt(i);
      if (isControl(next)) {
        gap = !line.isEmpty();
      } else {
        line.append(gap ? " " : "").append(next);
        gap = false;
      }
    }
    if (line.length() <= maxLength) {
      return line.toString().strip();
    }
    int end = maxLength - (Character.isHighSurrogate(line.charAt(maxLength - 2)) ? 2 : 1);
    return line.substring(0, end) + "…";
  }

  /** Returns a harness's own words, short enough for a message. */
  public static String excerpt(String text) {
    return oneLine(text, EXCERPT_LENGTH);
  }

  /** Returns the text with a full stop if it lacks one, so that a sentence may follow it. */
  public static String sentence(String text) {
    return text.isBlank() || ".!?…".indexOf(text.charAt(text.length() - 1)) >= 0
        ? text
        : text + ".";
  }

  /** Returns a caller's value in quotes, short and harmless enough to repeat in a message. */
  public static String quoted(String value) {
    return "'" + oneLine(value, 80) + "'";
  }

  /** Returns the text, or {@code null} if it is blank. */
  public static @Nullable String unlessBlank(@Nullable String text) {
    return text == null || text.isBlank() ? null : text;
  }

  /** Returns how many bytes the text takes in UTF-8. */
  public static long utf8Length(String text) {
    return text.chars()
        .mapToLong(
            unit -> unit < 0x80 ? 1 : unit < 0x800 || Character.isSurrogate((char) unit) ? 2 : 3)
        .sum();
  }

  /** Returns whether the text has a line break or another control character. */
  public static boolean hasControl(String text) {
    return text.chars().anyMatch(Text::isControl);
  }

  /**
   * Returns whether a character is a control, or an override that makes one text look like another.
   */
  public static boolean isUnprintable(int character) {
    return isControl(character)
        || (character >= 0x202A && character <= 0x202E)
        || (character >= 0x2066 && character <= 0x2069);
  }

  /** Returns whether a character is a line break or another control. */
  public static boolean isControl(int character) {
    return Character.isISOControl(character) || character == 0x2028 || character == 0x2029;
  }
}
