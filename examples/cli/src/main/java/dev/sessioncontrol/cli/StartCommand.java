package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that start a conversation, or start one afresh. */
abstract class StartCommand extends MutationCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "HARNESS [ID]",
      hideParamSyntax = true,
      description =
          "A harness, and the conversation to start afresh. A start of its id is confirmed first."
              + " For reset, the id alone will do.")
  private List<String> words = List.of();

  @Option(
      names = "--cwd",
      paramLabel = "DIR",
      description = "The working folder of a new conversation.")
  private @Nullable Path cwd;

  @Option(
      names = "--surface",
      paramLabel = "KEY",
      description = "The chat surface, for an orchestrator.")
  private @Nullable String surface;

  private StartCommand(Cli cli, SessionVerb verb) {
    super(cli, verb);
  }

  @Override
  List<String> words() {
    return words;
  }

  /** A lone word is an id only where a conversation must be named, and a surface does not. */
  @Override
  Naming naming(Target target, SessionControl control) {
    boolean needsId = this instanceof Reset && surface == null;
    return target.naming(control, words, 1, !needsId);
  }

  @Override
  SessionMutation.Builder complete(SessionMutation.Builder mutation) {
    return mutation.cwd(cwd).surface(surface);
  }

  @Command(name = "new", description = "Start a conversation.")
  static final class New extends StartCommand {
    New(Cli cli) {
      super(cli, SessionVerb.NEW);
    }
  }

  @Command(name = "reset", description = "Clear what the model remembers of a conversation.")
  static final class Reset extends StartCommand {
    Reset(Cli cli) {
      super(cli, SessionVerb.RESET);
    }
  }
}
