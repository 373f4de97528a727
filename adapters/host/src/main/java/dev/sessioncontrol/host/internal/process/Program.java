package dev.sessioncontrol.host.internal.process;

import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Checks;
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
    return of(
        new ProgramSearch(context.environment())
            .locate(context.harness().value(), context.program(), name, otherVariables));
  }

  /** Does the same for a program that is no harness, such as {@code git} or {@code node}. */
  public static Program tool(Map<String, String> environment, String name, Optional<Path> given) {
    return of(new ProgramSearch(environment).locate(name, given, name));
  }

  /**
   * Returns the program that the first word of a user's command names. A path is taken as it is,
   * and starting it tells what is wrong with it. A bare name is sought on the {@code PATH}.
   */
  public static Optional<Program> named(Map<String, String> environment, String word) {
    ProcessText.check("An argument", word);
    ProgramSearch search = new ProgramSearch(environment);
    Optional<Path> path =
        search.isBareName(word)
            ? search.find(word)
            : Optional.of(Checks.path("The program", word).toAbsolutePath());
    return path.map(found -> new Program(found, word));
  }

  /** Returns whether {@code cmd.exe} reads its arguments, so that it cannot be given free text. */
  public boolean isBatchFile() {
    return WindowsArguments.isBatchFile(path.toString());
  }

  private static Program of(ProgramSearch.Found found) {
    return new Program(found.path(), found.word());
  }

  /**
   * Adds the program's folder to the end of a search path. A script that starts with {@code env
   * node} usually has its node beside it.
   */
  public void addFolderTo(Map<String, String> variables, String name, char separator) {
    variables.merge(
        name,
        String.valueOf(path.getParent()),
        (list, own) -> list.isEmpty() ? own : list + separator + own);
  }

  /** Starts the command that carries a conversation on, in the folder that its store records. */
  public ResumeCommand.Builder resume(SessionRow row, String... arguments) {
    return ResumeCommand.builder(path.toString())
        .arguments(List.of(arguments))
        .cwd(row.cwd().orElse(null));
  }
}
