package dev.sessioncontrol.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List conversations, newest first.", sortOptions = false)
final class ListCommand implements Callable<Integer> {
  private static final int PAGE_FOR_ALL = 1000;

  private final Cli cli;

  @Option(
      names = "--harness",
      paramLabel = "HARNESS",
      description = "Only this harness. May be repeated.")
  private List<String> harnesses = List.of();

  @Option(names = "--profile", paramLabel = "PROFILE", description = "Only this profile.")
  private @Nullable String profile;

  @Option(
      names = "--cwd",
      paramLabel = "DIR",
      description = "Only conversations of exactly this folder.")
  private @Nullable Path cwd;

  @Option(names = "--search", paramLabel = "TEXT", description = "Only titles that hold this text.")
  private @Nullable String search;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "active (the default), archived or all.")
  private SessionQuery.State state = SessionQuery.State.ACTIVE;

  @Option(names = "--children", description = "Also conversations that another one spawned.")
  private boolean children;

  @Option(
      names = "--older-than",
      paramLabel = "TIME",
      description = "Only those idle for longer, as in 30d.")
  private @Nullable Duration olderThan;

  @Option(
      names = "--base-url",
      paramLabel = "URL",
      description = "Read through this server. Needs one --harness.")
  private @Nullable URI baseUrl;

  @Option(names = "--limit", paramLabel = "N", description = "The most rows. Default: 50.")
  private @Nullable Integer limit;

  @Option(names = "--all", description = "Every row.")
  private boolean all;

  @Option(
      names = "--cursor",
      paramLabel = "CURSOR",
      description = "Continue a listing that had the same filters.")
  private @Nullable String cursor;

  ListCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    SessionQuery query = query();
    if (baseUrl != null && query.harnesses().size() != 1) {
      throw Cli.invalid("--base-url needs exactly one --harness, to say whose server it is.");
    }
    try (SessionControl control =
        baseUrl == null ? cli.open() : cli.open(query.harnesses().iterator().next(), baseUrl)) {
      SessionPage page = all ? everyPage(control, query) : control.list(query);
      cli.output().page(page, query);
      return exitCode(control, query, page);
    }
  }

  private SessionQuery query() {
    if (all && limit != null) {
      throw Cli.invalid("Give --limit or --all, not both.");
    }
    SessionQuery.Builder query =
        SessionQuery.builder()
            .harnesses(harnesses.stream().map(HarnessId::of).toList())
            .profile(profile)
            .cwd(cwd)
            .search(search)
            .state(state)
            .children(children)
            .updatedBefore(olderThan == null ? null : Instant.now().minus(olderThan))
            .cursor(cursor);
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
  private static int exitCode(SessionControl control, SessionQuery query, SessionPage page) {
    Map<HarnessId, Reason> failures = new LinkedHashMap<>();
    page.problems()
        .forEach(
            problem ->
                problem
                    .failure()
                    .ifPresent(reason -> failures.putIfAbsent(problem.harness(), reason)));
    if (failures.isEmpty()) {
      return 0;
    }
    int asked = query.harnesses().isEmpty() ? control.harnesses().size() : query.harnesses().size();
    return failures.size() < asked ? 0 : Cli.exitCode(failures.values().iterator().next().kind());
  }
}
