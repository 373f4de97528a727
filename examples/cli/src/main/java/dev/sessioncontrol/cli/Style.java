package dev.sessioncontrol.cli;

/**
 * How text looks on a terminal that has colour. These are the basic colours, which themes adapt.
 */
enum Style {
  PLAIN(""),
  HEADING("1"),
  FAINT("2"),
  ID("33"),
  NAME("36"),
  GOOD("32"),
  WARNING("1;33"),
  BAD("31"),
  MATCH("1;31");

  private final String code;

  Style(String code) {
    this.code = code;
  }

  /** Returns a line without its styles. */
  static String strip(String line) {
    return line.indexOf('\u001b') < 0 ? line : line.replaceAll("\u001b\\[[0-9;]*m", "");
  }

  String around(String text) {
    return code.isEmpty() || text.isEmpty() ? text : "\u001b[" + code + "m" + text + "\u001b[0m";
  }
}
