package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Claude Code's configuration folder. */
record ClaudeCodeHome(Path folder, HomeEnvironment environment) implements LocalHome {
  static final String VARIABLE = "CLAUDE_CONFIG_DIR";
  private static final String PROJECTS = "projects";

  static Optional<ClaudeCodeHome> locate(HarnessContext context, Optional<Path> configured) {
    Optional<Path> usual = HomePaths.usual(context, VARIABLE, ".claude");
    return configured
        .map(given -> HomePaths.above(PROJECTS, given))
        .or(() -> usual)
        .map(folder -> at(folder, usual, context));
  }

  /** Returns the folder that holds a folder of transcripts for each project. */
  @Override
  public Path store() {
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
