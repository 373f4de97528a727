package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.spi.HarnessContext;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The environment that makes a child work on the very home that is read.
 *
 * @param variables all that a child of ours gets
 * @param overrides what a terminal needs beyond the caller's own environment
 * @param forAnyShell what a terminal needs that has none of the caller's variables but HOME
 */
public record HomeEnvironment(
    Map<String, String> variables, Map<String, String> overrides, Map<String, String> forAnyShell) {
  /**
   * Sets the variables that name a home.
   *
   * @param isUsual whether the caller's environment leads to this home too
   * @param alsoMovedBy other variables that the home depends on, such as {@code XDG_DATA_HOME}
   */
  public static HomeEnvironment pin(
      HarnessContext context, Map<String, String> pinned, boolean isUsual, String... alsoMovedBy) {
    Map<String, String> variables = new HashMap<>(context.environment());
    variables.putAll(pinned);
    // A relative path names another home in a conversation's folder than it does here.
    boolean holdsAnywhere =
        pinned.keySet().stream()
            .flatMap(name -> context.variable(name).stream())
            .allMatch(value -> new File(value).isAbsolute());
    boolean needsNoVariable =
        isUsual
            && Stream.concat(pinned.keySet().stream(), Stream.of(alsoMovedBy))
                .allMatch(name -> context.variable(name).isEmpty());
    return new HomeEnvironment(
        variables,
        isUsual && holdsAnywhere ? Map.of() : new TreeMap<>(pinned),
        needsNoVariable ? Map.of() : new TreeMap<>(pinned));
  }

  /** The folder should be the harness's own, so that no project's settings apply. */
  public Command command(Program program, List<String> arguments, Path folder) {
    return new Command(program, arguments, variables, folder);
  }

  /** Returns the command as text that reaches this same home when it is pasted. */
  public String narrate(Command command) {
    return ShellWords.assignments(overrides) + command.line();
  }

  /** Leaves out the caller's variables, which hold secrets. */
  @Override
  public String toString() {
    return overrides.toString();
  }
}
