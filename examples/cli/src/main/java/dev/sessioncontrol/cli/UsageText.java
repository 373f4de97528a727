package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a usage report as a table, with a bar for each group and the total below. */
final class UsageText {
  private record Column(String header, Function<UsageGroup, String> cell) {}

  private static final String UNKNOWN = "unknown";
  private static final int GAP = 2;
  private static final int NARROWEST_BAR = 8;
  private static final int WIDEST_BAR = 24;

  /** Other columns give way before a name is cut to less than this. */
  private static final int READABLE_NAME = 24;

  private static final List<Column> KINDS_OF_TOKEN =
      List.of(
          tokens("INPUT", TokenCounts::input),
          tokens("OUTPUT", TokenCounts::output),
          tokens("CACHE READ", TokenCounts::cacheRead),
          tokens("CACHE WRITE", TokenCounts::cacheWrite));

  private final Terminal terminal;
  private final Display display;
  private final UsageReport report;
  private final UsageReport.By by;
  private final boolean bySize;
  private final ShortIds shortIds;

  UsageText(
      Terminal terminal, Display display, UsageReport report, UsageReport.By by, boolean bySize) {
    this.terminal = terminal;
    this.display = display;
    this.report = report;
    this.by = by;
    this.bySize = bySize;
    this.shortIds =
        RowTable.idsOf(report.groups().stream().flatMap(group -> group.row().stream()).toList());
  }

  /** Where room is short, the ids move below their titles, and the kinds of token to the end. */
  void print() {
    int wholeName = width(names(Integer.MAX_VALUE));
    int needed = Math.min(wholeName, READABLE_NAME) + NARROWEST_BAR;
    boolean hasKinds = roomBeside(figures(true)) >= needed;
    List<Column> figures = figures(hasKinds);
    Column ids = new Column("HARNESS AND ID", group -> id(group).orElse(""));
    boolean hasIds = roomBeside(figures) - width(ids) >= needed;

    int room = roomBeside(figures) - (hasIds ? width(ids) : 0);
    int name = Math.max(by.name().length() + GAP, Math.min(wholeName, room - NARROWEST_BAR));
    List<Column> columns = new ArrayList<>(List.of(names(name - GAP)));
    if (hasIds) {
      columns.add(display.isTerminal() ? 1 : 0, ids);
    }
    columns.addAll(figures);
    columns.add(bars(Math.max(1, Math.min(WIDEST_BAR, room - name))));

    List<String> lines = lines(columns, figures);
    terminal.print(display.line().add(Style.HEADING, lines.get(0)));
    for (int i = 0; i < report.groups().size(); i++) {
      terminal.print(lines.get(i + 1));
      if (!hasIds) {
        id(report.groups().get(i)).ifPresent(id -> terminal.print("  " + id));
      }
    }
    terminal.print(display.line().add(Style.HEADING, lines.get(lines.size() - 1)));
    if (!hasKinds && sum(report.total().tokens()).isPresent()) {
      String kinds = KINDS_OF_TOKEN.stream().map(this::totalOf).collect(Collectors.joining(", "));
      Wrapping.lines("  " + kinds, display.columns(), "  ").forEach(terminal::print);
    }
    if (report.total().cost().isPresent()) {
      terminal.hint("A cost covers only the calls for which a harness stored one.");
    }
  }

  private List<String> lines(List<Column> columns, List<Column> figures) {
    Table table =
        new Table(
            columns.stream().map(Column::header).toList(),
            figures.stream().map(Column::header).collect(Collectors.toSet()));
    groupsAndTotal()
        .forEach(
            group ->
                table.add(
                    columns.stream()
                        .map(column -> column.cell().apply(group))
                        .toArray(String[]::new)));
    return table.lines();
  }

  private List<Column> figures(boolean withKinds) {
    List<Column> columns = new ArrayList<>();
    if (by != UsageReport.By.CONVERSATION) {
      columns.add(new Column("COUNT", group -> Long.toString(group.conversations())));
    }
    columns.add(new Column("SIZE", UsageText::size));
    if (withKinds) {
      columns.addAll(KINDS_OF_TOKEN);
    }
    columns.add(new Column("COST", group -> group.cost().map(Amounts::ofDollars).orElse("")));
    columns.add(tokens("TOKENS", UsageText::sum));
    return columns;
  }

  /** A folder is told from others by its end. */
  private Column names(int columns) {
    return new Column(
        by == UsageReport.By.CONVERSATION ? "TITLE" : by.name(),
        group ->
            by == UsageReport.By.PROJECT
                ? Table.cutStart(name(group), columns)
                : Table.cut(name(group), columns));
  }

  private String name(UsageGroup group) {
    if (isTotal(group)) {
      return by == UsageReport.By.CONVERSATION ? "total of " + group.conversations() : "total";
    }
    return by == UsageReport.By.CONVERSATION
        ? Table.cut(
            group.row().flatMap(SessionRow::title).orElse(RowTable.NO_TITLE),
            TextOutput.WIDEST_TITLE)
        : group
            .key()
            .map(key -> by == UsageReport.By.PROJECT ? display.folder(key) : key)
            .orElse("(" + UNKNOWN + ")");
  }

  /** The bars show tokens, or sizes if those are asked for or no tokens are known. */
  private Column bars(int columns) {
    boolean ofTokens = !bySize && sum(report.total().tokens()).isPresent();
    ToLongFunction<UsageGroup> amount =
        group -> ofTokens ? group.tokens().total() : group.bytes().orElse(0);
    long most = report.groups().stream().mapToLong(amount).max().orElse(0);
    Bar bar = new Bar(terminal, columns, most);
    return new Column(
        ofTokens ? "" : "BY SIZE",
        group -> isTotal(group) ? "" : bar.of(amount.applyAsLong(group)));
  }

  private int roomBeside(List<Column> columns) {
    return display.columns() - columns.stream().mapToInt(this::width).sum();
  }

  /** Counts the gap after it too. An empty column is left out. */
  private int width(Column column) {
    int widest = groupsAndTotal().map(column.cell()).mapToInt(Table::width).max().orElse(0);
    return widest == 0 ? 0 : Math.max(widest, column.header().length()) + GAP;
  }

  private Stream<UsageGroup> groupsAndTotal() {
    return Stream.concat(report.groups().stream(), Stream.of(report.total()));
  }

  @SuppressWarnings("ReferenceEquality") // The one group with no key can equal the total.
  private boolean isTotal(UsageGroup group) {
    return group == report.total();
  }

  private String totalOf(Column column) {
    return column.header().toLowerCase(Locale.ROOT) + " " + column.cell().apply(report.total());
  }

  private Optional<String> id(UsageGroup group) {
    return group
        .row()
        .map(SessionRow::ref)
        .map(
            ref ->
                display.isTerminal()
                    ? RowTable.harness(ref) + " " + shortIds.of(ref)
                    : TextOutput.arguments(ref));
  }

  private static String size(UsageGroup group) {
    return group.bytes().isPresent() ? Amounts.ofBytes(group.bytes().getAsLong()) : UNKNOWN;
  }

  private static Column tokens(String header, Function<TokenCounts, OptionalLong> kind) {
    return new Column(
        header,
        group -> {
          OptionalLong count = kind.apply(group.tokens());
          return count.isPresent() ? Amounts.ofTokens(count.getAsLong()) : UNKNOWN;
        });
  }

  private static OptionalLong sum(TokenCounts tokens) {
    return tokens.equals(TokenCounts.of(null, null, null, null))
        ? OptionalLong.empty()
        : OptionalLong.of(tokens.total());
  }
}
