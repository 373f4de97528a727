package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that start a conversation, or start one afresh. */
abstract class StartCommand extends MutationCommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ID",
      description = "The conversation to start afresh.")
  private @Nullable String id;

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
  List<SessionMutation> mutations(Supplier<SessionMutation.Builder> base) {
    return List.of(base.get().session(id).cwd(cwd).surface(surface).build());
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
