package dev.sessioncontrol.cli;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The root command, which holds the options that every command takes. */
@Command(name = Help.TOOL)
final class CommonOptions {
  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON, in UTF-8.")
  boolean json;

  @Option(
      names = "--timeout",
      scope = ScopeType.INHERIT,
      paramLabel = "TIME",
      description = "Limit each step, as in 90s or 5m. Default: 30s.")
  @Nullable Duration timeout;

  @Option(
      names = {"-h", "--help"},
      scope = ScopeType.INHERIT,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;
}
