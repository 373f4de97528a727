package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "rename", description = "Set a conversation's title.")
final class RenameCommand extends MutationCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = Naming.ONE + " TITLE",
      hideParamSyntax = true,
      description = Naming.HELP_FOR_CHANGING + " Put -- before a title that starts with a hyphen.")
  private List<String> words = List.of();

  RenameCommand(Cli cli) {
    super(cli, SessionVerb.RENAME);
  }

  @Override
  List<String> words() {
    return words.subList(0, words.size() - 1);
  }

  @Override
  Naming naming(Target target, SessionControl control) {
    if (words.size() > 3) {
      throw Cli.invalid("There are too many arguments. Put a title of several words in quotes.");
    }
    Naming naming = super.naming(target, control);
    if (naming.ids().isEmpty()) {
      throw Cli.invalid("Missing required parameter: 'TITLE'.");
    }
    return naming;
  }

  @Override
  SessionMutation.Builder complete(SessionMutation.Builder mutation) {
    return mutation.title(words.get(words.size() - 1));
  }
}
