package dev.sessioncontrol.cli;

import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The option that leaves only results, warnings and errors. */
record Quiet(Terminal terminal) {
  @Option(
      names = {"-q", "--quiet"},
      scope = ScopeType.INHERIT,
      description = "Print no hints, progress or reports of success.")
  void set(boolean isGiven) {
    if (isGiven) {
      terminal.beQuiet();
    }
  }
}
