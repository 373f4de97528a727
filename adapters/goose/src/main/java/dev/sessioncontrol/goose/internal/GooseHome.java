package dev.sessioncontrol.goose.internal;

import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.HomePaths;
import dev.sessioncontrol.support.internal.process.HomeEnvironment;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where one goose keeps its sessions.
 *
 * @param state the folder of its logs, if that is known
 */
record GooseHome(Path sessions, Optional<Path> state, HomeEnvironment environment) {
  static final String ROOT_VARIABLE = "GOOSE_PATH_ROOT";
  private static final String XDG_VARIABLE = "XDG_DATA_HOME";
  private static final boolean WINDOWS = File.separatorChar == '\\';

  /** A configured home is a root as in {@code GOOSE_PATH_ROOT}, or goose's XDG data folder. */
  static Optional<GooseHome> locate(HarnessContext context, Optional<Path> configured) {
    Optional<Path> usual = usualData(context);
    if (configured.isEmpty()) {
      return usual.map(data -> at(data, usualVariable(context), true, context));
    }
    Path given = configured.get().toAbsolutePath();
    Path parent = given.getParent();
    boolean isData =
        !WINDOWS && given.endsWith("goose") && Files.isDirectory(given.resolve("sessions"));
    Path data = isData ? given : given.resolve("data");
    if (HomePaths.isUsual(data, usual)) {
      return Optional.of(at(data, usualVariable(context), true, context));
    }
    Map<String, String> overrides =
        isData && parent != null
            ? Map.of(ROOT_VARIABLE, "", XDG_VARIABLE, parent.toString())
            : Map.of(ROOT_VARIABLE, given.toString());
    return Optional.of(at(data, overrides, false, context));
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
        .or(() -> xdg(context, XDG_VARIABLE, ".local/share"));
  }

  /** Returns the variable that moves the usual home, which another shell may lack. */
  private static Map<String, String> usualVariable(HarnessContext context) {
    return Stream.of(ROOT_VARIABLE, XDG_VARIABLE)
        .flatMap(
            name -> absolute(context, name).map(path -> Map.of(name, path.toString())).stream())
        .findFirst()
        .orElse(Map.of());
  }

  /** goose ignores a relative path in these variables. */
  private static Optional<Path> absolute(HarnessContext context, String variable) {
    return context
        .pathVariable(variable)
        .filter(path -> Path.of(context.variable(variable).orElseThrow()).isAbsolute());
  }

  private static GooseHome at(
      Path data, Map<String, String> pinned, boolean isUsual, HarnessContext context) {
    return new GooseHome(
        data.resolve("sessions"),
        state(data, pinned.getOrDefault(ROOT_VARIABLE, ""), context),
        HomeEnvironment.pin(context, pinned, isUsual));
  }

  private static Optional<Path> state(Path data, String root, HarnessContext context) {
    if (!root.isEmpty()) {
      return Optional.of(Path.of(root, "state"));
    }
    return WINDOWS ? Optional.of(data) : xdg(context, "XDG_STATE_HOME", ".local/state");
  }

  private static Optional<Path> xdg(HarnessContext context, String variable, String belowHome) {
    return absolute(context, variable)
        .or(() -> context.userHome().map(home -> home.resolve(belowHome)))
        .map(path -> path.resolve("goose"));
  }
}
