package dev.sessioncontrol.cli;

import java.util.ArrayList;
import java.util.List;

/** Breaks text between words, to fit a terminal. */
final class Wrapping {
  private Wrapping() {}

  /**
   * Returns the lines, of which all but the first have the indent. A word that is too long, such as
   * a path, is left whole so that it can be copied.
   */
  static List<String> lines(String text, int columns, String indent) {
    if (text.length() <= columns / 2) {
      return List.of(text);
    }
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder();
    int width = 0;
    // Each piece is a word with the spaces before it.
    for (String piece : text.split("(?<! )(?= )", -1)) {
      String word = piece.stripLeading();
      if (width > indent.length() && !word.isEmpty() && width + Table.width(piece) > columns) {
        lines.add(line.toString());
        line = new StringBuilder(indent).append(word);
        width = indent.length() + Table.width(word);
      } else {
        line.append(piece);
        width += Table.width(piece);
      }
    }
    lines.add(line.toString());
    return lines;
  }
}
