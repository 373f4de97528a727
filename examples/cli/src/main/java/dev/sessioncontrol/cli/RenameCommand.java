package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "rename", description = "Set a conversation's title.")
final class RenameCommand extends MutationCommand {
  @Parameters(index = "1", paramLabel = "ID", description = "The exact id, as list shows it.")
  private String id = "";

  @Parameters(
      index = "2",
      paramLabel = "TITLE",
      description = "Put -- before a title that starts with a hyphen.")
  private String title = "";

  RenameCommand(Cli cli) {
    super(cli, SessionVerb.RENAME);
  }

  @Override
  List<SessionMutation> mutations(Supplier<SessionMutation.Builder> base) {
    return List.of(base.get().session(id).title(title).build());
  }
}
