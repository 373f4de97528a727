package dev.sessioncontrol.cli;

import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.RunRequest;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "start",
    description = "Start a run for the branch that is checked out, or reuse the one that works.",
    preprocessor = FlagCheck.class,
    sortOptions = false)
final class RunsStartCommand extends RunsVerb {
  @Option(
      names = "--purpose",
      paramLabel = "NAME",
      description = "Picks a command from the configuration. Default: none, an empty conversation.")
  private @Nullable String purpose;

  @Option(names = "--dir", paramLabel = "DIR", description = "Work there. Default: here.")
  private Path dir = Path.of("");

  @Option(
      names = "--model",
      paramLabel = "PROVIDER/MODEL",
      description = "Default: the configuration's.")
  private @Nullable String model;

  @Option(names = "--issue", paramLabel = "N", description = "The issue that the run is for.")
  private @Nullable String issue;

  @Option(names = "--argument", paramLabel = "TEXT", description = "The command's text.")
  private @Nullable String argument;

  @Option(names = "--new", description = "Start a run even if the branch's is working.")
  private boolean forceNew;

  @Mixin private final Address address = new Address();

  @Override
  public Integer call() {
    RunRequest request =
        RunRequest.builder(dir)
            .purpose(purpose)
            .model(model)
            .issue(issue)
            .text(argument)
            .forceNew(forceNew)
            .build();
    try (OpenCodeRuns runs = open(address)) {
      output().started(runs.start(request));
    }
    return 0;
  }
}
