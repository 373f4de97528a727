package dev.sessioncontrol.cli;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "prune",
    description = "Archive, trash or delete what has been idle for long, or whose folder is gone.",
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

  @Option(
      names = "--fail-on-skip",
      description = "Exit with 1 if a conversation is skipped, or something cannot be listed.")
  private boolean failOnSkip;

  @Option(
      names = {"-v", "--verbose"},
      description = "Print each conversation too, as is done when there is no terminal.")
  private boolean verbose;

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
    if (query.updatedBefore().isEmpty() && !query.missingCwd()) {
      throw Cli.invalid("prune needs --older-than, as in --older-than 30d, or --missing-cwd.");
    }
    if (trash && delete) {
      throw Cli.invalid("Give --trash or --delete, not both.");
    }
    try (SessionControl control = filters.open(cli)) {
      Pruning pruning =
          Pruning.builder(action().verb(), query.updatedBefore().orElseGet(Instant::now))
              .filters(query)
              .includePinned(includePinned)
              .keepBackup(trash)
              .timeout(cli.timeout().orElse(null))
              .plan(control);
      if (listsEach()) {
        pruning.problems().forEach(cli.output()::problem);
        pruning.skipped().forEach(cli.output()::skipped);
      }
      Changes changes = new Changes(cli, control, action().verb());
      PruneText text = new PruneText(cli.display(), action(), pruning);
      if (dryRun || pruning.plans().isEmpty()) {
        int exitCode = report(changes, pruning.plans(), cli.output()::plan);
        sumUp(text.plan(query, filters.olderThan()), exitCode != 0 || leavesOut(pruning));
        if (!pruning.plans().isEmpty() || !pruning.skipped().isEmpty()) {
          hintAtVerbose();
        }
        return orFailure(
            pruning.plans().isEmpty()
                ? ListCommand.exitCode(control, query, pruning.problems())
                : exitCode,
            leavesOut(pruning));
      }
      if (!yes) {
        showToAgree(pruning, text.plan(query, filters.olderThan()));
        Optional<SessionControlException> refusal = changes.ask(pruning.plans());
        if (refusal.isPresent()) {
          return changes.reportRefusal(pruning.plans(), refusal.get());
        }
      }
      return run(pruning, changes, text);
    }
  }

  private int run(Pruning pruning, Changes changes, PruneText text) {
    Pruning.Result result;
    try (ProgressBar progress =
        new ProgressBar(cli.terminal(), action().verb(), pruning.plans().size())) {
      result = pruning.run(progress);
    }
    if (listsEach()) {
      result.skipped().forEach(cli.output()::skipped);
    }
    int exitCode = report(changes, result.outcomes(), cli.output()::outcome);
    boolean leftOut = leavesOut(pruning) || !result.skipped().isEmpty();
    sumUp(text.result(result), exitCode != 0 || leftOut);
    return orFailure(exitCode, leftOut);
  }

  private void showToAgree(Pruning pruning, List<Line> summary) {
    if (verbose) {
      Changes.plansOf(pruning.plans())
          .forEach(plan -> PlanText.lines(plan).forEach(cli.terminal()::note));
    }
    summary.forEach(cli.terminal()::note);
    hintAtVerbose();
  }

  /** A failure that may have changed something is never just counted. */
  private <T> int report(Changes changes, List<BatchResult<T>> results, Consumer<T> print) {
    changes.report(
        results.stream()
            .filter(
                each ->
                    listsEach()
                        || each.error().filter(error -> error.effect() != Effect.NONE).isPresent())
            .toList(),
        print);
    return Changes.exitCode(results);
  }

  /** Where a program may read standard output, that holds the lines of the conversations alone. */
  private void sumUp(List<Line> summary, boolean hasBadNews) {
    boolean isUnwanted = cli.terminal().isQuiet() && !dryRun && !hasBadNews;
    if (!cli.json() && !isUnwanted) {
      summary.forEach(cli.display().isTerminal() ? cli.terminal()::print : cli.terminal()::note);
    }
  }

  private void hintAtVerbose() {
    if (!listsEach()) {
      cli.terminal().hint("--verbose lists each one.");
    }
  }

  private boolean listsEach() {
    return verbose || cli.json() || !cli.display().isTerminal();
  }

  private static boolean leavesOut(Pruning pruning) {
    return !pruning.skipped().isEmpty() || !pruning.problems().isEmpty();
  }

  private int orFailure(int exitCode, boolean leftOut) {
    return exitCode == 0 && failOnSkip && leftOut ? Cli.exitCode(Reason.Kind.FAILED) : exitCode;
  }

  private PruneText.Action action() {
    if (trash) {
      return PruneText.Action.TRASH;
    }
    return delete ? PruneText.Action.DELETE : PruneText.Action.ARCHIVE;
  }
}
