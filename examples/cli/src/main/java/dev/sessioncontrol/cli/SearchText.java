package dev.sessioncontrol.cli;

import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Prints the hits of a search. Stored text is indented, so none can pose as a hit. */
record SearchText(Terminal terminal, Display display) {
  void print(List<SearchHit> hits) {
    for (int i = 0; i < hits.size() && !terminal.outputHasEnded(); i++) {
      if (i > 0) {
        terminal.print("");
      }
      print(hits.get(i));
    }
  }

  static String nothingFound(SearchPage page) {
    return "Nothing was found" + (page.problems().isEmpty() ? "." : " in what could be read.");
  }

  /** Says what a search has left out, and how to take it in. */
  static Optional<String> notSearched(SearchQuery query) {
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
    return left.isEmpty()
        ? Optional.empty()
        : Optional.of("Not searched: " + String.join(", ", left) + ".");
  }

  /** The first line is never cut, since other commands take its words. */
  private void print(SearchHit hit) {
    SessionRow row = hit.row();
    terminal.print(
        TextOutput.arguments(row.ref())
            + "  "
            + TextOutput.time(row.updatedAt())
            + (row.archived() ? "  archived" : ""));
    row.parent().ifPresent(parent -> terminal.print(label("parent") + parent.id()));
    row.cwd().ifPresent(cwd -> terminal.print(label("folder") + Table.cutStart(cwd, room())));
    if (hit.matches().stream().noneMatch(match -> match.kind() == SearchMatch.Kind.TITLE)) {
      row.title().ifPresent(title -> terminal.print(label("title") + Table.cut(title, room())));
    }
    hit.matches().forEach(this::print);
  }

  private void print(SearchMatch match) {
    String snippet = match.snippet();
    String phrase = Table.cut(snippet.substring(match.start(), match.end()), room());
    String before = snippet.substring(0, match.start());
    String after = snippet.substring(match.end());
    // Each side has half of what the phrase leaves, and what the other side does not need.
    int around = room() - Table.width(phrase);
    before = Table.cutStart(before, Math.max(around / 2, around - Table.width(after)));
    after = Table.cut(after, around - Table.width(before));
    String label = label(match.kind().wireName().replace('_', ' '));
    terminal.print(display.line().add(label + before).add(Style.MATCH, phrase).add(after));
  }

  private int room() {
    return display.columns() - label("").length();
  }

  private static String label(String name) {
    return "  %-13s".formatted(name);
  }
}
