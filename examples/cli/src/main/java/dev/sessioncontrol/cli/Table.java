package dev.sessioncontrol.cli;

import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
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

  private final List<String> header;
  private final List<List<String>> rows = new ArrayList<>();

  Table(String... header) {
    this.header = List.of(header);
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
    String kept = text;
    while (width(kept) > (kept.length() == text.length() ? columns : columns - 1)) {
      kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
    }
    return kept.length() == text.length() ? text : kept + "…";
  }

  private String line(List<String> cells, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      if (widths[column] > 0) {
        String cell = cells.get(column);
        line.append(cell)
            .append(
                " "
                    .repeat(
                        Math.max(widths[column], header.get(column).length()) - width(cell) + 2));
      }
    }
    return line.toString().stripTrailing();
  }

  private static int width(String text) {
    return text.codePoints().map(Table::width).sum();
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
    boolean emoji = codePoint >= 0x1F300 && codePoint <= 0x1FAFF;
    return cjkPunctuationOrKana
            || fullWidthForm
            || emoji
            || (!halfWidthForm && WIDE_SCRIPTS.contains(UnicodeScript.of(codePoint)))
        ? 2
        : 1;
  }
}
