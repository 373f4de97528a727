package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.TranscriptPage;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "show",
    description = "Print the newest messages of a conversation.",
    sortOptions = false)
final class ShowCommand implements Callable<Integer> {
  private final Cli cli;

  @Mixin private final Target target = new Target();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most messages, up to 50. Default: 20.")
  private int limit = TranscriptPage.DEFAULT_LIMIT;

  @Option(names = "--cursor", paramLabel = "CURSOR", description = "Go on to older messages.")
  private @Nullable String cursor;

  ShowCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    try (SessionControl control = target.open(cli)) {
      cli.output().transcript(control.transcript(target.ref(), cursor, limit));
    }
    return 0;
  }
}
