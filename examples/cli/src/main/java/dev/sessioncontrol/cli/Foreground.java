package dev.sessioncontrol.cli;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.ProcessText;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Hands this terminal to a harness. */
final class Foreground {
  private Foreground() {}

  /** Runs the command to its end, and returns its exit code. */
  static int run(ResumeCommand command, Map<String, String> environment) {
    command.cwd().ifPresent(cwd -> ProcessText.check("The conversation's folder", cwd));
    Path folder =
        command.cwd().map(cwd -> Checks.path("The conversation's folder", cwd)).orElse(null);
    if (folder != null && !Files.isDirectory(folder)) {
      throw SessionControlException.of(
          Reason.NOT_FOUND,
          "The conversation's folder, "
              + folder
              + ", is gone. Name another with --cwd DIR, or create it again.");
    }
    Program program =
        Program.named(environment, command.program())
            .orElseThrow(
                () ->
                    SessionControlException.of(
                        Reason.DOOR_FAILED,
                        "Cannot start " + command.program() + ": it is not on the PATH."));
    Map<String, String> variables = new HashMap<>(environment);
    variables.putAll(command.environment());
    return new Command(program, command.arguments(), variables, folder)
        .withPathAsGiven()
        .runInForeground();
  }
}
