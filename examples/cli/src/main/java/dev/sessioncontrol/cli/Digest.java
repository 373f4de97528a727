package dev.sessioncontrol.cli;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.List;

/**
 * Labelled lists that together fit in so many lines. The longest give way first: their entries are
 * cut to a line each, and then the last ones are only counted.
 */
final class Digest {
  private static final int INDENT = TextOutput.detail("", "").length();

  private final class Part {
    final String label;
    final Style style;
    final List<String> entries;
    int room;

    Part(String label, Style style, List<String> entries) {
      this.label = label;
      this.style = style;
      this.entries = entries;
      this.room = whole().size();
    }

    List<String> whole() {
      return entries.stream()
          .flatMap(entry -> Wrapping.lines(entry, width(), "  ").stream())
          .map(line -> Table.cut(line, width()))
          .toList();
    }

    /** Returns the fewest lines that show an entry, and say whether there are more. */
    int leastRoom() {
      return Math.min(2, entries.size());
    }

    List<String> fitted() {
      if (whole().size() <= room) {
        return whole();
      }
      int shown = entries.size() <= room ? entries.size() : room - 1;
      List<String> lines = new ArrayList<>();
      entries.subList(0, shown).forEach(entry -> lines.add(Table.cut(entry, width())));
      if (shown < entries.size()) {
        lines.add("and " + (entries.size() - shown) + " more");
      }
      return lines;
    }
  }

  private final Display display;
  private final List<Part> parts = new ArrayList<>();

  Digest(Display display) {
    this.display = display;
  }

  /** Adds a list, which takes no room if it is empty. */
  Digest add(String label, Style style, List<String> entries) {
    parts.add(new Part(label, style, entries));
    return this;
  }

  void add(String label, Style style, String entry) {
    add(label, style, List.of(entry));
  }

  /** Returns how wide an entry may be, and still take one line. */
  int width() {
    return display.columns() - INDENT;
  }

  List<Line> lines(int most) {
    for (int over = parts.stream().mapToInt(part -> part.room).sum() - most; over > 0; over--) {
      parts.stream()
          .filter(part -> part.room > part.leastRoom())
          .max(comparingInt(part -> part.room))
          .ifPresent(part -> part.room--);
    }
    List<Line> lines = new ArrayList<>();
    for (Part part : parts) {
      String label = part.label;
      for (String text : part.fitted()) {
        lines.add(display.line().add(part.style, TextOutput.detail(label, "")).add(text));
        label = "";
      }
    }
    return lines;
  }
}
