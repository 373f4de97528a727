package dev.sessioncontrol.support.internal.process;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.HarnessContext;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An installed program.
 *
 * @param path absolute, because {@code ProcessBuilder} would search this process's own PATH
 * @param word what a user would type to run it
 */
public record Program(Path path, String word) {
  /**
   * Looks for a harness's program: the configured path, then {@code SESSION_CONTROL_<HARNESS>_BIN},
   * then the other variables, then the PATH. A setting that names no program is not passed over.
   *
   * @throws SessionControlException {@code NOT_INSTALLED}
   */
  public static Program locate(HarnessContext context, String name, String... otherVariables) {
    String ownVariable =
        "SESSION_CONTROL_"
            + context.harness().value().toUpperCase(Locale.ROOT).replace('-', '_')
            + "_BIN";
    Optional<String> configured =
        context
            .program()
            .map(Path::toString)
            .or(
                () ->
                    Stream.concat(Stream.of(ownVariable), Stream.of(otherVariables))
                        .flatMap(variable -> context.variable(variable).stream())
                        .map(String::strip)
                        .findFirst());
    String wanted = configured.orElse(name);
    ProgramSearch search = new ProgramSearch(File.separatorChar == '\\', context.environment());
    for (String candidate : search.candidates(wanted)) {
      Optional<Path> path = executable(candidate);
      if (path.isPresent()) {
        return new Program(path.get(), search.isBareName(wanted) ? wanted : path.get().toString());
      }
    }
    throw SessionControlException.of(
        Reason.NOT_INSTALLED,
        configured.isPresent()
            ? "The program configured for "
                + context.harness()
                + ", "
                + Text.excerpt(wanted)
                + ", is not an executable file."
            : name + " is not on the PATH. Install it, or set " + ownVariable + " to its path.");
  }

  /** Starts the command that carries a conversation on, in the folder that its store records. */
  public ResumeCommand.Builder resume(SessionRow row, String... arguments) {
    return ResumeCommand.builder(path.toString())
        .arguments(List.of(arguments))
        .cwd(row.cwd().orElse(null));
  }

  private static Optional<Path> executable(String candidate) {
    try {
      return Optional.of(Path.of(candidate).toAbsolutePath())
          .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }
}
