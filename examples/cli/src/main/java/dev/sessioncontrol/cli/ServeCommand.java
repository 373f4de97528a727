package dev.sessioncontrol.cli;

import picocli.CommandLine.Command;

@Command(name = "serve")
final class ServeCommand {
  final Cli cli;

  ServeCommand(Cli cli) {
    this.cli = cli;
  }
}
