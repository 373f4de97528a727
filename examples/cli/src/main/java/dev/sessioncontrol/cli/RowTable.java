package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.cli.FittedTable.Fit;
import dev.sessioncontrol.internal.RefText;
import java.util.List;
import java.util.stream.Stream;

/**
 * Shows conversations to a person: the title first, with short ids and ages, in the width there is.
 */
final class RowTable {
  static final String NO_TITLE = "(no title)";

  private RowTable() {}

  /** Returns some rows with no header or colour, to stand behind an indent in a message. */
  static List<String> within(Display display, int indent, List<SessionRow> rows, ShortIds ids) {
    return lines(display.indentedBy(indent).withoutColor(), rows, ids, false).stream()
        .skip(1)
        .map(Line::toString)
        .toList();
  }

  /**
   * Returns the header and then a line for each row, or nothing if there is no row. The ids may be
   * those of more rows than are shown.
   */
  static List<Line> lines(Display display, List<SessionRow> rows, ShortIds ids, boolean withSizes) {
    return new FittedTable<SessionRow>(display)
        .column("TITLE", Fit.TEXT, Style.PLAIN, RowTable::title)
        .column("HARNESS", Fit.WHOLE, Style.NAME, row -> harness(row.ref()))
        .column("ID", Fit.WHOLE, Style.ID, row -> ids.of(row.ref()))
        .column("SIZE", Fit.FIGURE, Style.PLAIN, row -> withSizes ? size(row) : "")
        .column("UPDATED", Fit.OPTIONAL, Style.FAINT, row -> Times.ago(row.updatedAt()))
        .column("STATE", Fit.OPTIONAL, Style.FAINT, row -> row.archived() ? "archived" : "")
        .column(
            "FOLDER",
            Fit.OPTIONAL_PATH,
            Style.FAINT,
            row -> row.cwd().map(display::folder).orElse(""))
        .column("PARENT", Fit.OPTIONAL, Style.FAINT, row -> row.parent().map(ids::of).orElse(""))
        .lines(rows);
  }

  static ShortIds idsOf(List<SessionRow> rows) {
    return new ShortIds(
        rows.stream()
            .flatMap(row -> Stream.concat(Stream.of(row.ref()), row.parent().stream()))
            .toList());
  }

  static String title(SessionRow row) {
    return row.title().orElse(NO_TITLE);
  }

  static String harness(SessionRef ref) {
    return RefText.place(ref);
  }

  static String size(SessionRow row) {
    return row.sizeBytes().isPresent() ? Amounts.ofBytes(row.sizeBytes().getAsLong()) : "unknown";
  }
}
