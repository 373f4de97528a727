package dev.sessioncontrol.cli;

import picocli.CommandLine.Command;

@Command(name = "runs")
final class RunsCommand {
  final Cli cli;

  RunsCommand(Cli cli) {
    this.cli = cli;
  }
}
