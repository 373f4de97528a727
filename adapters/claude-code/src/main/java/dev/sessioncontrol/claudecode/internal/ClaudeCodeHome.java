package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import java.nio.file.Path;
import java.util.Optional;

/** Claude Code's configuration folder. */
record ClaudeCodeHome(Path folder, HomeEnvironment environment) implements LocalHome {
  static final String VARIABLE = "CLAUDE_CONFIG_DIR";
  private static final String PROJECTS = "projects";

  /**
   * Setting the variable also moves {@code ~/.claude.json}, so a terminal gets it only if it must.
   */
  static Optional<ClaudeCodeHome> locate(StoreAddress address) {
    return HomePaths.locate(
        address,
        VARIABLE,
        ".claude",
        given -> HomePaths.above(PROJECTS, given),
        ClaudeCodeHome::new);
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
}
