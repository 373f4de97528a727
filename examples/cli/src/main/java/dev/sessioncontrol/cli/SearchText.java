package dev.sessioncontrol.cli;

import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.List;

/** Prints the hits of a search. Stored text is indented, so none can pose as a hit. */
record SearchText(Terminal terminal, Display display) {
  void print(List<SearchHit> hits) {
    ShortIds ids = RowTable.idsOf(hits.stream().map(SearchHit::row).toList());
    for (int i = 0; i < hits.size() && !terminal.outputHasEnded(); i++) {
      if (i > 0) {
        terminal.print("");
      }
      SearchHit hit = hits.get(i);
      if (display.isTerminal()) {
        printForAPerson(hit, ids);
      } else {
        print(hit);
      }
    }
  }

  static String nothingFound(SearchPage page) {
    return "Nothing was found" + (page.problems().isEmpty() ? "." : " in what could be read.");
  }

  /** Says what a search has left out, and how to take it in. */
  void printNotSearched(SearchQuery query) {
    List<String> left = new ArrayList<>();
    if (query.filters().state() == SessionQuery.State.ACTIVE) {
      left.add("archived conversations (--state all)");
    }
    if (!query.filters().children()) {
      left.add("spawned conversations (--children)");
    }
    if (!query.tools()) {
      left.add("tools' calls and results (--tools)");
    }
    if (!left.isEmpty()) {
      Wrapping.lines("Not searched: " + String.join(", ", left) + ".", display.columns(), "  ")
          .forEach(terminal::hint);
    }
  }

  private void printForAPerson(SearchHit hit, ShortIds ids) {
    SessionRow row = hit.row();
    terminal.print(
        hit.matches().stream()
            .filter(SearchText::isOfTitle)
            .findFirst()
            .map(match -> snippet(display.line(), match, Style.HEADING, display.columns()))
            .orElseGet(
                () ->
                    display
                        .line()
                        .add(Style.HEADING, Table.cut(RowTable.title(row), display.columns()))));
    String harness = "  " + RowTable.harness(row.ref()) + " ";
    String id = ids.of(row.ref());
    String age = "  " + Times.ago(row.updatedAt()) + (row.archived() ? "  archived" : "");
    int room = display.columns() - Table.width(harness + id + age + "  ");
    String folder = Table.cutStart(row.cwd().map(display::folder).orElse(""), room);
    terminal.print(
        display
            .line()
            .add(Style.NAME, harness)
            .add(Style.ID, id)
            .add(Style.FAINT, (age + "  " + folder).stripTrailing()));
    row.parent().ifPresent(parent -> terminal.print(label("parent") + ids.of(parent)));
    hit.matches().stream().filter(match -> !isOfTitle(match)).forEachOrdered(this::print);
  }

  /** The first line has the words by which other commands name the conversation. */
  private void print(SearchHit hit) {
    SessionRow row = hit.row();
    terminal.print(
        TextOutput.arguments(row.ref())
            + "  "
            + TextOutput.time(row.updatedAt())
            + (row.archived() ? "  archived" : ""));
    row.parent().ifPresent(parent -> terminal.print(label("parent") + parent.id()));
    row.cwd().ifPresent(cwd -> terminal.print(label("folder") + cwd));
    if (hit.matches().stream().noneMatch(SearchText::isOfTitle)) {
      row.title().ifPresent(title -> terminal.print(label("title") + title));
    }
    hit.matches().forEach(this::print);
  }

  private void print(SearchMatch match) {
    String label = label(match.kind().wireName().replace('_', ' '));
    terminal.print(
        snippet(
            display.line().add(Style.FAINT, label),
            match,
            Style.PLAIN,
            display.columns() - label.length()));
  }

  /** Adds the phrase to a line, with as much of what is around it as there is room for. */
  private static Line snippet(Line line, SearchMatch match, Style style, int room) {
    String snippet = match.snippet();
    String phrase = Table.cut(snippet.substring(match.start(), match.end()), room);
    String before = snippet.substring(0, match.start());
    String after = snippet.substring(match.end());
    // Each side has half of what the phrase leaves, and what the other side does not need.
    int around = room - Table.width(phrase);
    before = Table.cutStart(before, Math.max(around / 2, around - Table.width(after)));
    after = Table.cut(after, around - Table.width(before));
    return line.add(style, before).add(Style.MATCH, phrase).add(style, after);
  }

  private static boolean isOfTitle(SearchMatch match) {
    return match.kind() == SearchMatch.Kind.TITLE;
  }

  private static String label(String name) {
    return "  %-13s".formatted(name);
  }
}
