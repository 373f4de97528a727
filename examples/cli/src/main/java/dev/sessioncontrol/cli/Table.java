package dev.sessioncontrol.cli;

import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligns columns by the width that their text takes in a terminal. An empty column is left out. */
final class Table {
  private static final Set<UnicodeScript> WIDE_SCRIPTS =
      EnumSet.of(
          UnicodeScript.HAN,
          UnicodeScript.HIRAGANA,
          UnicodeScript.KATAKANA,
          UnicodeScript.HANGUL,
          UnicodeScript.BOPOMOFO);

  /** Spares ordinary letters the pattern below. */
  private static final int FIRST_WIDE_SYMBOL = 0x231A;

  /** The emoji below U+1F300 that Unicode calls wide, such as a green tick. */
  private static final Pattern WIDE_SYMBOL =
      Pattern.compile(
          "[\\u231A\\u231B\\u23E9-\\u23EC\\u23F0\\u23F3\\u25FD\\u25FE\\u2614\\u2615\\u2648-\\u2653"
              + "\\u267F\\u2693\\u26A1\\u26AA\\u26AB\\u26BD\\u26BE\\u26C4\\u26C5\\u26CE\\u26D4\\u26EA"
              + "\\u26F2\\u26F3\\u26F5\\u26FA\\u26FD\\u2705\\u270A\\u270B\\u2728\\u274C\\u274E"
              + "\\u2753-\\u2755\\u2757\\u2795-\\u2797\\u27B0\\u27BF\\u2B1B\\u2B1C\\u2B50\\u2B55"
              + "\\x{1F004}\\x{1F0CF}\\x{1F18E}\\x{1F191}-\\x{1F19A}\\x{1F200}-\\x{1F265}]");

  private final List<String> header;
  private final List<List<String>> rows = new ArrayList<>();
  private final Set<String> figures;

  Table(String... header) {
    this(List.of(header), Set.of());
  }

  /** Aligns the columns that are named in {@code figures} to the right. */
  Table(List<String> header, Set<String> figures) {
    this.header = header;
    this.figures = figures;
  }

  void add(String... cells) {
    rows.add(Stream.of(cells).map(Terminal::printable).toList());
  }

  List<String> lines() {
    if (rows.isEmpty()) {
      return List.of();
    }
    int[] widths =
        IntStream.range(0, header.size())
            .map(column -> rows.stream().mapToInt(row -> width(row.get(column))).max().orElse(0))
            .toArray();
    return Stream.concat(Stream.of(header), rows.stream()).map(row -> line(row, widths)).toList();
  }

  /** Returns the text, cut with an ellipsis if it is wider than so many columns. */
  static String cut(String text, int columns) {
    if (width(text) <= columns) {
      return text;
    }
    StringBuilder kept = new StringBuilder();
    int room = columns - 1;
    for (int character : Terminal.printable(text).codePoints().toArray()) {
      room -= width(character);
      if (room < 0) {
        break;
      }
      kept.appendCodePoint(character);
    }
    return columns < 1 ? "" : kept + "…";
  }

  /** Does the same at the text's start. */
  static String cutStart(String text, int columns) {
    return reversed(cut(reversed(text), columns));
  }

  private static String reversed(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  private String line(List<String> cells, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      if (widths[column] > 0) {
        String cell = cells.get(column);
        String padding =
            " ".repeat(Math.max(widths[column], header.get(column).length()) - width(cell));
        line.append(figures.contains(header.get(column)) ? padding + cell : cell + padding)
            .append("  ");
      }
    }
    return line.toString().stripTrailing();
  }

  /** Returns how many columns the text takes once it is printed. */
  static int width(String text) {
    return Terminal.printable(text).codePoints().map(Table::width).sum();
  }

  private static int width(int codePoint) {
    if (codePoint < 0x300) {
      return 1;
    }
    int type = Character.getType(codePoint);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT) {
      return 0;
    }
    boolean cjkPunctuationOrKana = codePoint >= 0x3000 && codePoint <= 0x30FF;
    boolean fullWidthForm = codePoint >= 0xFF01 && codePoint <= 0xFF60;
    boolean halfWidthForm = codePoint >= 0xFF61 && codePoint <= 0xFFDC;
    boolean emoji =
        (codePoint >= 0x1F300 && codePoint <= 0x1FAFF)
            || (codePoint >= FIRST_WIDE_SYMBOL
                && WIDE_SYMBOL.matcher(Character.toString(codePoint)).matches());
    return cjkPunctuationOrKana
            || fullWidthForm
            || emoji
            || (!halfWidthForm && WIDE_SCRIPTS.contains(UnicodeScript.of(codePoint)))
        ? 2
        : 1;
  }
}
