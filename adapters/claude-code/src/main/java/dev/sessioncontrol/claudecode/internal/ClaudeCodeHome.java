package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Claude Code's configuration folder. */
record ClaudeCodeHome(Path folder, HomeEnvironment environment) {
  static final String VARIABLE = "CLAUDE_CONFIG_DIR";
  private static final String PROJECTS = "projects";

  static Optional<ClaudeCodeHome> locate(HarnessContext context, Optional<Path> configured) {
    Optional<Path> usual =
        context
            .pathVariable(VARIABLE)
            .or(() -> context.userHome().map(home -> home.resolve(".claude")));
    return configured
        .map(given -> HomePaths.above(PROJECTS, given))
        .or(() -> usual)
        .map(folder -> at(folder, usual, context));
  }

  Path projects() {
    return folder.resolve(PROJECTS);
  }

  /** Returns the folder in which each running Claude Code keeps a file. */
  Path registry() {
    return folder.resolve("sessions");
  }

  /**
   * Setting the variable also moves {@code ~/.claude.json}, so a terminal gets it only if it must.
   */
  private static ClaudeCodeHome at(Path folder, Optional<Path> usual, HarnessContext context) {
    return new ClaudeCodeHome(
        folder,
        HomeEnvironment.pin(
            context, Map.of(VARIABLE, folder.toString()), HomePaths.isUsual(folder, usual)));
  }
}
