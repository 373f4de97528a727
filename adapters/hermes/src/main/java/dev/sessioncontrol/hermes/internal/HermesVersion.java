package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.process.ProgramVersions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks the installed Hermes for its version, without touching a real home or the network. */
final class HermesVersion {
  private final ChildProcesses children;
  private final HarnessContext context;
  private final ProgramVersions known = new ProgramVersions();

  HermesVersion(ChildProcesses children, HarnessContext context) {
    this.children = children;
    this.context = context;
  }

  Optional<Version> get(Deadline deadline) {
    Program program = Launcher.program(context);
    return known.of(program, () -> ask(program, deadline));
  }

  /** A plain {@code hermes --version} goes online to look for updates; this one does not. */
  private Optional<Version> ask(Program program, Deadline deadline) {
    try (ScratchHome scratch = ScratchHome.create()) {
      // Hermes takes a home under "profiles" as it is, and looks for no sticky profile.
      Path home = scratch.createFolder("profiles/probe");
      Map<String, String> environment = new HashMap<>(context.environment());
      environment.put(HermesHome.VARIABLE, home.toString());
      Command command = new Command(program, List.of("acp", "--version"), environment, home);
      return read(command, children.run(command, deadline));
    } catch (IOException e) {
      throw SessionControlException.builder(
              Reason.DOOR_FAILED,
              "No temporary home for Hermes could be used: " + FileErrors.why(e) + ".")
          .cause(e)
          .build();
    }
  }

  private static Optional<Version> read(Command command, ChildProcesses.Exit exit) {
    if (exit.code() != 0) {
      throw SessionControlException.of(
          Reason.DOOR_FAILED,
          "`"
              + command.line()
              + "` exited with "
              + exit.code()
              + ", so Hermes needs mending: "
              + CliDoor.lastWords(exit));
    }
    return Version.find(exit.stdout());
  }
}
