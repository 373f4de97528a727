package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.internal.Checks;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = "Copy the named conversations, or all that changed since their last backup.",
    sortOptions = false)
final class BackupCommand implements Callable<Integer> {
  private final Cli cli;

  @Parameters(
      paramLabel = "[" + Naming.MANY + "]",
      hideParamSyntax = true,
      description =
          Naming.HELP_FOR_READING + Naming.HELP_FOR_INPUT + " These are copied even if unchanged.")
  private List<String> words = List.of();

  @Mixin private final Filters filters = new Filters(SessionQuery.State.ALL);

  @Option(names = "--dry-run", description = "Show what is chosen, and copy nothing.")
  private boolean dryRun;

  BackupCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    SessionQuery query = filters.query().build();
    return words.isEmpty() ? copyChanged(query) : copyNamed(query);
  }

  private int copyNamed(SessionQuery query) {
    Checks.require(
        query.toBuilder()
            .profile(null)
            .build()
            .equals(SessionQuery.builder().state(SessionQuery.State.ALL).build()),
        "Give ids or filters, not both.");
    boolean hasServer = filters.hasBaseUrl();
    try (SessionControl control =
        hasServer ? filters.open(cli, Name.Place.harnessOf(words.get(0))) : cli.open()) {
      Naming naming = Naming.of(control, words, query.profile().orElse(null), hasServer);
      Checks.require(
          !naming.ids().isEmpty(),
          "Name a conversation too, or use --harness " + words.get(0) + " for all of them.");
      Resolver resolver = new Resolver(cli, control, Resolver.Among.STORES, Resolver.Takes.STARTS);
      BackupRun run = new BackupRun(control, cli.output(), dryRun);
      naming.resolveWithInput(resolver, control, cli.terminal()).stream()
          .map(Resolver.Match::ref)
          .distinct()
          .forEachOrdered(run::copy);
      return run.exitCode();
    }
  }

  private int copyChanged(SessionQuery query) {
    try (SessionControl control = filters.open(cli)) {
      BackupRun run = new BackupRun(control, cli.output(), dryRun);
      SessionQuery all = query.toBuilder().limit(ListCommand.PAGE_FOR_ALL).build();
      // A binding has no transcript: that is its worker's, which has a row of its own.
      run.copyChanged(
          control.stream(all, run::problem)
              .filter(row -> !row.ref().harness().equals(HarnessId.ORCHESTRATOR))
              .toList());
      if (!cli.json() && !dryRun) {
        cli.terminal().hint(run.summary());
      }
      return run.exitCode();
    }
  }
}
