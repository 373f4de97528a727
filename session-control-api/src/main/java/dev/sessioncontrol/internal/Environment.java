package dev.sessioncontrol.internal;

import java.io.File;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Environment variables, read by the rules that hold throughout the library. */
public final class Environment {
  private final Map<String, String> variables;
  private final boolean windows;

  /** Copies the variables. On Windows their names are compared in any case, as Windows does. */
  public Environment(Map<String, String> variables) {
    this(variables, File.separatorChar == '\\');
  }

  Environment(Map<String, String> variables, boolean windows) {
    this.windows = windows;
    Map<String, String> copy =
        windows ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new TreeMap<>();
    copy.putAll(variables);
    this.variables = Collections.unmodifiableMap(copy);
  }

  public Map<String, String> variables() {
    return variables;
  }

  /** Returns a variable. Blank counts as unset. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
  }

  /** Returns a variable that names a file or a folder, made absolute. */
  public Optional<Path> path(String name) {
    return variable(name).map(value -> Checks.path(name, value).toAbsolutePath());
  }

  /** Returns the variables that name the user's home. Node, Python and Rust go by the first. */
  public List<String> homeVariables() {
    return windows ? List.of("USERPROFILE", "HOME") : List.of("HOME", "USERPROFILE");
  }

  /** Returns the home in which most harnesses keep their files. */
  public Optional<Path> userHome() {
    return homeVariables().stream().flatMap(name -> path(name).stream()).findFirst();
  }

  /**
   * Returns {@code HOME}, or else {@code USERPROFILE}, on every system. The library's own files lie
   * there, as they did in 0.1.0.
   */
  public Optional<Path> shellHome() {
    return path("HOME").or(() -> path("USERPROFILE"));
  }
}
