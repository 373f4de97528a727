package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.function.BooleanSupplier;

/** Runs {@code grok sessions delete}, which exits with 0 whether or not it found the session. */
final class DeleteDoor implements Door {
  private final ChildProcesses children;
  private final GrokHome home;
  private final Command command;

  DeleteDoor(ChildProcesses children, GrokHome home, Program program, String id) {
    this.children = children;
    this.home = home;
    this.command = home.command(program, "sessions", "delete", "--", id);
  }

  @Override
  public String ran() {
    return home.environment().narrate(command);
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return children.change(command, DeleteDoor::receipt, halfway, deadline);
  }

  private static Receipt receipt(ChildProcesses.Exit exit) {
    return exit.code() == 0
        ? Receipt.ok()
        : Receipt.refused(
            Reason.DOOR_FAILED,
            "grok exited with " + exit.code() + ". It said: " + Text.excerpt(exit.stderr()));
  }
}
