package dev.sessioncontrol.cli;

import static java.util.Objects.requireNonNullElse;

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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List conversations, newest first.", sortOptions = false)
final class ListCommand implements Callable<Integer> {
  static final int PAGE_FOR_ALL = 1000;

  private final Cli cli;

  @Mixin private final Filters filters = new Filters(SessionQuery.State.ACTIVE);

  @Option(names = "--limit", paramLabel = "N", description = "The most rows. Default: 50.")
  private @Nullable Integer limit;

  @Option(names = "--all", description = "Every row.")
  private boolean all;

  @Option(
      names = "--cursor",
      paramLabel = "CURSOR",
      description = "Continue a listing that had the same filters.")
  private @Nullable String cursor;

  @Option(
      names = "--all-hosts",
      description = "A page from this host and from each in the hosts file.")
  private boolean allHosts;

  ListCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    SessionQuery query = query();
    if (allHosts) {
      if (all || cursor != null || filters.hasBaseUrl() || cli.hosts().isGiven()) {
        throw Cli.invalid(
            "--all-hosts takes no --all, --cursor, --base-url or --host. Go on with one host by"
                + " --host NAME.");
      }
      return new AllHosts(cli).list(query);
    }
    try (SessionControl control = filters.open(cli)) {
      SessionPage page = all ? everyPage(control, query) : control.list(query);
      cli.output().page(page, query);
      return exitCode(control, query, page.problems());
    }
  }

  private SessionQuery query() {
    if (all && limit != null) {
      throw Cli.invalid("Give --limit or --all, not both.");
    }
    SessionQuery.Builder query = filters.query().cursor(cursor);
    if (all || limit != null) {
      query.limit(requireNonNullElse(limit, PAGE_FOR_ALL));
    }
    return query.build();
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
