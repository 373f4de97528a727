package dev.sessioncontrol.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.SessionQuery;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how many conversations are shown, from where on, and of which hosts. */
final class Paging {
  private final int usualLimit;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most conversations. The default is 50, and for search 20.")
  private @Nullable Integer limit;

  @Option(names = "--all", description = "Every one.")
  private boolean all;

  @Option(
      names = "--cursor",
      paramLabel = "CURSOR",
      description = "For programs: go on from a page that had the same arguments.")
  private @Nullable String cursor;

  @Option(
      names = "--all-hosts",
      description = "A page from this host and from each in the hosts file.")
  private boolean allHosts;

  Paging(int usualLimit) {
    this.usualLimit = usualLimit;
  }

  boolean wantsEveryPage() {
    return all;
  }

  boolean wantsEveryHost() {
    return allHosts;
  }

  /** {@code --quiet} hides the hint at more pages, but a script must not take one page for all. */
  void warnIfCutUnasked(Cli cli) {
    if (limit == null && cli.terminal().isQuiet() && !cli.json()) {
      cli.terminal().note("warning: Only the first " + usualLimit + " are shown. Use --all.");
    }
  }

  /** Returns the query for the first page, unless the options contradict each other. */
  SessionQuery query(Filters filters, Hosts hosts) {
    if (all && limit != null) {
      throw Cli.invalid("Give --limit or --all, not both.");
    }
    if (allHosts && (all || cursor != null || filters.hasBaseUrl() || hosts.isGiven())) {
      throw Cli.invalid(
          "--all-hosts takes no --all, --cursor, --base-url or --host. Go on with one host by"
              + " --host NAME.");
    }
    return filters
        .query()
        .cursor(cursor)
        .limit(all ? ListCommand.PAGE_FOR_ALL : requireNonNullElse(limit, usualLimit))
        .build();
  }
}
