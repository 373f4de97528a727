package dev.sessioncontrol.cli;

import picocli.CommandLine.Command;

@Command(name = "terminals")
final class TerminalsCommand {
  final Cli cli;

  TerminalsCommand(Cli cli) {
    this.cli = cli;
  }
}
