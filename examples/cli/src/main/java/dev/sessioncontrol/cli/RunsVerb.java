package dev.sessioncontrol.cli;

import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.RunSelector;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** The verbs of {@code runs}, and the flags that they share. */
abstract class RunsVerb implements Callable<Integer> {
  @ParentCommand private @Nullable RunsCommand parent;

  final Cli cli() {
    return Objects.requireNonNull(parent).cli;
  }

  final OpenCodeRuns open() {
    return Objects.requireNonNull(parent).builder().build();
  }

  final OpenCodeRuns open(Address address) {
    return Objects.requireNonNull(parent)
        .builder()
        .hostname(address.hostname)
        .port(address.port)
        .build();
  }

  final RunsOutput output() {
    return new RunsOutput(cli().terminal(), cli().display(), cli().json());
  }

  static final class Address {
    @Option(
        names = "--hostname",
        paramLabel = "HOST",
        description = "Default: SESSION_CONTROL_RUNS_HOST, or 127.0.0.1.")
    @Nullable String hostname;

    @Option(
        names = "--port",
        paramLabel = "PORT",
        description = "Default: SESSION_CONTROL_RUNS_PORT, or 4199.")
    @Nullable Integer port;
  }

  static final class Choice {
    @Option(names = "--session", paramLabel = "ID", description = "The run with this session id.")
    private @Nullable String session;

    @Option(names = "--branch", paramLabel = "NAME", description = "Or this branch's.")
    private @Nullable String branch;

    @Option(
        names = "--issue",
        paramLabel = "N",
        description =
            "Or this issue's. With none of the three, that of the branch checked out here.")
    private @Nullable Integer issue;

    RunSelector selector() {
      return RunSelector.builder()
          .session(session)
          .branch(branch)
          .issue(issue)
          .cwd(Path.of(""))
          .build();
    }
  }

  @Command(
      name = "serve",
      description = "Start the shared server in the background, unless it runs.",
      preprocessor = FlagCheck.class,
      sortOptions = false)
  static final class Serve extends RunsVerb {
    @Mixin private final Address address = new Address();

    @Override
    public Integer call() {
      try (OpenCodeRuns runs = open(address)) {
        output().server(runs.serve());
      }
      return 0;
    }
  }

  @Command(
      name = "shutdown",
      description = "End the shared server. The runs and their conversations stay.",
      preprocessor = FlagCheck.class,
      sortOptions = false)
  static final class Shutdown extends RunsVerb {
    @Option(names = "--force", description = "Stop the runs that are working, instead of refusing.")
    private boolean force;

    @Mixin private final Address address = new Address();

    @Override
    public Integer call() {
      try (OpenCodeRuns runs = open(address)) {
        output().shutDown(runs.stopServer(force ? WhenBusy.STOP : WhenBusy.REFUSE));
      }
      return 0;
    }
  }

  @Command(
      name = "attach",
      description =
          "Open a run in this terminal. Leaving does not end it. --json prints the command.",
      preprocessor = FlagCheck.class,
      sortOptions = false)
  static final class Attach extends RunsVerb {
    @Mixin private final Choice choice = new Choice();

    @Override
    public Integer call() {
      ResumeCommand command;
      try (OpenCodeRuns runs = open()) {
        command = runs.attachCommand(choice.selector());
      }
      if (cli().json()) {
        cli().output().resume(command);
        return 0;
      }
      if (!cli().terminal().isInteractive()) {
        throw Cli.invalid("There is no terminal to attach in. Add --json to see the command.");
      }
      return Foreground.run(command, cli().environment());
    }
  }

  @Command(
      name = "stop",
      description = "End a run's driver, and abort its turn. The conversation stays.",
      preprocessor = FlagCheck.class,
      sortOptions = false)
  static final class Stop extends RunsVerb {
    @Mixin private final Choice choice = new Choice();

    @Override
    public Integer call() {
      try (OpenCodeRuns runs = open()) {
        output().stopped(runs.stop(choice.selector()));
      }
      return 0;
    }
  }

  @Command(
      name = "list",
      description = "Show the runs and their status.",
      preprocessor = FlagCheck.class,
      sortOptions = false)
  static final class Listing extends RunsVerb {
    @Mixin private final Address address = new Address();

    @Override
    public Integer call() {
      try (OpenCodeRuns runs = open(address)) {
        output().listing(runs.list());
      }
      return 0;
    }
  }
}
