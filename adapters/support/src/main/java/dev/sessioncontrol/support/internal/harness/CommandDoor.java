package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Runs one command of a harness's CLI to its end.
 *
 * @param meaning reads the exit of a command that has ended
 * @param mustBeSpared see {@link ChildProcesses#start}
 */
public record CommandDoor(
    ChildProcesses processes,
    HomeEnvironment home,
    Command command,
    Function<ChildProcesses.Exit, Receipt> meaning,
    BooleanSupplier mustBeSpared)
    implements Door {
  /** Describes the command of a program that never has to be spared. */
  public CommandDoor(
      ChildProcesses processes,
      HomeEnvironment home,
      Command command,
      Function<ChildProcesses.Exit, Receipt> meaning) {
    this(processes, home, command, meaning, () -> false);
  }

  @Override
  public String ran() {
    return home.narrate(command);
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return processes.change(command, meaning, halfway, mustBeSpared, deadline);
  }
}
