package dev.sessioncontrol.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Writes the help: what a command is for, then examples, and only then its options. */
record Help(Display display) {
  static final String TOOL = "session-control";

  private static final int WIDEST = 100;

  /** picocli takes no less. */
  private static final int NARROWEST = 55;

  private static final String OPTIONS_AND_CODES =
      """
      Options:
        --json       Print JSON, in UTF-8
        --host NAME  Act on another host, of those in --hosts-file
        --timeout T  Limit each step, as in 90s or 5m
        -q, --quiet  Print no hints, progress or reports of success
        --no-pager   Do not send long output to PAGER
        --version    Show the version

      Exit codes:
        0 success, 1 failed, 2 invalid request or not found, 3 not supported
      """;

  List<Line> of(CommandLine command) {
    CommandLine parent = command.getParent();
    if (parent == null) {
      return ofTool();
    }
    UsageMessageSpec usage = command.getCommandSpec().usageMessage();
    String description = String.join(" ", usage.description());
    usage
        .description(new String[0])
        .abbreviateSynopsis(true)
        .width(Math.max(NARROWEST, display.isTerminal() ? Math.min(WIDEST, display.columns()) : 80))
        .longOptionsMaxWidth(22)
        .parameterListHeading("%nArguments:%n")
        .optionListHeading("%nOptions:%n")
        .commandListHeading("%nCommands:%n");
    command.setSeparator(" ");
    List<Line> lines = new ArrayList<>();
    Wrapping.lines(description, usage.width(), "")
        .forEach(line -> lines.add(display.line().add(line)));
    lines.add(display.line());
    Optional<Subcommand> own =
        Subcommand.named(command.getCommandName()).filter(any -> parent.getParent() == null);
    own.ifPresent(each -> lines.addAll(examples(Examples.of(each))));
    // On a terminal picocli colours a label whose syntax is hidden, even when told not to.
    lines.addAll(withHeadings(Style.strip(command.getUsageMessage(CommandLine.Help.Ansi.OFF))));
    return lines;
  }

  /** No command is built for this. */
  List<Line> ofTool() {
    List<Line> lines =
        new ArrayList<>(
            withHeadings(
                "Finds, reads, resumes and tidies the conversations of AI coding agents.\n\n"));
    lines.addAll(examples(Examples.OF_TOOL));
    for (Subcommand.Group group : Subcommand.Group.values()) {
      lines.add(display.line().add(Style.HEADING, group.heading + ":"));
      for (Subcommand command : Subcommand.values()) {
        if (command.group == group) {
          String word = command.word();
          lines.add(
              display
                  .line()
                  .add("  ")
                  .add(Style.NAME, word)
                  .add(" ".repeat(13 - word.length()) + command.summary));
        }
      }
      lines.add(display.line());
    }
    lines.addAll(withHeadings(OPTIONS_AND_CODES));
    lines.add(display.line());
    lines.add(
        display.line().add("Usage: " + TOOL + " COMMAND [OPTIONS]. Each has its own --help."));
    return lines;
  }

  private List<Line> examples(String examples) {
    List<Line> lines = new ArrayList<>(withHeadings("Examples:"));
    for (String example : examples.lines().toList()) {
      int remark = example.contains("#") ? example.indexOf('#') : example.length();
      lines.add(
          display
              .line()
              .add("  " + TOOL + " " + example.substring(0, remark))
              .add(Style.FAINT, example.substring(remark)));
    }
    lines.add(display.line());
    return lines;
  }

  private List<Line> withHeadings(String text) {
    return text.lines()
        .map(line -> display.line().add(line.matches("\\S.*:") ? Style.HEADING : Style.PLAIN, line))
        .toList();
  }
}
