package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List conversations, newest first.", sortOptions = false)
final class ListCommand implements Callable<Integer> {
  static final int PAGE_FOR_ALL = 1000;

  /** What comes first: the newest or the largest. */
  enum Order {
    UPDATED,
    SIZE
  }

  private final Cli cli;

  @Mixin private final Filters filters = new Filters(SessionQuery.State.ACTIVE);

  @Mixin private final Paging paging = new Paging(50);

  @Option(
      names = "--sort",
      paramLabel = "ORDER",
      description = "updated (the default) or size, the largest first.")
  private Order order = Order.UPDATED;

  @Mixin private final Format format = new Format();

  ListCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    SessionQuery query = paging.query(filters, cli.hosts());
    List<Field> fields = format.fields(cli, paging);
    if (order == Order.SIZE && (query.cursor().isPresent() || paging.wantsEveryHost())) {
      throw Cli.invalid(
          "--sort size reads every page of one host, so it takes no --cursor or --all-hosts.");
    }
    if (paging.wantsEveryHost()) {
      return new AllHosts(cli).list(query);
    }
    try (SessionControl control = filters.open(cli)) {
      SessionPage page =
          paging.wantsEveryPage() || order == Order.SIZE
              ? everyPage(control, query)
              : control.list(query);
      SessionPage shown = order == Order.SIZE ? largest(page, query.limit()) : page;
      print(shown, query, fields);
      int left = page.sessions().size() - shown.sessions().size();
      if (left > 0 && !cli.json()) {
        cli.terminal().hint("There are " + left + " more. Use --all, or --limit N.");
      }
      if (left > 0 || page.nextCursor().isPresent()) {
        paging.warnIfCutUnasked(cli);
      }
      return exitCode(control, query, page.problems());
    }
  }

  private void print(SessionPage page, SessionQuery query, List<Field> fields) {
    if (cli.json()) {
      cli.output().page(page, query);
      return;
    }
    ListingText text = new ListingText(cli.terminal(), cli.display());
    if (fields.isEmpty()) {
      text.print(page.sessions(), query, order == Order.SIZE);
    } else {
      text.print(page.sessions(), fields);
    }
    cli.text().afterRows(page);
  }

  /** Those of unknown size come last, and those of one size keep their order. */
  private SessionPage largest(SessionPage all, int limit) {
    List<SessionRow> rows =
        all.sessions().stream()
            .sorted(Comparator.comparingLong(row -> -row.sizeBytes().orElse(-1)))
            .limit(paging.wantsEveryPage() ? Long.MAX_VALUE : limit)
            .toList();
    return SessionPage.builder().sessions(rows).problems(all.problems()).build();
  }

  private static SessionPage everyPage(SessionControl control, SessionQuery query) {
    List<SessionProblem> problems = new ArrayList<>();
    List<SessionRow> rows =
        control.stream(query.toBuilder().limit(PAGE_FOR_ALL).build(), problems::add).toList();
    return SessionPage.builder().sessions(rows).problems(problems).build();
  }

  /** Problems are no failure, unless every harness that was asked failed. */
  static int exitCode(SessionControl control, SessionQuery query, List<SessionProblem> problems) {
    Map<HarnessId, Reason> failures = new LinkedHashMap<>();
    problems.forEach(
        problem ->
            problem.failure().ifPresent(reason -> failures.putIfAbsent(problem.harness(), reason)));
    if (failures.isEmpty()) {
      return 0;
    }
    int asked = query.harnesses().isEmpty() ? control.harnesses().size() : query.harnesses().size();
    return failures.size() < asked ? 0 : Cli.exitCode(failures.values().iterator().next().kind());
  }
}
