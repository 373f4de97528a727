package dev.sessioncontrol.cli;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.remote.Catalog;
import dev.sessioncontrol.remote.CatalogJson;
import dev.sessioncontrol.remote.CatalogPage;
import dev.sessioncontrol.remote.CatalogQuery;
import dev.sessioncontrol.remote.HostPage;
import java.util.List;

/** Lists through the catalog. A host that fails is no failure, unless every host does. */
record AllHosts(Cli cli) {
  int list(SessionQuery perHost) {
    if (perHost.cwd().filter(folder -> !folder.isAbsolute()).isPresent()) {
      throw Cli.invalid("--cwd must be absolute with --all-hosts, to mean the same on each.");
    }
    CatalogQuery query = CatalogQuery.builder().perHost(perHost).build();
    Catalog.Builder builder = Catalog.builder().hosts(cli.hosts().file());
    cli.timeout().ifPresent(builder::timeout);
    try (SessionControl local = cli.open();
        Catalog catalog = builder.local(local).build()) {
      CatalogPage page = catalog.list(query);
      if (cli.json()) {
        cli.terminal().json(CatalogJson.write(page));
      } else {
        page.hosts().forEach(host -> print(host, perHost));
        page.notAsked().forEach(host -> note(host, "not asked, since 100 hosts come before it."));
      }
      List<Reason> failures =
          page.hosts().stream().flatMap(host -> host.failure().stream()).toList();
      return failures.size() < page.hosts().size() ? 0 : Cli.exitCode(failures.get(0).kind());
    }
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
        .ifPresent(next -> note(name, "There are more. Use --host " + name + " --cursor " + next));
  }

  private void note(String host, String text) {
    cli.terminal().note(host + ": " + text);
  }
}
