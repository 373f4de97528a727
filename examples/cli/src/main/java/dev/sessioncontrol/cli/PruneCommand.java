package dev.sessioncontrol.cli;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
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
    description = "Archive, or delete, what has been idle for longer than --older-than.",
    sortOptions = false)
final class PruneCommand implements Callable<Integer> {
  private final Cli cli;

  @Mixin private final Filters filters = new Filters();

  @Option(names = "--delete", description = "Delete, and do not archive.")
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
    SessionQuery query = filters.query().limit(ListCommand.PAGE_FOR_ALL).build();
    Instant cutoff =
        query
            .updatedBefore()
            .orElseThrow(() -> Cli.invalid("prune needs --older-than, as in --older-than 30d."));
    SessionVerb verb = delete ? SessionVerb.DELETE : SessionVerb.ARCHIVE;
    Output output = cli.output();
    try (SessionControl control = filters.open(cli)) {
      SessionPage found = ListCommand.everyPage(control, query);
      found.problems().forEach(output::problem);
      List<BatchResult<SessionPlan>> plans =
          new PruneChoice(control, verb, cutoff, includePinned, output::skipped)
              .plan(found.sessions());
      if (plans.isEmpty()) {
        cli.terminal().note("Nothing to prune.");
        return ListCommand.exitCode(control, query, found);
      }
      Changes changes = new Changes(cli, control, verb);
      return dryRun
          ? changes.report(plans, output::plan)
          : changes.report(changes.runAsAgreed(yes, plans), output::outcome);
    }
  }
}
