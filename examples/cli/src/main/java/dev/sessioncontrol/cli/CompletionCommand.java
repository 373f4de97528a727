package dev.sessioncontrol.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "completion",
    description = "Print a script that completes commands, options and harnesses in a shell.")
final class CompletionCommand implements Callable<Integer> {
  private final Cli cli;

  @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
  private CompletionScript.Shell shell = CompletionScript.Shell.BASH;

  CompletionCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    if (cli.json()) {
      throw Cli.invalid("completion prints a script, so it takes no --json.");
    }
    new CompletionScript(new Grammar(cli, new CommonOptions(), new OutputOptions()))
        .text(shell)
        .lines()
        .forEach(cli.terminal()::print);
    return 0;
  }
}
