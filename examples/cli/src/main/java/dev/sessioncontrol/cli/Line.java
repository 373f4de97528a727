package dev.sessioncontrol.cli;

/**
 * A line whose parts may have colour. Its only control codes are those of its styles, so it can be
 * written to a terminal as it is. {@link Display#line} starts one.
 */
final class Line {
  private final boolean hasColor;
  private final StringBuilder text = new StringBuilder();

  Line(boolean hasColor) {
    this.hasColor = hasColor;
  }

  Line add(String part) {
    return add(Style.PLAIN, part);
  }

  Line add(Style style, String part) {
    text.append((hasColor ? style : Style.PLAIN).around(Terminal.printable(part)));
    return this;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
