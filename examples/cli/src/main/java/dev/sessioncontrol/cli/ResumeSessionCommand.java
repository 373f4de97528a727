package dev.sessioncontrol.cli;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "resume",
    description = "Open a conversation in its harness, in its own folder.",
    sortOptions = false)
final class ResumeSessionCommand implements Callable<Integer> {
  private final Cli cli;

  @Mixin private final Target target = new Target();

  @Option(names = "--print", description = "Print the command, and do not run it. --json does too.")
  private boolean print;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask if the harness will remove old conversations as it starts.")
  private boolean yes;

  ResumeSessionCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    ResumeCommand command;
    try (SessionControl control = target.open(cli)) {
      command = control.resumeCommand(target.ref());
    }
    if (cli.hosts().other().isPresent()) {
      command = onItsHost(cli.hosts().other().get(), command);
    }
    if (!cli.json()) {
      command.notices().forEach(notice -> cli.terminal().note("warning: " + notice.message()));
    }
    if (print || cli.json()) {
      cli.output().resume(command);
      return 0;
    }
    if (!cli.terminal().isInteractive()) {
      throw Cli.invalid("There is no terminal to resume in. Add --print to see the command.");
    }
    boolean losesHistory =
        command.notices().stream().map(Notice::code).anyMatch(Notice.WILL_EXPIRE::equals);
    if (losesHistory && !yes && !cli.terminal().confirm("Resume all the same?")) {
      throw SessionControlException.of(Reason.CANCELLED, "Not confirmed.");
    }
    return Foreground.run(command, cli.environment());
  }

  /** The program and the folder are another host's, so the command is never run here as it is. */
  private ResumeCommand onItsHost(String host, ResumeCommand there) {
    Optional<ResumeCommand> here = cli.hosts().file().inTerminal(host, there);
    if (here.isEmpty() && !print && !cli.json()) {
      throw Cli.invalid(
          "The hosts file gives "
              + host
              + " no terminal. Add one, or use --print and run that there.");
    }
    return here.orElse(there);
  }
}
