package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose conversations. */
final class Filters {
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

  @Option(
      names = "--under",
      paramLabel = "DIR",
      description = "Only conversations of this folder or of one below it.")
  private @Nullable Path under;

  @Option(names = "--missing-cwd", description = "Only conversations whose folder is gone.")
  private boolean missingCwd;

  @Option(names = "--search", paramLabel = "TEXT", description = "Only titles that hold this text.")
  private @Nullable String search;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "active, archived or all. The default is active, and for backup all.")
  private SessionQuery.State state;

  @Option(names = "--children", description = "Also conversations that another one spawned.")
  private boolean children;

  @Option(
      names = "--older-than",
      paramLabel = "TIME",
      description = "Only those idle for longer, as in 12h, 30d, 6mo or 1y.")
  private @Nullable Duration olderThan;

  @Option(
      names = "--newer-than",
      paramLabel = "TIME",
      description = "Only those used within this time.")
  private @Nullable Duration newerThan;

  @Option(
      names = "--base-url",
      paramLabel = "URL",
      description = "Read through this server. Needs one --harness.")
  private @Nullable URI baseUrl;

  Filters(SessionQuery.State byDefault) {
    this.state = byDefault;
  }

  SessionQuery.Builder query() {
    if (olderThan != null && newerThan != null && newerThan.compareTo(olderThan) <= 0) {
      throw Cli.invalid(
          "Nothing is both older than "
              + Times.inWords(olderThan)
              + " and newer than "
              + Times.inWords(newerThan)
              + ". Give --newer-than the longer time.");
    }
    Instant now = Instant.now();
    return SessionQuery.builder()
        .harnesses(harnesses.stream().map(Converters::harness).toList())
        .profile(profile)
        .cwd(cwd)
        .under(under)
        .missingCwd(missingCwd)
        .search(search)
        .state(state)
        .children(children)
        .updatedBefore(olderThan == null ? null : now.minus(olderThan))
        .updatedAfter(newerThan == null ? null : now.minus(newerThan));
  }

  Optional<Duration> olderThan() {
    return Optional.ofNullable(olderThan);
  }

  boolean hasBaseUrl() {
    return baseUrl != null;
  }

  /** Opens a control for a command that names its harness by itself. */
  SessionControl open(Cli cli, HarnessId harness) {
    return cli.open(harness, baseUrl);
  }

  SessionControl open(Cli cli) {
    if (baseUrl == null) {
      return cli.open();
    }
    if (harnesses.size() != 1) {
      throw Cli.invalid("--base-url needs exactly one --harness, to say whose server it is.");
    }
    return cli.open(Converters.harness(harnesses.get(0)), baseUrl);
  }
}
