package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The installed Hermes, which is asked for its version with no real home and no network. */
final class HermesProgram extends HarnessProgram {
  HermesProgram(HarnessContext context) {
    super(context, "hermes");
  }

  @Override
  public Program locate() {
    return Program.locate(context, "hermes", "SUPERCODE_HERMES_BIN");
  }

  /** A plain {@code hermes --version} goes online to look for updates; this one does not. */
  @Override
  protected Optional<Version> askVersion(Program program, Deadline deadline) {
    try (ScratchHome scratch = ScratchHome.create()) {
      // Hermes takes a home under "profiles" as it is, and looks for no sticky profile.
      Path home = scratch.createFolder("profiles/probe");
      Map<String, String> environment = new HashMap<>(context.environment());
      environment.put(HermesHome.VARIABLE, home.toString());
      Command command = new Command(program, List.of("acp", "--version"), environment, home);
      ChildProcesses.Exit exit = processes().run(command, deadline);
      if (exit.code() != 0) {
        throw SessionControlException.of(
            Reason.DOOR_FAILED,
            "`%s` exited with %s, so Hermes needs mending: %s"
                .formatted(command.line(), exit.code(), HermesCli.lastWords(exit)));
      }
      return Version.find(exit.stdout());
    } catch (IOException e) {
      throw Checks.failure(
          Reason.DOOR_FAILED,
          "No temporary home for Hermes could be used: " + FileErrors.why(e) + ".",
          e);
    }
  }
}
