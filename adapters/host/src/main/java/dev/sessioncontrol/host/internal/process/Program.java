package dev.sessioncontrol.host.internal.process;

import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.ProgramSearch;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An installed program.
 *
 * @param path absolute, because {@code ProcessBuilder} would search this process's own PATH
 * @param word what a user would type to run it
 */
public record Program(Path path, String word) {
  /** Does as {@link HarnessContext#locateProgram}. */
  public static Program locate(HarnessContext context, String name, String... otherVariables) {
    return locate(
        context.environment(), context.harness().value(), context.program(), name, otherVariables);
  }

  /** Does the same for a program that is no harness, such as {@code git} or {@code node}. */
  public static Program tool(Map<String, String> environment, String name, Optional<Path> given) {
    return locate(environment, name, given, name);
  }

  private static Program locate(
      Map<String, String> environment,
      String owner,
      Optional<Path> given,
      String name,
      String... variables) {
    ProgramSearch.Found found =
        new ProgramSearch(environment).locate(owner, given, name, variables);
    return new Program(found.path(), found.word());
  }

  /** Starts the command that carries a conversation on, in the folder that its store records. */
  public ResumeCommand.Builder resume(SessionRow row, String... arguments) {
    return ResumeCommand.builder(path.toString())
        .arguments(List.of(arguments))
        .cwd(row.cwd().orElse(null));
  }
}
