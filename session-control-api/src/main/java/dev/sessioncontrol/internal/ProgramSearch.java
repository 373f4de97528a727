package dev.sessioncontrol.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a program, by the rules of POSIX or of Windows. */
public record ProgramSearch(boolean windows, Map<String, String> environment) {
  private static final Pattern WINDOWS_ABSOLUTE = Pattern.compile("([A-Za-z]:[\\\\/]|\\\\\\\\).*");

  /** PATHEXT also lists such as .js and .vbs, which only a shell knows how to start. */
  private static final List<String> STARTABLE = List.of(".com", ".exe", ".bat", ".cmd");

  /**
   * A program that was found.
   *
   * @param word what a user would type to run it
   */
  public record Found(Path path, String word) {}

  /** Searches by the rules of this system. */
  public ProgramSearch(Map<String, String> environment) {
    this(File.separatorChar == '\\', new Environment(environment).variables());
  }

  /** Returns the variable that names the program of a harness or of a tool. */
  public static String variableFor(String owner) {
    return "SESSION_CONTROL_" + owner.toUpperCase(Locale.ROOT).replace('-', '_') + "_BIN";
  }

  /**
   * Does as {@link HarnessContext#locateProgram}.
   *
   * @param owner the harness or the tool whose program it is
   */
  public Found locate(String owner, Optional<Path> given, String name, String... otherVariables) {
    Optional<String> configured =
        given
            .map(Path::toString)
            .or(
                () ->
                    Stream.concat(Stream.of(variableFor(owner)), Stream.of(otherVariables))
                        .map(variable -> environment.getOrDefault(variable, "").strip())
                        .filter(value -> !value.isEmpty())
                        .findFirst());
    String wanted = configured.orElse(name);
    Optional<Path> path = find(wanted);
    if (path.isEmpty()) {
      throw SessionControlException.of(
          Reason.NOT_INSTALLED,
          configured.isPresent()
              ? "The program configured for %s, %s, is not an executable file."
                  .formatted(owner, Text.excerpt(wanted))
              : "%s is not on the PATH. Install it, or set %s to its path."
                  .formatted(name, variableFor(owner)));
    }
    return new Found(path.get(), isBareName(wanted) ? wanted : path.get().toString());
  }

  /** Returns the executable file that a name or a path leads to. */
  public Optional<Path> find(String program) {
    return candidates(program).stream().flatMap(each -> executable(each).stream()).findFirst();
  }

  /** Returns the paths to try, in order. */
  public List<String> candidates(String program) {
    Stream<String> bases =
        isBareName(program)
            ? folders().map(folder -> folder + (windows ? '\\' : '/') + program)
            : Stream.of(program);
    return bases.flatMap(this::spellings).toList();
  }

  public boolean isBareName(String program) {
    return !program.contains("/") && !(windows && program.contains("\\"));
  }

  private static Optional<Path> executable(String candidate) {
    try {
      return Optional.of(Path.of(candidate).toAbsolutePath())
          .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  /**
   * Returns the folders of the PATH. Relative ones are left out: they would run whatever the
   * current project holds.
   */
  public Stream<String> folders() {
    return Stream.of(environment.getOrDefault("PATH", "").split(windows ? ";" : ":"))
        .map(folder -> windows ? folder.replace("\"", "") : folder)
        .filter(
            folder ->
                windows ? WINDOWS_ABSOLUTE.matcher(folder).matches() : folder.startsWith("/"));
  }

  /** npm puts a shell script with no extension beside each .cmd, and Windows cannot run that. */
  private Stream<String> spellings(String base) {
    if (!windows) {
      return Stream.of(base);
    }
    if (STARTABLE.stream().anyMatch(base.toLowerCase(Locale.ROOT)::endsWith)) {
      return Stream.of(base);
    }
    List<String> listed =
        Stream.of(environment.getOrDefault("PATHEXT", "").toLowerCase(Locale.ROOT).split(";"))
            .map(String::strip)
            .filter(STARTABLE::contains)
            .toList();
    return (listed.isEmpty() ? STARTABLE : listed).stream().map(extension -> base + extension);
  }
}
