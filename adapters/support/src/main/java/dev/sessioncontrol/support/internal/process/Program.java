package dev.sessioncontrol.support.internal.process;

import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.InstalledProgram;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;
import java.util.List;

/**
 * An installed program.
 *
 * @param path absolute, because {@code ProcessBuilder} would search this process's own PATH
 * @param word what a user would type to run it
 */
public record Program(Path path, String word) {
  /** Does as {@link HarnessContext#locateProgram}. */
  public static Program locate(HarnessContext context, String name, String... otherVariables) {
    InstalledProgram found = InstalledProgram.locate(context, name, otherVariables);
    return new Program(found.path(), found.word());
  }

  /** Starts the command that carries a conversation on, in the folder that its store records. */
  public ResumeCommand.Builder resume(SessionRow row, String... arguments) {
    return ResumeCommand.builder(path.toString())
        .arguments(List.of(arguments))
        .cwd(row.cwd().orElse(null));
  }
}
