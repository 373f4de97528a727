package dev.sessioncontrol.cli;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ProcessText;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Hands this terminal to a harness. */
final class Foreground {
  private Foreground() {}

  /** Runs the command to its end, and returns its exit code. */
  static int run(ResumeCommand command, Map<String, String> environment) {
    command.cwd().ifPresent(cwd -> ProcessText.check("The conversation's folder", cwd));
    Optional<File> folder = command.cwd().map(File::new);
    if (folder.isPresent() && !folder.get().isDirectory()) {
      throw SessionControlException.of(
          Reason.NOT_FOUND,
          "The conversation's folder, " + folder.get() + ", is gone. Create it again.");
    }
    Map<String, String> variables = new HashMap<>(environment);
    variables.putAll(command.environment());
    ProcessBuilder builder =
        ProcessText.builder(
                Stream.concat(Stream.of(command.program()), command.arguments().stream()).toList(),
                variables)
            .directory(folder.orElse(null))
            .inheritIO();
    try {
      // What Ctrl+C means is now for the harness to say.
      return builder.start().onExit().join().exitValue();
    } catch (IOException e) {
      throw SessionControlException.of(
          Reason.DOOR_FAILED, "Cannot start " + command.program() + " (" + e.getMessage() + ").");
    }
  }
}
