package dev.sessioncontrol.cli;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.cli.FittedTable.Fit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiFunction;

/** Prints what {@code doors} and {@code doctor} say of harnesses. */
record HarnessText(Terminal terminal, Display display) {
  void printDoors(List<HarnessInfo> harnesses) {
    List<Line> table = table(harnesses, HarnessText::doors);
    boolean fits =
        table.stream().allMatch(line -> Style.strip(line.toString()).length() <= display.columns());
    (fits ? table : table(harnesses, HarnessText::inBrief)).forEach(terminal::print);
    terminal.hint(
        fits
            ? "A dash has no door; one in brackets is closed on this machine. `doors HARNESS` says"
                + " why."
            : "A dash has no door; \"no\" is closed on this machine. `doors HARNESS` says more.");
  }

  void printDoors(HarnessInfo harness) {
    Table table = new Table("VERB", "DOORS", "WHY NOT");
    for (SessionVerb verb : SessionVerb.values()) {
      table.add(
          verb.wireName(),
          doors(harness, verb),
          Flags.inPlaceOfSettings(harness.availability(verb).reason().orElse("")));
    }
    List<String> lines = table.lines();
    String indent = " ".repeat(Math.max(0, lines.get(0).indexOf("WHY NOT")));
    terminal.print(display.line().add(Style.HEADING, lines.get(0)));
    lines.stream().skip(1).forEachOrdered(line -> printWrapped(line, indent));
  }

  /** What is installed comes first. A person gets only the names of the rest. */
  void printCheckups(List<Checkup> checkups) {
    List<Checkup> absent = checkups.stream().filter(each -> !each.isPresent()).toList();
    checkups.stream().filter(Checkup::isPresent).forEachOrdered(this::print);
    if (!display.isTerminal() || checkups.size() == 1) {
      absent.forEach(this::print);
    } else if (!absent.isEmpty()) {
      String names = absent.stream().map(each -> each.info().id().value()).collect(joining(", "));
      printWrapped("Not found here: " + names + ".", "  ");
      terminal.hint("`doctor HARNESS` says where one was looked for.");
    }
  }

  private void print(Checkup checkup) {
    HarnessInfo info = checkup.info();
    terminal.print(
        display
            .line()
            .add(Style.HEADING, info.id().value())
            .add(info.version().map(" "::concat).orElse("")));
    info.program()
        .ifPresent(program -> printDetail("program", Style.FAINT, display.folder(program)));
    info.store().ifPresent(store -> printDetail("store", Style.FAINT, display.folder(store)));
    if (checkup.problems().stream().noneMatch(problem -> problem.failure().isPresent())) {
      printDetail(
          "holds", Style.FAINT, checkup.active() + " active, " + checkup.archived() + " archived");
    }
    info.notices().forEach(notice -> printMessage("notice", Style.WARNING, notice.message()));
    checkup.problems().forEach(problem -> printMessage("problem", Style.BAD, problem.message()));
    // A verb that has no door anywhere is no fault of this machine; `doors` explains those.
    Map<String, StringJoiner> verbsByReason = new LinkedHashMap<>();
    for (SessionVerb verb : SessionVerb.values()) {
      if (!info.doors(verb).isEmpty()) {
        verbsByReason
            .computeIfAbsent(
                info.availability(verb).reason().orElse(""), any -> new StringJoiner(", "))
            .add(verb.wireName());
      }
    }
    StringJoiner open = verbsByReason.remove("");
    printDetail("open", Style.GOOD, open == null ? "no door" : open.toString());
    verbsByReason.forEach(
        (reason, verbs) -> printMessage("closed", Style.WARNING, verbs + ": " + reason));
    if (display.isTerminal()) {
      terminal.print("");
    }
  }

  private void printMessage(String label, Style style, String message) {
    printDetail(label, style, Flags.inPlaceOfSettings(message));
  }

  private void printDetail(String label, Style style, String text) {
    String start = TextOutput.detail(label, "");
    for (String line : Wrapping.lines(text, display.columns() - start.length(), "")) {
      terminal.print(display.line().add(style, start).add(line));
      start = " ".repeat(start.length());
    }
  }

  private void printWrapped(String text, String indent) {
    Wrapping.lines(text, display.columns(), indent).forEach(terminal::print);
  }

  private List<Line> table(
      List<HarnessInfo> harnesses, BiFunction<HarnessInfo, SessionVerb, String> cell) {
    FittedTable<HarnessInfo> table = new FittedTable<>(display);
    table.column("HARNESS", Fit.WHOLE, Style.NAME, harness -> harness.id().value());
    for (SessionVerb verb : SessionVerb.values()) {
      table.column(verb.name(), Fit.WHOLE, Style.PLAIN, harness -> cell.apply(harness, verb));
    }
    return table.lines(harnesses);
  }

  private static String inBrief(HarnessInfo harness, SessionVerb verb) {
    if (harness.doors(verb).isEmpty()) {
      return "-";
    }
    return harness.availability(verb).isAvailable() ? "yes" : "no";
  }

  private static String doors(HarnessInfo harness, SessionVerb verb) {
    String doors = harness.doors(verb).stream().map(SessionDoor::toString).collect(joining(", "));
    return doors.isEmpty()
        ? "-"
        : harness.availability(verb).isAvailable() ? doors : "(" + doors + ")";
  }
}
