package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.process.Command;
import dev.sessioncontrol.support.internal.process.Program;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where one Grok keeps its files, with the environment that makes a child agree.
 *
 * @param overrides what the child gets that the caller's own environment would not give it
 */
record GrokHome(Path folder, Map<String, String> environment, Map<String, String> overrides) {
  private static final String VARIABLE = "GROK_HOME";

  static Optional<GrokHome> locate(HarnessContext context, Optional<Path> configured) {
    Optional<Path> usual =
        context
            .pathVariable(VARIABLE)
            .or(() -> context.userHome().map(home -> home.resolve(".grok")));
    return configured.or(() -> usual).map(folder -> at(folder.toAbsolutePath(), usual, context));
  }

  Path sessions() {
    return folder.resolve("sessions");
  }

  /** Returns a command that runs in the home, so that no project's own settings apply to it. */
  Command command(Program program, String... arguments) {
    return new Command(program, List.of(arguments), environment, folder);
  }

  /** Returns the command as text that reaches this same home when it is pasted. */
  String narrate(Command command) {
    return ShellWords.assignments(overrides) + command.line();
  }

  private static GrokHome at(Path folder, Optional<Path> usual, HarnessContext context) {
    boolean isUsual = usual.map(Folders::real).equals(Optional.of(Folders.real(folder)));
    Map<String, String> pinned = Map.of(VARIABLE, folder.toString());
    Map<String, String> environment = new HashMap<>(context.environment());
    environment.putAll(pinned);
    return new GrokHome(folder, environment, isUsual ? Map.of() : pinned);
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return folder.toString();
  }
}
