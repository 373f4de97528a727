package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that take any number of ids. */
abstract class BatchCommand extends MutationCommand {
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "ID",
      description = "Exact ids, as list shows them.")
  private List<String> ids = List.of();

  private BatchCommand(Cli cli, SessionVerb verb) {
    super(cli, verb);
  }

  @Override
  List<SessionMutation> mutations(Supplier<SessionMutation.Builder> base) {
    return ids.stream().map(id -> base.get().session(id).build()).toList();
  }

  @Command(name = "archive", description = "Move conversations out of the active list.")
  static final class Archive extends BatchCommand {
    Archive(Cli cli) {
      super(cli, SessionVerb.ARCHIVE);
    }
  }

  @Command(name = "unarchive", description = "Bring archived conversations back.")
  static final class Unarchive extends BatchCommand {
    Unarchive(Cli cli) {
      super(cli, SessionVerb.UNARCHIVE);
    }
  }

  @Command(name = "trash", description = "Remove conversations, and keep a backup of each.")
  static final class Trash extends BatchCommand {
    Trash(Cli cli) {
      super(cli, SessionVerb.DELETE);
    }

    @Override
    List<SessionMutation> mutations(Supplier<SessionMutation.Builder> base) {
      return super.mutations(() -> base.get().keepBackup(true));
    }
  }

  @Command(name = "delete", description = "Remove conversations for good.")
  static final class Delete extends BatchCommand {
    Delete(Cli cli) {
      super(cli, SessionVerb.DELETE);
    }
  }
}
