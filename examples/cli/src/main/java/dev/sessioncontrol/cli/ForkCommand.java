package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "fork",
    description = "Copy a conversation into a new one, in its own harness or in another.")
final class ForkCommand extends MutationCommand {
  @Parameters(index = "1", paramLabel = "ID", description = "The exact id, as list shows it.")
  private String id = "";

  @Option(
      names = "--to",
      paramLabel = "HARNESS",
      description = "Hand the messages to this harness. --base-url is then its server.")
  private @Nullable String to;

  @Option(
      names = "--up-to",
      paramLabel = "N",
      description = "Take only the first N messages, the user's and the agent's together.")
  private @Nullable Integer upTo;

  @Option(names = "--title", paramLabel = "TITLE", description = "The new conversation's title.")
  private @Nullable String title;

  @Option(
      names = "--cwd",
      paramLabel = "DIR",
      description = "With --to, the new conversation's folder. Default: the source's.")
  private @Nullable Path cwd;

  ForkCommand(Cli cli) {
    super(cli, SessionVerb.FORK);
  }

  @Override
  List<SessionMutation> mutations(Supplier<SessionMutation.Builder> base) {
    HarnessId target = to == null ? null : HarnessId.of(to);
    return List.of(base.get().session(id).to(target).upTo(upTo).title(title).cwd(cwd).build());
  }
}
