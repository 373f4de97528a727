package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.util.List;

/** Prints rows: for a person in the width there is, and otherwise in columns that do not change. */
record ListingText(Terminal terminal, Display display) {
  void print(List<SessionRow> rows, SessionQuery query, boolean withSizes) {
    if (display.isTerminal()) {
      RowTable.lines(display, rows, RowTable.idsOf(rows), withSizes).forEach(terminal::print);
      return;
    }
    Table table =
        new Table("HARNESS", "PROFILE", "ID", "UPDATED", "STATE", "PARENT", "TITLE", "FOLDER");
    for (SessionRow row : rows) {
      table.add(
          row.ref().harness().value(),
          row.ref().profile().orElse(""),
          row.ref().id(),
          TextOutput.time(row.updatedAt()),
          query.state() == SessionQuery.State.ACTIVE ? "" : row.archived() ? "archived" : "active",
          row.parent().map(SessionRef::id).orElse(""),
          Table.cut(row.title().orElse(""), TextOutput.WIDEST_TITLE),
          row.cwd().orElse(""));
    }
    table.lines().forEach(terminal::print);
  }

  /** Prints the chosen fields. A program gets them between tabs, and with no header. */
  void print(List<SessionRow> rows, List<Field> fields) {
    if (display.isTerminal()) {
      FittedTable<SessionRow> table = new FittedTable<>(display);
      fields.forEach(
          field ->
              table.column(
                  field.name(), field.fit(), Style.PLAIN, row -> field.shown(row, display)));
      table.lines(rows).forEach(terminal::print);
    } else {
      rows.forEach(
          row -> terminal.printFields(fields.stream().map(field -> field.of(row)).toList()));
    }
  }
}
