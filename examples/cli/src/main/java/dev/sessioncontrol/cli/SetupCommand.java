package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "setup",
    description = "Install Claude Code's Agent SDK with npm. Archive and delete need it.",
    sortOptions = false)
final class SetupCommand implements Callable<Integer> {
  /** How far an installation has come. */
  enum Progress {
    NOT_NEEDED,
    PLANNED,
    DONE
  }

  /** A download takes longer than a step of a change. */
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

  private final Cli cli;

  @Parameters(index = "0", paramLabel = "HARNESS", description = "claude-code.")
  private String harness = "";

  @Option(names = "--dry-run", description = "Show the plan, and install nothing.")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean yes;

  SetupCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    Checks.require(
        HarnessId.of(harness).equals(HarnessId.CLAUDE_CODE),
        "Only claude-code has anything to set up. `doctor` says what another harness lacks.");
    SdkInstallation sdk = new SdkInstallation(cli.environment());
    cli.output().setup(sdk, install(sdk));
    return 0;
  }

  private Progress install(SdkInstallation sdk) {
    if (whyClosed().isEmpty()) {
      return Progress.NOT_NEEDED;
    }
    if (dryRun) {
      return Progress.PLANNED;
    }
    if (!yes) {
      sdk.plan().forEach(cli.terminal()::note);
      cli.confirm("Download and install it?", "install");
    }
    sdk.run(cli.timeout().orElse(DEFAULT_TIMEOUT));
    Optional<String> reason = whyClosed();
    if (reason.isPresent()) {
      throw sdk.failure(
          Reason.NOT_VERIFIED,
          "npm reported success, but the library cannot use the SDK. " + reason.get());
    }
    return Progress.DONE;
  }

  /** Asks a new control each time, so that nothing is remembered from before the installation. */
  private Optional<String> whyClosed() {
    try (SessionControl control = cli.open()) {
      HarnessInfo claude =
          control.harnesses().stream()
              .filter(info -> info.id().equals(HarnessId.CLAUDE_CODE))
              .findFirst()
              .orElseThrow(
                  () ->
                      SessionControlException.of(
                          Reason.NO_ADAPTER, "This tool has no adapter for claude-code."));
      return Stream.of(SessionVerb.DELETE, SessionVerb.ARCHIVE, SessionVerb.UNARCHIVE)
          .flatMap(verb -> claude.availability(verb).reason().stream())
          .findFirst();
    }
  }
}
