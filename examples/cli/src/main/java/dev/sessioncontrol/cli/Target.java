package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that name one conversation to read. */
final class Target {
  @Parameters(
      index = "0",
      paramLabel = "HARNESS",
      description = "Such as codex, opencode or claude-code.")
  private String harness = "";

  @Parameters(index = "1", paramLabel = "ID", description = "The exact id, as list shows it.")
  private String id = "";

  @Option(
      names = "--profile",
      paramLabel = "PROFILE",
      description = "The profile that holds the conversation.")
  private @Nullable String profile;

  @Option(names = "--base-url", paramLabel = "URL", description = "The harness's running server.")
  private @Nullable URI baseUrl;

  SessionRef ref() {
    return SessionRef.of(HarnessId.of(harness), id, profile);
  }

  SessionControl open(Cli cli) {
    return cli.open(HarnessId.of(harness), baseUrl);
  }
}
