package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.UsageReport;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "usage",
    description = "Add up what conversations take on disk and in tokens.",
    sortOptions = false)
final class UsageCommand implements Callable<Integer> {
  private final Cli cli;

  @Option(
      names = "--by",
      paramLabel = "GROUP",
      description = "project, harness, model, day or conversation. Default: project.")
  private UsageReport.By by = UsageReport.By.PROJECT;

  @Mixin private final Filters filters = new Filters(SessionQuery.State.ACTIVE);

  UsageCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    SessionQuery query = filters.query().build();
    try (SessionControl control = filters.open(cli)) {
      UsageReport report = control.usage(query, by);
      cli.output().usage(report, query, by);
      return ListCommand.exitCode(control, query, report.problems());
    }
  }
}
