package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that take any number of ids. */
abstract class BatchCommand extends MutationCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = Naming.MANY,
      hideParamSyntax = true,
      description = Naming.HELP_FOR_CHANGING + Naming.HELP_FOR_INPUT)
  private List<String> words = List.of();

  private BatchCommand(Cli cli, SessionVerb verb) {
    super(cli, verb);
  }

  @Override
  List<String> words() {
    return words;
  }

  @Override
  Naming naming(Target target, SessionControl control) {
    return target.naming(control, words, Integer.MAX_VALUE);
  }

  @Override
  List<Resolver.Match> resolve(Naming naming, Resolver resolver, SessionControl control) {
    return naming.resolveWithInput(resolver, control, cli.terminal());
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
    SessionMutation.Builder complete(SessionMutation.Builder mutation) {
      return mutation.keepBackup(true);
    }
  }

  @Command(name = "delete", description = "Remove conversations for good.")
  static final class Delete extends BatchCommand {
    Delete(Cli cli) {
      super(cli, SessionVerb.DELETE);
    }
  }
}
