package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "List conversations, newest first.", sortOptions = false)
final class ListCommand implements Callable<Integer> {
  static final int PAGE_FOR_ALL = 1000;

  private final Cli cli;

  @Mixin private final Filters filters = new Filters(SessionQuery.State.ACTIVE);

  @Mixin private final Paging paging = new Paging(50);

  ListCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    SessionQuery query = paging.query(filters, cli.hosts());
    if (paging.wantsEveryHost()) {
      return new AllHosts(cli).list(query);
    }
    try (SessionControl control = filters.open(cli)) {
      SessionPage page = paging.wantsEveryPage() ? everyPage(control, query) : control.list(query);
      cli.output().page(page, query);
      return exitCode(control, query, page.problems());
    }
  }

  private static SessionPage everyPage(SessionControl control, SessionQuery query) {
    List<SessionProblem> problems = new ArrayList<>();
    List<SessionRow> rows = control.stream(query, problems::add).toList();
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
