package dev.sessioncontrol.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A table for a terminal. Where room is short its texts are cut, and then its optional columns go,
 * the last first. An empty column is left out.
 */
final class FittedTable<T> {
  /** What becomes of a column's cells. */
  enum Fit {
    WHOLE,
    /** Whole, and aligned to the right. */
    FIGURE,
    /** Whole, or left out. */
    OPTIONAL,
    /** Cut at its end. It has twice the share of a path. */
    TEXT,
    /** Cut at its start. */
    PATH,
    /** Cut at its start, or left out. */
    OPTIONAL_PATH;

    private boolean isPath() {
      return this == PATH || this == OPTIONAL_PATH;
    }
  }

  private record Column<T>(String header, Fit fit, Style style, Function<T, String> cell) {}

  /** A column with the width that it has so far. */
  private static final class Sized<T> {
    final Column<T> column;
    final int whole;
    int width;

    Sized(Column<T> column, int widestCell) {
      this.column = column;
      this.whole = Math.max(widestCell, column.header().length());
      this.width =
          switch (column.fit()) {
            case WHOLE, FIGURE, OPTIONAL -> whole;
            case TEXT -> Math.min(whole, READABLE_TEXT);
            case PATH, OPTIONAL_PATH -> Math.min(whole, READABLE_PATH);
          };
    }
  }

  private static final int GAP = 2;
  private static final int READABLE_TEXT = 24;
  private static final int READABLE_PATH = 12;
  private static final int NARROWEST_TEXT = 5;

  private final Display display;
  private final List<Column<T>> columns = new ArrayList<>();

  FittedTable(Display display) {
    this.display = display;
  }

  FittedTable<T> column(String header, Fit fit, Style style, Function<T, String> cell) {
    columns.add(new Column<>(header, fit, style, cell));
    return this;
  }

  /** Returns the header and then a line for each row, or nothing if there is no row. */
  List<Line> lines(List<T> rows) {
    if (rows.isEmpty()) {
      return List.of();
    }
    List<Sized<T>> sized = new ArrayList<>();
    for (Column<T> column : columns) {
      int widest = rows.stream().map(column.cell()).mapToInt(Table::width).max().orElse(0);
      if (widest > 0) {
        sized.add(new Sized<>(column, widest));
      }
    }
    shrink(sized);
    grow(sized);
    List<Line> lines = new ArrayList<>();
    lines.add(line(sized, Column::header, column -> Style.HEADING));
    rows.forEach(row -> lines.add(line(sized, column -> column.cell().apply(row), Column::style)));
    return lines;
  }

  private void shrink(List<Sized<T>> sized) {
    for (int i = sized.size() - 1; i >= 0 && room(sized) < 0; i--) {
      Fit fit = sized.get(i).column.fit();
      if (fit == Fit.OPTIONAL || fit == Fit.OPTIONAL_PATH) {
        sized.remove(i);
      }
    }
    for (Sized<T> each : sized) {
      if ((each.column.fit() == Fit.TEXT || each.column.fit() == Fit.PATH) && room(sized) < 0) {
        each.width = Math.min(each.width, Math.max(NARROWEST_TEXT, each.width + room(sized)));
      }
    }
  }

  /** Deals out the room that is left, until each column is whole. */
  private void grow(List<Sized<T>> sized) {
    while (room(sized) > 0 && sized.stream().anyMatch(each -> each.width < each.whole)) {
      for (Sized<T> each : sized) {
        int share = Math.min(room(sized), each.column.fit() == Fit.TEXT ? 2 : 1);
        each.width = Math.min(each.whole, each.width + share);
      }
    }
  }

  private int room(List<Sized<T>> sized) {
    return display.columns() - sized.stream().mapToInt(each -> each.width + GAP).sum() + GAP;
  }

  private Line line(
      List<Sized<T>> sized, Function<Column<T>, String> text, Function<Column<T>, Style> style) {
    Line line = display.line();
    // Spaces are written only when something follows them.
    int spaces = 0;
    for (Sized<T> each : sized) {
      Fit fit = each.column.fit();
      String whole = text.apply(each.column);
      String cell = fit.isPath() ? Table.cutStart(whole, each.width) : Table.cut(whole, each.width);
      int padding = each.width - Table.width(cell);
      spaces += fit == Fit.FIGURE ? padding : 0;
      if (!cell.isEmpty()) {
        line.add(" ".repeat(spaces)).add(style.apply(each.column), cell);
        spaces = 0;
      }
      spaces += GAP + (fit == Fit.FIGURE ? 0 : padding);
    }
    return line;
  }
}
