package dev.sessioncontrol.cli;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionVerb;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "prune",
    description = "Archive, trash or delete what has been idle for longer than --older-than.",
    sortOptions = false)
final class PruneCommand implements Callable<Integer> {
  private final Cli cli;

  @Mixin private final Filters filters = new Filters(SessionQuery.State.ACTIVE);

  @Option(names = "--trash", description = "Delete, and keep a backup of each.")
  private boolean trash;

  @Option(names = "--delete", description = "Delete for good, and do not archive.")
  private boolean delete;

  @Option(names = "--include-pinned", description = "Do not spare pinned conversations.")
  private boolean includePinned;

  @Option(names = "--dry-run", description = "Show the plan, and change nothing.")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean yes;

  PruneCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    SessionQuery query = filters.query().build();
    Instant cutoff =
        query
            .updatedBefore()
            .orElseThrow(() -> Cli.invalid("prune needs --older-than, as in --older-than 30d."));
    if (trash && delete) {
      throw Cli.invalid("Give --trash or --delete, not both.");
    }
    SessionVerb verb = trash || delete ? SessionVerb.DELETE : SessionVerb.ARCHIVE;
    Output output = cli.output();
    try (SessionControl control = filters.open(cli)) {
      Pruning pruning =
          Pruning.builder(verb, cutoff)
              .query(query)
              .includePinned(includePinned)
              .keepBackup(trash)
              .timeout(cli.timeout().orElse(null))
              .plan(control);
      pruning.problems().forEach(output::problem);
      pruning.skipped().forEach(output::skipped);
      if (pruning.plans().isEmpty()) {
        cli.terminal().note("Nothing to prune.");
        return ListCommand.exitCode(control, query, pruning.problems());
      }
      Changes changes = new Changes(cli, control, verb);
      if (dryRun) {
        return changes.report(pruning.plans(), output::plan);
      }
      return changes.report(
          changes.ifAgreed(yes, pruning.plans(), () -> run(pruning, verb)), output::outcome);
    }
  }

  private List<BatchResult<SessionMutationOutcome>> run(Pruning pruning, SessionVerb verb) {
    Pruning.Result result;
    try (ProgressBar progress = new ProgressBar(cli.terminal(), verb, pruning.plans().size())) {
      result = pruning.run(progress);
    }
    result.skipped().forEach(cli.output()::skipped);
    return result.outcomes();
  }
}
