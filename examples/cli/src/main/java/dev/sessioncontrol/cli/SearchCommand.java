package dev.sessioncontrol.cli;

import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.internal.Text;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.Stack;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "search",
    description = "Find conversations by their title or by what was said, newest first.",
    sortOptions = false)
final class SearchCommand implements Callable<Integer> {
  /** Takes the next word as it is. picocli would refuse {@code -html}, for the sake of -h. */
  static final class AsTyped implements IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // The stack is picocli's.
    public void consumeParameters(Stack<String> args, ArgSpec parameter, CommandSpec command) {
      parameter.setValue(args.pop());
    }
  }

  private final Cli cli;

  @Parameters(
      index = "0",
      paramLabel = "TEXT",
      parameterConsumer = AsTyped.class,
      description =
          "A literal phrase, found in any case and within words. If it is the name of an option,"
              + " put it last, after --.")
  private String text = "";

  @Parameters(index = "1..*", hidden = true)
  private List<String> surplus = List.of();

  @Option(names = "--tools", description = "Search the calls of tools and their results too.")
  private boolean tools;

  @Mixin private final Filters filters = new Filters(SessionQuery.State.ACTIVE);
  @Mixin private final Paging paging = new Paging(20);
  @Mixin private final Format format = new Format();

  @Option(names = "--no-cache", description = "Neither read nor write this host's search cache.")
  private boolean noCache;

  private SearchCommand(Cli cli) {
    this.cli = cli;
  }

  /** Returns the command with a parser that takes {@code --force} and {@code -html} for text. */
  static CommandLine of(Cli cli) {
    return new CommandLine(new SearchCommand(cli))
        .setUnmatchedOptionsArePositionalParams(true)
        .setPosixClusteredShortOptionsAllowed(false);
  }

  @Override
  public Integer call() {
    SearchQuery query = query();
    List<Field> fields = format.fields(cli, paging);
    if (noCache) {
      if (cli.hosts().other().isPresent()) {
        throw Cli.invalid("--no-cache cannot be used with --host: a host keeps its own cache.");
      }
      cli.local().leaveCacheAlone();
    }
    if (paging.wantsEveryHost()) {
      return new AllHosts(cli).search(query);
    }
    try (SessionControl control = filters.open(cli)) {
      SearchPage page = paging.wantsEveryPage() ? everyPage(control, query) : control.search(query);
      if (fields.isEmpty()) {
        cli.output().hits(page, query);
      } else {
        new ListingText(cli.terminal(), cli.display())
            .print(page.hits().stream().map(SearchHit::row).toList(), fields);
        cli.text().afterHits(page, query);
      }
      page.nextCursor().ifPresent(any -> paging.warnIfCutUnasked(cli));
      return ListCommand.exitCode(control, query.filters(), page.problems());
    }
  }

  private SearchQuery query() {
    if (!surplus.isEmpty()) {
      throw Cli.invalid(
          "search takes one TEXT, but "
              + Text.quoted(text)
              + " is followed by "
              + Text.quoted(surplus.get(0))
              + ". Put a phrase in quotes. `session-control search --help` lists the options.");
    }
    return SearchQuery.builder(text)
        .filters(paging.query(filters, cli.hosts()))
        .tools(tools)
        .build();
  }

  private static SearchPage everyPage(SessionControl control, SearchQuery query) {
    List<SearchHit> hits = new ArrayList<>();
    Set<SessionProblem> problems = new LinkedHashSet<>();
    SearchQuery next = query;
    while (next != null) {
      SearchPage page = control.search(next);
      hits.addAll(page.hits());
      problems.addAll(page.problems());
      next = page.nextCursor().map(cursor -> query.toBuilder().cursor(cursor).build()).orElse(null);
    }
    return SearchPage.of(hits, null, problems);
  }
}
