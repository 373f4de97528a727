package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.UsageReport;
import java.util.Comparator;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "usage",
    description = "Add up what conversations take on disk and in tokens.",
    sortOptions = false)
final class UsageCommand implements Callable<Integer> {
  /** What comes first, and what the bars show. */
  enum Order {
    TOKENS,
    SIZE
  }

  private final Cli cli;

  @Option(
      names = "--by",
      paramLabel = "GROUP",
      description = "project, harness, model, day or conversation. Default: project.")
  private UsageReport.By by = UsageReport.By.PROJECT;

  @Option(
      names = "--sort",
      paramLabel = "ORDER",
      description = "tokens (the default; days keep their order) or size on disk.")
  private Order order = Order.TOKENS;

  @Mixin private final Filters filters = new Filters(SessionQuery.State.ACTIVE);

  UsageCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    SessionQuery query = filters.query().build();
    try (SessionControl control = filters.open(cli)) {
      UsageReport report = control.usage(query, by);
      cli.output()
          .usage(
              order == Order.SIZE ? largestFirst(report) : report, query, by, order == Order.SIZE);
      return ListCommand.exitCode(control, query, report.problems());
    }
  }

  private static UsageReport largestFirst(UsageReport report) {
    return UsageReport.of(
        report.groups().stream()
            .sorted(Comparator.comparingLong(group -> -group.bytes().orElse(-1)))
            .toList(),
        report.total(),
        report.problems());
  }
}
