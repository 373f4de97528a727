package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Claude Code's configuration folder.
 *
 * @param overrides what a child needs, beyond the caller's environment, to use this same folder
 */
record ClaudeHome(Path folder, Map<String, String> overrides) {
  static final String VARIABLE = "CLAUDE_CONFIG_DIR";
  private static final String PROJECTS = "projects";

  static Optional<ClaudeHome> locate(HarnessContext context, Optional<Path> configured) {
    Optional<Path> usual =
        context
            .pathVariable(VARIABLE)
            .or(() -> context.userHome().map(home -> home.resolve(".claude")));
    return configured
        .map(ClaudeHome::aboveProjects)
        .or(() -> usual)
        .map(
            folder ->
                new ClaudeHome(
                    folder,
                    needsNoVariable(folder, usual, context)
                        ? Map.of()
                        : Map.of(VARIABLE, folder.toString())));
  }

  Path projects() {
    return folder.resolve(PROJECTS);
  }

  /** Returns the folder in which each running Claude Code keeps a file. */
  Path registry() {
    return folder.resolve("sessions");
  }

  /** Setting the variable also moves {@code ~/.claude.json}, so it is set only where it must be. */
  private static boolean needsNoVariable(
      Path folder, Optional<Path> usual, HarnessContext context) {
    boolean isRelative =
        context.variable(VARIABLE).filter(value -> !Path.of(value).isAbsolute()).isPresent();
    return !isRelative && usual.map(Folders::real).equals(Optional.of(Folders.real(folder)));
  }

  private static Path aboveProjects(Path given) {
    Path parent = given.getParent();
    boolean isProjects = given.endsWith(PROJECTS) && !Files.isDirectory(given.resolve(PROJECTS));
    return isProjects && parent != null ? parent : given;
  }
}
