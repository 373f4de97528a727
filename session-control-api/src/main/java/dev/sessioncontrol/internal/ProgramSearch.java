package dev.sessioncontrol.internal;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says where a program may be, by the rules of POSIX or of Windows. Pure. */
public record ProgramSearch(boolean windows, Map<String, String> environment) {
  private static final Pattern WINDOWS_ABSOLUTE = Pattern.compile("([A-Za-z]:[\\\\/]|\\\\\\\\).*");

  /** PATHEXT also lists such as .js and .vbs, which only a shell knows how to start. */
  private static final List<String> STARTABLE = List.of(".com", ".exe", ".bat", ".cmd");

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
