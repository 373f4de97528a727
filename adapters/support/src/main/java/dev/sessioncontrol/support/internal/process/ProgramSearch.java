package dev.sessioncontrol.support.internal.process;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says where a program may be, by the rules of POSIX or of Windows. Pure. */
record ProgramSearch(boolean windows, Map<String, String> environment) {
  private static final Pattern WINDOWS_ABSOLUTE = Pattern.compile("([A-Za-z]:[\\\\/]|\\\\\\\\).*");

  /** Returns the paths to try, in order. */
  List<String> candidates(String program) {
    Stream<String> bases =
        isBareName(program)
            ? folders().map(folder -> folder + (windows ? '\\' : '/') + program)
            : Stream.of(program);
    return bases.flatMap(this::spellings).toList();
  }

  boolean isBareName(String program) {
    return !program.contains("/") && !(windows && program.contains("\\"));
  }

  /** Relative entries are left out: they would run whatever the current project holds. */
  private Stream<String> folders() {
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
    List<String> extensions =
        Stream.of(
                environment
                    .getOrDefault("PATHEXT", ".COM;.EXE;.BAT;.CMD")
                    .toLowerCase(Locale.ROOT)
                    .split(";"))
            .filter(extension -> !extension.isBlank())
            .toList();
    return extensions.stream().anyMatch(base.toLowerCase(Locale.ROOT)::endsWith)
        ? Stream.of(base)
        : extensions.stream().map(extension -> base + extension);
  }
}
