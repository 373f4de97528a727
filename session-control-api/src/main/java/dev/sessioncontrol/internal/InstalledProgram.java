package dev.sessioncontrol.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.HarnessContext;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a harness's program was found.
 *
 * @param word what a user would type to run it
 */
public record InstalledProgram(Path path, String word) {
  public static InstalledProgram locate(
      HarnessContext context, String name, String... otherVariables) {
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
        return new InstalledProgram(
            path.get(), search.isBareName(wanted) ? wanted : path.get().toString());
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

  private static Optional<Path> executable(String candidate) {
    try {
      return Optional.of(Path.of(candidate).toAbsolutePath())
          .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }
}
