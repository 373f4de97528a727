package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Bring a conversation back from a backup.")
final class RestoreCommand extends MutationCommand {
  @Parameters(index = "1", paramLabel = "ID", description = "The exact id, as backups shows it.")
  private String id = "";

  @Option(
      names = "--backup",
      paramLabel = "BACKUP",
      description = "The backup, as backups shows it. Default: the conversation's newest.")
  private @Nullable String backup;

  RestoreCommand(Cli cli) {
    super(cli, SessionVerb.RESTORE);
  }

  @Override
  List<SessionMutation> mutations(Supplier<SessionMutation.Builder> base) {
    return List.of(base.get().session(id).backup(backup).build());
  }
}
