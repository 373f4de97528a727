package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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
      index = "0",
      arity = "0..1",
      paramLabel = "HARNESS",
      description = "Such as codex, opencode or claude-code.")
  private @Nullable String harness;

  @Parameters(
      index = "1..*",
      paramLabel = "ID",
      description = "Exact ids, as list shows them. These are copied even if unchanged.")
  private List<String> ids = List.of();

  @Mixin private final Filters filters = new Filters(SessionQuery.State.ALL);

  @Option(names = "--dry-run", description = "Show what is chosen, and copy nothing.")
  private boolean dryRun;

  BackupCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    SessionQuery query = filters.query().build();
    return harness == null ? copyChanged(query) : copyNamed(HarnessId.of(harness), query);
  }

  private int copyNamed(HarnessId of, SessionQuery query) {
    Checks.require(
        !ids.isEmpty(), "Name a conversation too, or use --harness " + of + " for all of them.");
    Checks.require(
        query.toBuilder()
            .profile(null)
            .build()
            .equals(SessionQuery.builder().state(SessionQuery.State.ALL).build()),
        "Give ids or filters, not both.");
    try (SessionControl control = filters.open(cli, of)) {
      BackupRun run = new BackupRun(control, cli.output(), dryRun);
      ids.stream()
          .distinct()
          .forEachOrdered(id -> run.copy(SessionRef.of(of, id, query.profile().orElse(null))));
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
        cli.terminal().note(run.summary());
      }
      return run.exitCode();
    }
  }
}
