package dev.sessioncontrol.pi.internal;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Where one pi keeps its sessions, with the environment that makes a child agree.
 *
 * @param flat whether the files lie in the folder itself, and not in a folder for each project
 * @param overrides what the child gets that the caller's own environment would not give it
 */
record PiHome(
    Path sessions, boolean flat, Map<String, String> environment, Map<String, String> overrides) {
  static final String HOME_VARIABLE = "PI_CODING_AGENT_DIR";
  private static final String SESSIONS_VARIABLE = "PI_CODING_AGENT_SESSION_DIR";
  private static final int LARGEST_SETTINGS = 4 * 1024 * 1024;

  static Optional<PiHome> locate(HarnessContext context, Optional<Path> configured) {
    Optional<Path> usual =
        context
            .variable(HOME_VARIABLE)
            .map(value -> expand(value, HOME_VARIABLE, context).toAbsolutePath())
            .or(() -> context.userHome().map(home -> home.resolve(".pi").resolve("agent")));
    return configured.or(() -> usual).map(folder -> at(folder.toAbsolutePath(), usual, context));
  }

  private static PiHome at(Path folder, Optional<Path> usual, HarnessContext context) {
    boolean isUsual = usual.map(Folders::real).equals(Optional.of(Folders.real(folder)));
    Map<String, String> pinned = new TreeMap<>(Map.of(HOME_VARIABLE, folder.toString()));
    // The variable belongs to the environment's own home, not to another that was configured.
    Optional<String> variable = context.variable(SESSIONS_VARIABLE);
    if (variable.isPresent() && !isUsual) {
      pinned.put(SESSIONS_VARIABLE, "");
    }
    // A relative folder lies in each project, and there is no list of those.
    Optional<Path> custom =
        variable
            .filter(value -> isUsual)
            .map(value -> expand(value, SESSIONS_VARIABLE, context))
            .or(() -> setting(folder).map(value -> expand(value, "pi's sessionDir", context)))
            .filter(Path::isAbsolute);
    Map<String, String> environment = new HashMap<>(context.environment());
    environment.putAll(pinned);
    return new PiHome(
        custom.orElse(folder.resolve("sessions")),
        custom.isPresent(),
        environment,
        isUsual ? Map.of() : pinned);
  }

  /** Settings that are not JSON are passed over, as pi does. */
  private static Optional<String> setting(Path folder) {
    return StoreFiles.readText(folder.resolve("settings.json"), LARGEST_SETTINGS)
        .map(text -> Json.text(Json.parse(text).path("sessionDir")));
  }

  private static Path expand(String value, String source, HarnessContext context) {
    try {
      return context
          .userHome()
          .filter(home -> value.equals("~") || value.startsWith("~/"))
          .map(home -> home.resolve("." + value.substring(1)).normalize())
          .orElseGet(() -> Path.of(value));
    } catch (InvalidPathException e) {
      throw Checks.badArgument(
          source + " is not a path that this JVM can use: " + e.getReason() + ".");
    }
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return sessions.toString();
  }
}
