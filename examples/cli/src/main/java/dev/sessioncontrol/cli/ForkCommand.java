package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "fork",
    description = "Copy a conversation into a new one, in its own harness or in another.")
final class ForkCommand extends MutationCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = Naming.ONE,
      hideParamSyntax = true,
      description = Naming.HELP_FOR_CHANGING)
  private List<String> words = List.of();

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
  List<String> words() {
    return words;
  }

  @Override
  Optional<HarnessId> destination() {
    return Optional.ofNullable(to).map(Converters::harness);
  }

  @Override
  SessionMutation.Builder complete(SessionMutation.Builder mutation) {
    return mutation.to(destination().orElse(null)).upTo(upTo).title(title).cwd(cwd);
  }
}
