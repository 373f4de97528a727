package dev.sessioncontrol.internal;

import java.io.File;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Environment variables, read by the rules that hold throughout the library. */
public final class Environment {
  private final Map<String, String> variables;

  /** Copies the variables. On Windows their names are compared in any case, as Windows does. */
  public Environment(Map<String, String> variables) {
    Map<String, String> copy =
        File.separatorChar == '\\' ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new TreeMap<>();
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

  /** Returns {@code HOME} or {@code USERPROFILE}. */
  public Optional<Path> userHome() {
    return path("HOME").or(() -> path("USERPROFILE"));
  }
}
