package dev.sessioncontrol.cli;

import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options of the commands that print conversations and changes. */
final class OutputOptions {
  @Option(
      names = {"-q", "--quiet"},
      scope = ScopeType.INHERIT,
      description = "Print no hints, progress or reports of success.")
  boolean quiet;

  @Option(
      names = "--no-pager",
      scope = ScopeType.INHERIT,
      description = "Do not send long output to PAGER.")
  boolean noPager;
}
