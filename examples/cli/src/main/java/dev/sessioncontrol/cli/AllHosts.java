package dev.sessioncontrol.cli;

import static java.util.function.Predicate.not;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.remote.Catalog;
import dev.sessioncontrol.remote.CatalogJson;
import dev.sessioncontrol.remote.CatalogPage;
import dev.sessioncontrol.remote.CatalogQuery;
import dev.sessioncontrol.remote.HostHits;
import dev.sessioncontrol.remote.HostPage;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists and searches through the catalog. A host that fails is no failure, unless all do. */
record AllHosts(Cli cli) {
  int list(SessionQuery perHost) {
    checkFolders(perHost);
    CatalogQuery query = CatalogQuery.builder().perHost(perHost).build();
    try (SessionControl local = cli.open();
        Catalog catalog = open(local)) {
      CatalogPage page = catalog.list(query);
      if (cli.json()) {
        cli.terminal().json(CatalogJson.write(page));
      } else {
        page.hosts().forEach(host -> print(host, perHost));
        page.notAsked().forEach(host -> note(host, "not asked, since 100 hosts come before it."));
      }
      return exitCode(page.hosts().stream().map(HostPage::failure).toList());
    }
  }

  /** Text is printed as each host answers, since one may take far longer than the others. */
  int search(SearchQuery query) {
    checkFolders(query.filters());
    try (SessionControl local = cli.open();
        Catalog catalog = open(local)) {
      List<HostHits> hosts;
      if (cli.json()) {
        hosts = catalog.search(query);
        cli.terminal().json(CatalogJson.writeHits(hosts));
      } else {
        cli.terminal().endPaging();
        SearchText text = cli.text().searchText();
        hosts = catalog.search(query, host -> print(host, text));
        text.printNotSearched(query);
      }
      return exitCode(hosts.stream().map(HostHits::failure).toList());
    }
  }

  private static void checkFolders(SessionQuery query) {
    if (Stream.concat(query.cwd().stream(), query.under().stream())
        .anyMatch(not(Path::isAbsolute))) {
      throw Cli.invalid(
          "--cwd must be absolute with --all-hosts, to mean the same on each. So must --under.");
    }
  }

  private Catalog open(SessionControl local) {
    Catalog.Builder builder = Catalog.builder().hosts(cli.hosts().file());
    cli.timeout().ifPresent(builder::timeout);
    return builder.local(local).build();
  }

  private static int exitCode(List<Optional<Reason>> failures) {
    return failures.stream().allMatch(Optional::isPresent)
        ? Cli.exitCode(failures.get(0).orElseThrow().kind())
        : 0;
  }

  private void print(HostHits host, SearchText text) {
    String name = host.host();
    SearchPage page = host.page();
    if (!page.hits().isEmpty()) {
      cli.terminal().print("[" + name + "]");
      text.print(page.hits());
    } else if (host.failure().isEmpty()) {
      note(name, SearchText.nothingFound(page));
    }
    host.failureMessage()
        .ifPresent(why -> note(name, why + " `search --host " + name + "` says more."));
    page.problems().forEach(problem -> note(name, "problem: " + problem));
    page.nextCursor()
        .ifPresent(
            next ->
                note(
                    name, "There may be more. Use --host " + name + " " + cli.text().toGoOn(next)));
  }

  private void print(HostPage host, SessionQuery query) {
    String name = host.host();
    if (!host.sessions().isEmpty()) {
      cli.terminal().print("[" + name + "]");
      cli.output().page(SessionPage.builder().sessions(host.sessions()).build(), query);
    } else if (host.failure().isEmpty() && host.problems().isEmpty()) {
      note(name, "No conversations match.");
    }
    host.failureMessage()
        .ifPresent(why -> note(name, why + " `list --host " + name + "` says more."));
    host.problems().forEach(problem -> note(name, "problem: " + problem));
    host.nextCursor()
        .ifPresent(
            next ->
                note(name, "There are more. Use --host " + name + " " + cli.text().toGoOn(next)));
  }

  private void note(String host, String text) {
    cli.terminal().note(host + ": " + Flags.inPlaceOfSettings(text));
  }
}
