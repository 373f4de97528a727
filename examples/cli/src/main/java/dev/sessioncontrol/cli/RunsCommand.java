package dev.sessioncontrol.cli;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "runs",
    description = "Keep one OpenCode run a branch on a shared server.",
    synopsisSubcommandLabel = "VERB",
    subcommands = {
      RunsStartCommand.class,
      RunsVerb.Listing.class,
      RunsVerb.Attach.class,
      RunsLogsCommand.class,
      RunsVerb.Stop.class,
      RunsRemoveCommand.class,
      RunsVerb.Serve.class,
      RunsVerb.Shutdown.class
    })
final class RunsCommand implements Callable<Integer> {
  final Cli cli;

  @Spec private @Nullable CommandSpec spec;

  RunsCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    new Help(cli.display())
        .of(Objects.requireNonNull(spec).commandLine())
        .forEach(cli.terminal()::note);
    return Cli.exitCode(Reason.Kind.INVALID);
  }

  OpenCodeRuns.Builder builder() {
    OpenCodeRuns.Builder builder = OpenCodeRuns.builder(cli.environment());
    return cli.timeout().map(builder::timeout).orElse(builder);
  }
}
