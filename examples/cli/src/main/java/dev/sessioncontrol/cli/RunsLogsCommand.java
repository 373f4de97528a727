package dev.sessioncontrol.cli;

import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "logs",
    description = "Print what a run has put out.",
    preprocessor = FlagCheck.class,
    sortOptions = false)
final class RunsLogsCommand extends RunsVerb {
  /** Ends the reading, which may otherwise go on for as long as the run works. */
  private static final class OutputEnded extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing for as long as the run works.")
  private boolean follow;

  @Mixin private final Choice choice = new Choice();

  @Override
  public Integer call() {
    RunsOutput output = output();
    Consumer<String> print =
        line -> {
          output.logged(line);
          if (cli().terminal().outputHasEnded()) {
            throw new OutputEnded();
          }
        };
    try (OpenCodeRuns runs = open()) {
      if (follow) {
        runs.followLog(choice.selector(), print);
      } else {
        runs.readLog(choice.selector(), print);
      }
    } catch (OutputEnded e) {
      // Whether that is an error is judged in one place, for every command.
    }
    return 0;
  }
}
