package dev.sessioncontrol.goose.internal;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.HarnessContext;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Where one goose keeps its sessions, with the environment that makes a child agree.
 *
 * @param overrides what the child gets that the caller's own environment would not give it
 */
record GooseHome(Path sessions, Map<String, String> environment, Map<String, String> overrides) {
  static final String ROOT_VARIABLE = "GOOSE_PATH_ROOT";
  private static final String XDG_VARIABLE = "XDG_DATA_HOME";
  private static final boolean WINDOWS = File.separatorChar == '\\';

  /** A configured home is a root as in {@code GOOSE_PATH_ROOT}, or goose's XDG data folder. */
  static Optional<GooseHome> locate(HarnessContext context, Optional<Path> configured) {
    Optional<Path> usual = usualData(context);
    if (configured.isEmpty()) {
      return usual.map(data -> at(data, Map.of(), context));
    }
    Path given = configured.get().toAbsolutePath();
    Path parent = given.getParent();
    boolean isData =
        !WINDOWS && given.endsWith("goose") && Files.isDirectory(given.resolve("sessions"));
    Path data = isData ? given : given.resolve("data");
    if (usual.map(Folders::real).equals(Optional.of(Folders.real(data)))) {
      return Optional.of(at(data, Map.of(), context));
    }
    Map<String, String> overrides =
        isData && parent != null
            ? Map.of(ROOT_VARIABLE, "", XDG_VARIABLE, parent.toString())
            : Map.of(ROOT_VARIABLE, given.toString());
    return Optional.of(at(data, overrides, context));
  }

  Path database() {
    return sessions.resolve("sessions.db");
  }

  private static Optional<Path> usualData(HarnessContext context) {
    Optional<Path> root = absolute(context, ROOT_VARIABLE);
    if (WINDOWS) {
      root = root.or(() -> absolute(context, "APPDATA").map(path -> path.resolve("Block/goose")));
    }
    return root.map(path -> path.resolve("data"))
        .or(
            () ->
                absolute(context, XDG_VARIABLE)
                    .or(() -> context.userHome().map(home -> home.resolve(".local/share")))
                    .map(path -> path.resolve("goose")));
  }

  /** goose ignores a relative path in these variables. */
  private static Optional<Path> absolute(HarnessContext context, String variable) {
    return context
        .pathVariable(variable)
        .filter(path -> Path.of(context.variable(variable).orElseThrow()).isAbsolute());
  }

  private static GooseHome at(Path data, Map<String, String> overrides, HarnessContext context) {
    Map<String, String> environment = new HashMap<>(context.environment());
    environment.putAll(overrides);
    return new GooseHome(data.resolve("sessions"), environment, new TreeMap<>(overrides));
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return sessions.toString();
  }
}
