package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Bring a conversation back from a backup.")
final class RestoreCommand extends MutationCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = Naming.ONE,
      hideParamSyntax = true,
      description = Naming.HELP_FOR_CHANGING + " It is looked for among the backups.")
  private List<String> words = List.of();

  @Option(
      names = "--backup",
      paramLabel = "BACKUP",
      description = "The backup, as backups shows it. Default: the conversation's newest.")
  private @Nullable String backup;

  RestoreCommand(Cli cli) {
    super(cli, SessionVerb.RESTORE);
  }

  @Override
  List<String> words() {
    return words;
  }

  @Override
  SessionMutation.Builder complete(SessionMutation.Builder mutation) {
    return mutation.backupId(backup);
  }
}
